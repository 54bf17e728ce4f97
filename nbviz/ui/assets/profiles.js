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
    made.textContent = text;
    return made;
  }

  const total = (counts) => counts.reduce((sum, count) => sum + count, 0);
  const usual = (100 * data.overall[1][0]) / total(data.overall[1]);

  function bar(parent, [label, counts, rate, rows]) {
    const line = element(parent, "div", "line");
    element(line, "span", "label", label);
    let done = 0;
    const stops = counts.map((count, at) => {
      const colour = at ? `color-mix(in srgb, ${data.colours[at]} 45%, transparent)` : data.colours[0];
      return `${colour} 0 ${(done += (100 * count) / total(counts))}%`;
    });
    const shares = element(line, "i", "bar");
    shares.style.background = `linear-gradient(to right, ${stops.join()})`;
    shares.style.setProperty("--usual", `${usual}%`);
    element(line, "b", "", rate);
    element(line, "span", "rows", `of ${rows}`);
    line.title = [label, ...counts.map((count, at) => `${data.classes[at]}: ${count}`)].join("\n");
  }

  function card(parent, own) {
    const whole = element(parent, "section", "card");
    const top = element(whole, "header");
    const name = element(top, "button", "name", own.name);
    name.title = `Open ${own.name}`;
    name.onclick = () => root.send("open", own.column);
    element(top, "span", "rows", own.bits);
    const tick = element(top, "input");
    Object.assign(tick, { type: "checkbox", value: own.column, title: "Tick two to open their grid" });
    tick.setAttribute("aria-label", `Put ${own.name} on the grid`);
    tick.onchange = () => {
      const ticked = [...root.querySelectorAll("input:checked")].map((box) => box.value);
      if (ticked.length === 2) root.send("grid", ...ticked);
    };
    element(whole, "p", "rows", own.facts);
    own.bars.forEach((each) => bar(whole, each));
    if (own.warning) element(whole, "p", "warning", own.warning);
    for (const [action, text] of Object.entries(own.offers)) {
      element(whole, "button", "offer", text).onclick = () => root.send(action, own.column);
    }
  }

  root.replaceChildren();
  const key = element(root, "div", "key");
  bar(key, data.overall);
  data.classes.forEach((name, at) => {
    const swatch = element(element(key, "span", "class"), "i");
    swatch.style.background = data.colours[at];
    swatch.style.opacity = at ? 0.45 : 1;
    swatch.after(name);
  });
  const cards = element(root, "div", "cards");
  data.cards.forEach((own) => card(cards, own));
}
