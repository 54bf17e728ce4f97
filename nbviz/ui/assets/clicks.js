/* A click must act on what the visitor sees and has typed. tab.js calls `guardClicks`. */

const HELD = ':is(.stButton, .stDownloadButton, .stButtonGroup) button, [data-testid="stTopNavLink"]';
const TYPED_IN = 'textarea, input:not([type="range"], [type="file"], [type="checkbox"], [type="radio"], .stSelectbox *, .stMultiSelect *)';
const [BOX_PAUSE, TABLE_PAUSE] = [30, 250]; // Milliseconds. A table keeps a new cell to itself for 150.

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const identity = (button) => `${button.closest(".stElementContainer")?.className.match(/st-key-\S+/)} ${button.textContent}`;

function guardClicks(tab) {
  guardDoubleClicks();
  holdClicks(tab);
  pinOnEnter();
}

/* The first click of two may put another button under the pointer, which was never chosen. */
function guardDoubleClicks() {
  let first = null;
  const guard = (event) => {
    const button = event.target.closest?.('[data-testid="stMain"] .stButton button');
    const which = button && identity(button);
    if (!event.isTrusted) return;
    if (event.detail < 2) first = which;
    else if (which && which !== first) event.stopImmediatePropagation();
  };
  addEventListener("click", guard, true);
}

/* A form would do the same, but it keeps the name from the server until then. */
function pinOnEnter() {
  addEventListener("keydown", ({ key, isComposing, target }) => {
    if (key === "Enter" && !isComposing && target.matches(".st-key-pinning input")) document.querySelector(".st-key-pinning .stButton button").click();
  }, true);
}

/* Starts a run, which carries every widget's value. It has begun when `tab.answer` is the question. */
function askServer(tab) {
  tab.question = `${Date.now()} ${Math.random()}`;
  tab.setStateValue("question", tab.question);
}

/* A box hands its text over only as the click takes its focus, and a button acts on what the last
   run gave it. So after typing, a click waits until its button is drawn anew, and is then repeated.
   A download waits for any run, since that replaces its file. */
function holdClicks(tab) {
  let [typedIn, repeating, queue] = [null, false, Promise.resolve()];
  const held = (tab.held = new Set());
  const panelIsBusy = () => Boolean(document.querySelector(".nb-panel-host")?.link?.sent);
  const isStale = (button) => Boolean(button.closest('[data-stale="true"]'));

  async function handOver() {
    const box = typedIn;
    typedIn = null;
    box.blur();
    await pause(box.closest(".stElementContainer") ? BOX_PAUSE : TABLE_PAUSE);
    // Another run would cut off the one that is taking the value, so that must be past its callbacks.
    while (panelIsBusy() || document.querySelector('.st-key-tab-link[data-stale="true"]')) await pause(10);
    askServer(tab);
    while (tab.answer !== tab.question) await pause(10);
  }

  async function repeat(clicked, name) {
    // A message above it may have had the button built again.
    const button = () => (clicked.isConnected ? clicked : [...document.querySelectorAll(HELD)].find((other) => identity(other) === name));
    if (typedIn) await handOver();
    while (panelIsBusy() || (button() && isStale(button()))) await pause(10);
    repeating = true;
    button()?.click();
    repeating = false;
    held.delete(name);
    document.body.classList.toggle("nb-waiting", held.size > 0);
  }

  function hold(event) {
    const button = event.target.closest?.(HELD);
    if (!button || repeating || event.ctrlKey || event.metaKey) return;
    const outdated = button.closest(".stDownloadButton") && isStale(button);
    if (!(typedIn || held.size || outdated || panelIsBusy())) return;
    event.preventDefault();
    event.stopPropagation();
    const name = identity(button);
    if (held.has(name)) return;
    held.add(name);
    document.body.classList.add("nb-waiting");
    queue = queue.then(() => repeat(button, name));
  }

  addEventListener("input", ({ target }) => target.matches?.(TYPED_IN) && (typedIn = target), true);
  addEventListener("click", hold, true);
}
