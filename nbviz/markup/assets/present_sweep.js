/* Present's chapter on λ: the posterior as a line for each class, and the fraction that moves most. */

const DASHES = ["", "12 6", "2 6", "14 5 2 5", "6 6", "20 6"];

/* A drawing that stretches to its box, with 0 to 100 along each side. */
function addDrawing(parent) {
  const make = (into, tag, attributes) => {
    const made = into.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const svg = make(parent, "svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true });
  return (points, stroke, dashes = "", more = {}) => make(svg, "polyline", { points: points.join(" "), stroke, "stroke-dasharray": dashes, ...more });
}

function sweepChapter(body, { bars, smoothings, slides }, go) {
  const across = (at) => (100 * at) / (slides.length - 1);
  const chart = add(body, "div", "nb-sweep-chart");
  add(chart, "small", "", "The posterior against λ");
  const plot = add(chart, "div", "nb-sweep-plot");
  const line = addDrawing(plot);
  for (const share of [0, 50, 100]) {
    line([[0, share], [100, share]], "#8a8f9855", "", { class: "nb-sweep-rule" });
    add(plot, "span", "nb-sweep-share", `${share}%`).style.bottom = `${share}%`;
  }
  smoothings.forEach((value, at) => {
    if (!value || Number.isInteger(Math.log10(value))) add(plot, "span", "nb-sweep-stop", number(value)).style.left = `${across(at)}%`;
  });
  const cursor = add(plot, "u");
  const slider = addSlider(chart, "λ", () => go(Number(slider.value)), null);
  slider.max = slides.length - 1;

  const key = add(body, "div", "nb-sweep-key");
  const caption = add(key, "small");
  const rows = bars.map(({ name, colour }, bar) => {
    line(slides.map(({ shares }, at) => [across(at), 100 - 100 * shares[bar]]), colour, DASHES[bar]);
    const dot = add(plot, "i");
    dot.style.background = colour;
    const label = add(key, "div", "nb-sweep-class");
    addDrawing(label)([[0, 50], [100, 50]], colour, DASHES[bar]);
    add(label, "span", "nb-stage-class", name);
    return { dot, chance: add(label, "b"), working: add(key, "div", "nb-working") };
  });

  return (at) => {
    const slide = slides[at];
    slider.value = at;
    slider.setAttribute("aria-valuetext", exact(smoothings[at]));
    cursor.style.left = `${across(at)}%`;
    write(caption, `What λ moves most: ${slide.caption}`);
    rows.forEach(({ dot, chance, working }, bar) => {
      Object.assign(dot.style, { left: `${across(at)}%`, bottom: `${100 * slide.shares[bar]}%` });
      write(chance, slide.chances[bar]);
      writeWorking(working, slide.working[bar], smoothings[at]);
    });
  };
}
