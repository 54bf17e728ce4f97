/* Present's keys. They work wherever the last click was, unless a control needs them: one that is
   being typed in, an open list, or one that was reached by keyboard. */

// A presenter's clicker sends Page Down and Page Up.
const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const TYPED_IN = "textarea, input:not([type=range], [type=radio], [type=checkbox], [role=combobox])";
const STEERED = "input, select, [role=slider], [role=radio], [role=option], [role=menuitem]";

/* `move` gets ±1, or ±∞ for the ends. A host listens once, since new slides may come mid-typing. */
function listenForKeys(host, stage, move) {
  const listening = host.keys && !host.keys.over.signal.aborted;
  const over = listening ? host.keys.over : new AbortController();
  host.keys = { stage, move, over };
  if (listening) return;
  const listen = (type, heard) => addEventListener(type, heard, { capture: true, signal: over.signal });
  let [tabbed, entered] = [false, false];
  listen("pointerdown", () => (tabbed = entered = false));
  listen("input", () => (entered = false));
  listen("keydown", (event) => {
    const { key, target } = event;
    if (!host.isConnected) return over.abort();
    if (key === "Tab") [tabbed, entered] = [true, false];
    if (key === "Enter" && target.matches("input")) entered = true;
    const step = key === " " && [host.keys.stage, document.body].includes(target) ? 1 : MOVES[key];
    if (!step || event.altKey || event.metaKey || event.ctrlKey || !host.keys.stage.offsetHeight) return;
    const busy = target.matches(TYPED_IN) ? !entered : tabbed && target.matches(STEERED);
    if (target.matches("input[aria-expanded=true]") || (busy && !key.startsWith("Page"))) return;
    event.preventDefault();
    event.stopPropagation();
    host.keys.move(step);
  });
}
