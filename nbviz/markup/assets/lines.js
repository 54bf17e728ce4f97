/* The panel's lines. Each has a name, a control, and its factor as a bar that starts where the
   last one ended, from the prior's odds to the posterior's. `act` is the panel's: see panel.js. */

const TYPING_PAUSE = 400; // Milliseconds.

function addLine(parent, label, role = "") {
  const line = add(parent, "div", `nb-panel-line ${role}`);
  add(line, "span", "nb-panel-name", shortened(label, 48)).title = label;
  const [control, axis] = [add(line, "span", "nb-panel-control"), add(line, "span", "nb-panel-axis")];
  return { line, control, axis, bar: add(axis, "i"), effect: add(line, "span", "nb-panel-effect") };
}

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
  const warning = add(line, "small", "nb-panel-warning");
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

function mountLines(parent, payload, act) {
  const lines = add(parent, "div", "nb-panel-lines");
  const head = addLine(lines, payload.smoothings.length > 1 ? "Smoothing λ" : "", "nb-panel-head");
  const sides = [0, 1].map(() => add(head.axis, "b"));
  let smoothing = null;
  if (payload.smoothings.length > 1) {
    smoothing = addSlider(head.control, "λ", () => act.smooth(Number(smoothing.value)), () => act.settle("λ"));
    add(head.control, "span", "nb-panel-times");
  }
  const prior = addLine(lines, "Prior odds", "nb-panel-total");
  const rows = payload.factors.map(({ name }) => addLine(lines, name));
  const controls = payload.factors.map(({ control }, at) => control !== null && addControl(rows[at], control, act));
  const rest = payload.rest.label && addLine(lines, payload.rest.label);
  const heat = payload.temperature !== 1 && addLine(lines, `Temperature ${exact(payload.temperature)}`);
  const posterior = addLine(lines, "Posterior odds", "nb-panel-total nb-panel-foot");
  let [low, high] = [0, 0];
  let painted = "";

  // Many systems hide their scroll bars, so the last line says what lies beneath it.
  function countHidden() {
    const edge = posterior.line.getBoundingClientRect().top;
    const under = [...rows, rest, heat].filter((row) => row && row.line.getBoundingClientRect().bottom > edge + 8);
    write(posterior.control, edge && under.length ? `↓ Scroll for ${under.length} more` : "");
  }
  lines.addEventListener("scroll", countHidden);
  const resizing = new ResizeObserver(countHidden);
  for (const part of [lines, ...lines.children]) resizing.observe(part); // A warning lengthens a line.

  function refill(next) {
    if (smoothing) smoothing.max = next.smoothings.length - 1;
    for (const control of controls) if (control) control.refill();
    painted = "";
  }

  function draw(now, sums, contrast, dragging) {
    const names = contrast.map((k) => now.short[k]);
    const colourOf = (logRatio) => now.colours[contrast[logRatio < 0 ? 1 : 0]];
    const effect = (logRatio) =>
      Number.isFinite(logRatio) ? multiplier(logRatio) : `rules out ${Number.isNaN(logRatio) ? "both" : names[logRatio > 0 ? 1 : 0]}`;
    const cooling = sums.tempered.map((log, k) => (log > -Infinity ? log - sums.likelihood[k] : 0));
    const steps = [
      [prior, sums.prior, odds],
      ...sums.terms.map((term, at) => {
        const worked = (logRatio) => (term.raw && Number.isFinite(logRatio) ? discounted(term, contrast, true) : effect(logRatio));
        if (!controls[at]) write(rows[at].control, term.factor.word ? "" : term.said?.value ?? "");
        rows[at].effect.title = term.raw ? discounted(term, contrast) : term.said?.silent ?? "";
        return [rows[at], term.logs, term.heard ? worked : () => "no evidence"];
      }),
      [rest, sums.rest, effect],
      [heat, cooling, effect],
    ].filter(([shown]) => shown);

    // A veto runs to the edge. The bars after it go on from where it started, and are faint.
    let reached = 0;
    let vetoed = false;
    const bars = steps.map(([shown, logs, written]) => {
      const logRatio = between(logs, contrast);
      const bar = { shown, written, logRatio, from: reached, moot: vetoed };
      if (Number.isFinite(logRatio)) reached += logRatio;
      else vetoed = true;
      return bar;
    });
    bars.push({ shown: posterior, written: odds, logRatio: between(sums.verdict.logs, contrast), from: 0 });
    // During a drag the axis only grows, so that the bars above the hand keep still.
    const ends = bars.flatMap(({ from, logRatio }) => [from, from + logRatio]).filter(Number.isFinite);
    const room = vetoed ? 0.3 * (Math.max(...ends) - Math.min(...ends)) : 0;
    low = Math.min(dragging ? low : -1, Math.min(...ends) - room);
    high = Math.max(dragging ? high : 1, Math.max(...ends) + room);
    // The earlier class is on the left, as on its card, whichever of the two leads.
    const leaderIsLeft = now.shown.indexOf(contrast[0]) < now.shown.indexOf(contrast[1]);
    const place = (log) => 100 * Math.min(Math.max((leaderIsLeft ? high - log : log - low) / (high - low), 0), 1);
    for (const { shown, written, logRatio, from, moot } of bars) {
      const [start, end] = [place(from), place(from + (logRatio || 0))];
      shown.axis.style.backgroundPositionX = `${place(0)}%`;
      shown.bar.style.cssText = `left:${Math.min(start, end)}%;width:${Math.abs(end - start)}%;background-color:${colourOf(logRatio)}`;
      shown.bar.className = !Number.isFinite(logRatio) ? "nb-panel-veto" : moot ? "nb-panel-idle" : "";
      write(shown.effect, written(logRatio));
    }

    (leaderIsLeft ? contrast : [...contrast].reverse()).forEach((k, side) => {
      write(sides[side], side ? `${now.short[k]} →` : `← ${now.short[k]}`);
      sides[side].style.borderColor = now.colours[k];
    });
    if (smoothing) {
      if (Number(smoothing.value) !== now.smoothing) smoothing.value = now.smoothing;
      smoothing.setAttribute("aria-valuetext", exact(sums.smoothing));
      write(smoothing.nextSibling, exact(sums.smoothing));
    }
    const tracks = `${contrast} ${dragging ? "" : `${now.smoothing};`}`;
    controls.forEach((control, at) => {
      if (!control) return;
      control.draw();
      if (painted.startsWith(tracks)) return;
      control.slider.style.backgroundImage = trackOf(now.factors[at], now.smoothing, contrast, colourOf);
    });
    if (!painted.startsWith(tracks)) painted = `${contrast} ${now.smoothing};`;
  }
  return { refill, draw };
}
