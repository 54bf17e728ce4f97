/* The panel as a Streamlit component. It follows panel.js in one module.

   Moves go to Python one batch at a time, each after the last has come back as `echo`: sent any
   faster, they would keep restarting the script. Payloads from before the latest move are skipped,
   or they would pull the slider back. */

const PATIENCE = 3000; // Milliseconds after which a batch counts as lost.

/* The panel has the terms of every λ, so it need not wait for Python to follow the sidebar's. */
function followSidebar(root) {
  const sidebar = document.querySelector('[data-testid="stSidebar"]');
  const read = () => sidebar.querySelector('.st-key-smoothing [data-testid="stSliderThumbValue"]')?.textContent;
  let last = sidebar && read();
  const watcher = new MutationObserver(() => {
    if (!root.isConnected) watcher.disconnect();
    else if (read() !== last && !root.link.sent) root.link.panel.showSmoothing(read());
    last = read();
  });
  if (sidebar) watcher.observe(sidebar, { subtree: true, childList: true, characterData: true });
}

/* Tells the styles how much of the window's height the factors cannot have. */
function followPage(root) {
  const page = root.closest('[data-testid="stMainBlockContainer"]');
  const watcher = new ResizeObserver(() => requestAnimationFrame(measure));
  function measure() {
    if (!root.isConnected) return watcher.disconnect();
    const [factors, whole] = [root.querySelector("tbody"), root].map((part) => part.getBoundingClientRect());
    root.style.setProperty("--taken", `${Math.ceil(whole.bottom - page.getBoundingClientRect().top - factors.height)}px`);
  }
  measure();
  watcher.observe(page);
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".nb-panel-host");
  const link = (root.link ??= { waiting: new Map(), sent: null, timer: null });

  link.send = () => {
    clearTimeout(link.timer);
    link.sent = link.waiting.size ? `${Date.now()} ${Math.random()}` : null;
    if (!link.sent) return;
    setStateValue("moved", { id: link.sent, moves: [...link.waiting.values()] });
    link.waiting.clear();
    link.timer = setTimeout(() => link.send(), PATIENCE);
  };

  function moved(move) {
    const key = JSON.stringify([move.what, move.column, move.word]);
    link.waiting.delete(key);
    link.waiting.set(key, move);
    if (!link.sent) link.send();
  }

  const payload = JSON.parse(data.json);
  if (link.sent === payload.echo) link.send();
  if (!link.panel) {
    link.panel = mountPanel(root, payload, moved);
    followSidebar(root);
    followPage(root);
  } else if (!link.sent && data.json !== link.shown) {
    link.panel.update(payload);
  }
  link.shown = link.sent ? null : data.json;
}
