/* The browser's side of state/browser.py. It follows clicks.js, and is called on every run.

   The address is left alone while the server has yet to hear where the browser arrived. */

const EMBEDDING = /^embed(_options)?$/i;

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
  const tab = { key: null, query: "", sent: null, moved: false };
  addEventListener("popstate", () => (tab.moved = true));
  guardClicks(tab);
  runOnReconnecting(tab);
  guardEscape();
  return tab;
}

export default function ({ data, setStateValue }) {
  const tab = (window.nbvizTab ??= start());
  Object.assign(tab, { setStateValue, name: data.name, answer: data.answer });
  const here = new URLSearchParams(location.search);
  const elsewhere = tab.moved && (here.get("table") ?? here.get("example") ?? data.key) !== data.key;
  tab.moved = false;
  // Streamlit reads these itself, and never passes them to Python.
  const embedding = new URLSearchParams([...here].filter(([name]) => EMBEDDING.test(name)));
  const ours = new URLSearchParams([...here].filter(([name]) => !EMBEDDING.test(name)));

  if (tab.sent?.to === data.name && tab.sent.id !== data.heard) return;
  if (tab.sent?.id === data.heard) {
    tab.sent = tab.key = null;
  } else if (data.waiting || elsewhere) {
    const id = `${Date.now()} ${Math.random()}`;
    // A page switch drops the query.
    tab.sent = { id, to: data.name, query: String(ours) || tab.query };
    return setStateValue("arrival", tab.sent);
  }
  // Another table is a place to go back from. Another setting is not.
  const write = tab.key && tab.key !== data.key ? "pushState" : "replaceState";
  const query = `?${[data.query, String(embedding)].filter(Boolean).join("&")}`;
  if (query !== location.search) history[write](history.state, "", location.pathname + query);
  Object.assign(tab, { key: data.key, query: data.query });
}
