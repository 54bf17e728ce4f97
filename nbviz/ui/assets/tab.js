/* The browser's side of state/browser.py. It follows clicks.js, and is called on every run.

   The address is left alone while the server has yet to hear where the browser arrived. */

const STORED = "nbviz tab";
const EMBEDDING = /^embed(_options)?$/i;

function stored(name) {
  try {
    return name ? sessionStorage.setItem(STORED, name) : sessionStorage.getItem(STORED);
  } catch {
    return null; // Storage is blocked. A refresh then keeps only what the address leads to.
  }
}

/* Streamlit empties a closed list on Escape, which people press to shut the box around it. */
function guardEscape() {
  const guard = (event) => {
    const list = event.target.closest?.(".stSelectbox, .stMultiSelect");
    if (event.key !== "Escape" || !list || event.target.getAttribute("aria-expanded") !== "false") return;
    event.stopPropagation();
    list.parentElement.dispatchEvent(new KeyboardEvent("keydown", event));
  };
  addEventListener("keydown", guard, true);
}

/* Streamlit connects to a restarted server without a run, and so leaves a dead page on show. */
function runOnReconnecting(tab) {
  const app = document.querySelector('[data-testid="stApp"]');
  const watcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && askServer(tab));
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

function start() {
  const tab = { name: stored(), key: null, sent: null, moved: false };
  addEventListener("popstate", () => (tab.moved = true));
  guardClicks(tab);
  runOnReconnecting(tab);
  guardEscape();
  return tab;
}

export default function ({ data, setStateValue }) {
  const tab = (window.nbvizTab ??= start());
  Object.assign(tab, { setStateValue, answer: data.answer });
  const here = new URLSearchParams(location.search);
  const earlier = tab.name && tab.name !== data.name ? tab.name : null;
  const elsewhere = tab.moved && (here.get("table") ?? here.get("example") ?? data.key) !== data.key;
  tab.moved = false;
  // Streamlit reads these itself, and never passes them to Python.
  const embedding = new URLSearchParams([...here].filter(([name]) => EMBEDDING.test(name)));
  const ours = new URLSearchParams([...here].filter(([name]) => !EMBEDDING.test(name)));

  if (tab.sent?.to === data.name && tab.sent.id !== data.heard) return;
  if (tab.sent?.id === data.heard) {
    tab.sent = tab.key = null;
  } else if (earlier || elsewhere) {
    const id = `${Date.now()} ${Math.random()}`;
    tab.sent = { id, to: data.name, query: String(ours), earlier };
    return setStateValue("arrival", tab.sent);
  }
  stored((tab.name = data.name));
  // Another table is a place to go back from. Another setting is not.
  const write = tab.key && tab.key !== data.key ? "pushState" : "replaceState";
  const query = `?${[data.query, String(embedding)].filter(Boolean).join("&")}`;
  if (query !== location.search) history[write](history.state, "", location.pathname + query);
  tab.key = data.key;
}
