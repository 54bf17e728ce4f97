// Steps through one prediction, from the slides that present.py makes. Names are only ever text.
// The stage sits in `host`. The function that is returned makes it fill the window.
function mountPresent(host, { bars, odds, steps }) {
  function add(parent, tag, className = "", text = "") {
    const made = Object.assign(document.createElement(tag), { className, textContent: text });
    return parent.appendChild(made);
  }

  host.replaceChildren();
  const frame = add(host, "div", "nb-stage-frame");
  const dialog = add(host, "dialog", "nb-present");
  dialog.setAttribute("aria-label", "Presentation");
  const stage = add(frame, "div", "nb-stage");
  stage.tabIndex = 0;

  const words = add(stage, "div", "nb-stage-words");
  words.setAttribute("aria-live", "polite");
  const title = add(words, "div", "nb-stage-title");
  const sentence = add(words, "div", "nb-stage-sentence");
  const beliefs = add(stage, "div", "nb-stage-beliefs");
  const rows = bars.map(({ name, colour }) => {
    add(beliefs, "span", "nb-stage-class", name);
    const track = add(beliefs, "div", "nb-stage-track");
    const fill = add(track, "i");
    fill.style.background = colour;
    return { fill, before: add(track, "u"), chance: add(beliefs, "b", "nb-stage-chance") };
  });
  const trail = add(stage, "div", "nb-stage-trail");
  const caption = add(trail, "small", "", odds);
  const pieces = steps.slice(1, -1).map((step) => {
    const line = add(trail, "div");
    add(line, "span", "", step.title);
    add(line, "b", "", step.effect);
    return line;
  });
  const footer = add(stage, "div", "nb-stage-footer");
  const back = add(footer, "button", "", "← Back");
  const place = add(footer, "span");
  const next = add(footer, "button", "", "Next →");
  const mode = add(footer, "button", "nb-stage-mode", "Present");

  let at = 0;
  function show(wanted) {
    at = Math.max(0, Math.min(wanted, steps.length - 1));
    const step = steps[at];
    const isEvidence = at > 0 && at !== steps.length - 1;
    title.textContent = step.title;
    sentence.textContent = step.sentence;
    rows.forEach(({ fill, before, chance }, bar) => {
      fill.style.width = `${100 * step.shares[bar]}%`;
      before.style.left = `${100 * steps[Math.max(at - 1, 0)].shares[bar]}%`;
      before.hidden = !isEvidence;
      chance.textContent = step.chances[bar];
    });
    pieces.forEach((line, piece) => {
      line.className = piece + 1 === at ? "nb-now" : piece + 1 > at ? "nb-later" : "";
    });
    caption.className = at && pieces.length ? "" : "nb-later";
    place.textContent = `${at + 1} of ${steps.length}`;
    stage.focus({ preventScroll: true });
  }

  function present() {
    dialog.append(stage);
    dialog.showModal();
    mode.textContent = "Esc to leave";
    show(at);
  }

  dialog.onclose = () => {
    frame.append(stage);
    mode.textContent = "Present";
    stage.focus({ preventScroll: true });
  };
  back.onclick = () => show(at - 1);
  next.onclick = () => show(at + 1);
  mode.onclick = () => (dialog.open ? dialog.close() : present());
  stage.onkeydown = (event) => {
    // A presenter's clicker sends Page Down and Page Up.
    const move = {
      ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1,
      Home: -Infinity, End: Infinity, " ": event.target === stage ? 1 : undefined,
    }[event.key];
    if (move === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(at + move);
  };
  show(0);
  return present;
}
