/* Gives a page `settled()`, which resolves once it has nothing left to do.

   An action may start a run only after a pause, and one run may follow another. So this watches the
   page's short timers and its messages to the server, and waits no longer than they take. */
(() => {
  const PATIENCE = 500; // Milliseconds, for a timer to end or for a message to start a run.
  const FILE_REQUEST = 0x9a; // How a download's message begins: field 19 of BackMsg. It starts no run.
  const BUSY = '[data-test-script-state]:not([data-test-script-state="notRunning"]), [data-testid="stSkeleton"]';
  const [set, clear, send] = [setTimeout, clearTimeout, WebSocket.prototype.send];
  const timers = new Set();
  let [isUnanswered, lastEvent] = [false, 0];

  function note(unanswered) {
    [isUnanswered, lastEvent] = [unanswered, performance.now()];
  }

  window.setTimeout = (work, delay, ...given) => {
    if (delay > PATIENCE) return set(work, delay, ...given);
    const timer = set(() => timers.delete(timer) && work(...given), delay);
    timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => {
    timers.delete(timer);
    clear(timer);
  };
  WebSocket.prototype.send = function (message) {
    if (message[0] !== FILE_REQUEST) note(true);
    send.call(this, message);
  };
  new MutationObserver((changes) => note(isUnanswered && changes[0].target.dataset.testScriptState !== "running"))
    .observe(document, { subtree: true, attributeFilter: ["data-test-script-state"] });

  function isCalm() {
    const isAwaited = (isUnanswered || timers.size) && performance.now() < lastEvent + PATIENCE;
    const isHeld = window.nbvizTab?.held.size || document.querySelector(".nb-panel-host")?.link?.sent;
    return !(isAwaited || isHeld || document.querySelector(BUSY));
  }

  window.settled = async () => {
    lastEvent = performance.now();
    for (let frames = 0; frames < 3; frames = isCalm() ? frames + 1 : 0) {
      await new Promise((resume) => (frames ? requestAnimationFrame(resume) : set(resume, 20)));
    }
    isUnanswered = false;
    return true;
  };
})();
