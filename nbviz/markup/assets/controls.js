/* The panel's sliders and boxes. `act` is the panel's: see panel.js. */

const TYPING_PAUSE = 400; // Milliseconds.

function addSlider(parent, label, moved, settled) {
  const slider = Object.assign(add(parent, "input"), { type: "range", oninput: moved, onchange: settled });
  slider.setAttribute("aria-label", label);
  return slider;
}

/* A box hands over its text after a pause in typing, and is not rewritten while it has the focus.
   An input method's letters, such as pinyin, are no text yet. */
function addBox(parent, tag, label, typed) {
  const box = Object.assign(add(parent, tag), { placeholder: "unknown", spellcheck: false, autocomplete: "off" });
  box.setAttribute("aria-label", label);
  let timer = null;
  let typing = false;
  let shown = "";
  function hand() {
    if (timer !== null) typed(box.value);
    clearTimeout(timer);
    timer = null;
  }
  function wait({ isComposing }) {
    clearTimeout(timer);
    timer = isComposing ? null : setTimeout(hand, TYPING_PAUSE);
    typing = true;
  }
  for (const type of ["input", "compositionend"]) box.addEventListener(type, wait);
  // An on… handler that returns false cancels its event, and a listener does not.
  box.addEventListener("keydown", ({ key }) => key === "Enter" && tag === "input" && hand());
  box.onblur = () => {
    const pending = timer !== null;
    typing = false;
    if (pending) hand();
    else box.value = shown;
  };
  box.show = (text) => {
    shown = text;
    if (!typing && box.value !== text) box.value = text;
  };
  return box;
}

function addControl({ line, control: parent }, index, act) {
  const current = () => act.payload().controls[index];
  const { label, word, numeric } = current();
  const move = () => act.move(index, Number(slider.value));
  const slider = addSlider(parent, label, move, () => act.settle(index));
  // A slider that is pressed where it already rests sends no event of its own.
  slider.addEventListener("click", () => current().at === null && act.set(index, Number(slider.value)));
  const box = word ? add(parent, "span", "nb-panel-times") : addBox(parent, "input", `Typed ${label}`, (text) => act.type(index, text.trim()));
  const warning = add(add(line, "td", "nb-panel-under"), "small", "nb-panel-warning");
  warning.setAttribute("role", "alert");
  let list = null;
  if (!word) {
    const clear = Object.assign(add(parent, "button", "", "×"), { type: "button", title: "Make it unknown" });
    clear.setAttribute("aria-label", `Clear ${label}`);
    clear.onclick = () => act.set(index, null);
  }
  if (!word && !numeric) {
    list = Object.assign(add(parent, "datalist"), { id: `nb-${Math.random()}` });
    box.setAttribute("list", list.id);
    // A browser lists only the options that match the text, so a click moves that out of the way.
    box.addEventListener("pointerdown", () => {
      if (box.matches(":focus")) return;
      box.placeholder = box.value || "unknown";
      box.value = "";
    });
    for (const type of ["input", "blur"]) box.addEventListener(type, () => (box.placeholder = "unknown"));
  }
  return {
    slider,
    refill() {
      const { values, labels, suggestions, at } = current();
      slider.max = Math.max(values.length - 1, 0);
      slider.disabled = !values.length;
      if (at === null) slider.value = slider.max / 2;
      list?.replaceChildren(...[...labels, ...suggestions].map((text) => new Option("", text)));
    },
    draw() {
      const { at, start, labels, warnings, column } = current();
      const text = at === null ? "" : labels[at];
      const refusal = Object.hasOwn(act.payload().refused, column) ? act.payload().refused[column] : null;
      if (word) write(box, text);
      else box.show((box.title = refusal?.typed ?? text));
      slider.setAttribute("aria-valuetext", text || "unknown");
      slider.classList.toggle("nb-panel-idle", at === null);
      if (at !== null && Number(slider.value) !== at) slider.value = at;
      line.classList.toggle("nb-panel-edited", at !== start);
      line.firstChild.title = at === start ? label : `${label} was ${labels[start] ?? "unknown"}`;
      const warned = Object.hasOwn(warnings ?? {}, text) ? warnings[text] : "";
      write(warning, refusal?.why ?? warned);
    },
  };
}

/* A slider's track takes the colour of the class that each stop speaks for. */
function trackOf(factor, smoothing, contrast, colourOf) {
  const layer = factor.logs[smoothing] ?? factor.logs[0];
  const steps = factor.reads[0].steps.slice(0, -1);
  const bands = Math.min(steps.length, 40);
  const stops = Array.from({ length: bands }, (_, band) => {
    const logRatio = between(revived(layer[steps[Math.floor(((band + 0.5) * steps.length) / bands)]]), contrast) || 0;
    const opacity = Math.round(40 + 215 * Math.tanh(Math.abs(logRatio) / 3)).toString(16);
    return `${colourOf(logRatio)}${opacity} ${(100 * band) / bands}% ${(100 * (band + 1)) / bands}%`;
  });
  return bands ? `linear-gradient(to right, ${stops.join()})` : "none";
}

function mountTexts(parent, payload, act) {
  const texts = payload.texts.map(({ column, label }) => {
    const place = add(parent, "div", "nb-panel-text");
    const title = add(place, "label", "", label);
    // Only Python can score a new text, so without it there is no box to type in.
    if (!act.online) return { tints: add(place, "div") };
    let sitting = "";
    const box = addBox(title, "textarea", label, (text) => act.rewrite(column, text, sitting));
    box.onfocus = () => (sitting = `${Date.now()} ${Math.random()}`);
    return { box, tints: add(place, "div") };
  });
  return (next) =>
    texts.forEach(({ box, tints }, at) => {
      box?.show(next.texts[at].text);
      tints.innerHTML = next.texts[at].text && next.tints[next.texts[at].column]; // Escaped by tinting.py.
    });
}
