/* A card for each feature, from nbviz.markup.profiles. It only draws, and reports clicks. */

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".nb-profiles");
  const shown = JSON.stringify(data);
  root.send = (action, ...columns) => setTriggerValue("asked", { action, columns });
  if (root.shown === shown) return;
  root.shown = shown;

  function element(parent, tag, role, text = "") {
    const made = parent.appendChild(document.createElement(tag));
    if (role) made.className = `nb-profile-${role}`;
    // A name_like_this may wrap between its words.
    for (const [at, part] of String(text).split(/(?<=_)/).entries()) {
      if (at) made.append(document.createElement("wbr"));
      if (part) made.append(part);
    }
    return made;
  }

  const total = (counts) => counts.reduce((sum, count) => sum + count, 0);
  // The line marks where the class of interest ends in all rows, or if it comes last, where it starts.
  const edge = data.focus + (data.focus < data.classes.length - 1);
  const usual = (100 * total(data.overall[1].slice(0, edge))) / total(data.overall[1]);

  function bar(parent, [label, counts, rate, rows]) {
    const line = element(parent, "div", "line");
    element(line, "span", "label", label);
    let done = 0;
    const stops = counts.map((count, at) => {
      const colour = at === data.focus ? data.colours[at] : `color-mix(in srgb, ${data.colours[at]} 45%, transparent)`;
      return `${colour} 0 ${(done += (100 * count) / total(counts))}%`;
    });
    const shares = element(line, "i", "bar");
    shares.style.background = `linear-gradient(to right, ${stops.join()})`;
    shares.style.setProperty("--usual", `${usual}%`);
    element(line, "b", "", rate);
    element(line, "span", "rows", `of ${rows}`);
    line.title = [label, ...counts.map((count, at) => `${data.classes[at]}: ${count}`)].join("\n");
  }

  function heading(top, feature) {
    const name = element(top, "button", "name", feature.name);
    name.title = `Open ${feature.name}`;
    name.onclick = () => root.send("open", feature.column);
    element(top, "span", "rows", feature.bits);
    const tick = element(top, "input");
    Object.assign(tick, { type: "checkbox", value: feature.column, title: "Tick two to open their grid" });
    tick.setAttribute("aria-label", `Put ${feature.name} on the grid`);
    tick.onchange = () => {
      const ticked = [...root.querySelectorAll("input:checked")].map((box) => box.value);
      if (ticked.length === 2) root.send("grid", ...ticked);
    };
  }

  function card(parent, feature) {
    const whole = element(parent, "section", "card");
    const top = element(whole, "header");
    if (feature.unused) element(top, "b", "", feature.name);
    else heading(top, feature);
    element(whole, "p", "rows", feature.facts);
    feature.bars.forEach((line) => bar(whole, line));
    if (feature.warning) element(whole, "p", "warning", feature.warning);
    for (const [action, text] of Object.entries(feature.offers)) {
      element(whole, "button", "offer", text).onclick = () => root.send(action, feature.column);
    }
  }

  root.replaceChildren();
  const key = element(root, "div", "key");
  bar(key, data.overall);
  data.classes.forEach((name, at) => {
    const swatch = element(element(key, "span", "class"), "i");
    swatch.style.background = data.colours[at];
    swatch.style.opacity = at === data.focus ? 1 : 0.45;
    swatch.after(name);
  });
  const cards = element(root, "div", "cards");
  data.cards.forEach((feature) => card(cards, feature));
}
