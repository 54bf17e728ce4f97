/* One feature's editor, from nbviz.markup.editor. It draws, subtracts counts while an edge moves,
   and reports each finished edit. Python then sends the new model's steps. */

const SVG = "http://www.w3.org/2000/svg";

function add(parent, tag, role = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  if (role) made.className = `nb-editor-${role}`;
  made.textContent = text;
  return made;
}

/* `key` finds the control again after a redraw, so that the keyboard keeps its place. */
function button(parent, text, label, key, onclick) {
  const made = Object.assign(add(parent, "button", "", text), { type: "button", title: label, onclick });
  made.setAttribute("aria-label", label);
  made.dataset.key = key;
  return made;
}

const whole = (count) => Math.round(count).toLocaleString("en-US");
const percent = (share) => `${(100 * share).toFixed(1).replace(/\.0$/, "")}%`;
const position = (share) => `${100 * share}%`;

/* The top of the axis of rates, with the distance between its ticks. */
function rateAxis(shares) {
  const most = Math.max(...shares);
  const tick = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1].find((size) => most <= 5 * size) ?? 0.2;
  return { tick, top: Math.min(Math.ceil((1.05 * most) / tick) * tick, 1) };
}

/* Where a step with few rows has a long interval, that may run off the axis. */
function sharesToShow(shape) {
  const lines = [...shape.lines, shape.missing].filter((line) => line?.rows);
  return [shape.usual, ...lines.map((line) => (line.rows < 30 ? line.share : line.high))];
}

function fillNumbers(row, line) {
  add(row, "td", "rows", whole(line.rows));
  add(row, "td", "rate", line.rate);
  add(row, "td", "interval", line.interval);
  const factor = add(row, "td", "factor", line.factor);
  add(factor, "i").style.background = line.colour ?? "transparent";
}

function codeRows(table, shape) {
  for (const line of shape.codes) {
    const row = add(table.createTFoot(), "tr");
    add(row, "th", "label", line.label).scope = "row";
    fillNumbers(row, line);
    add(row, "td", "actions");
  }
}

function missingRow(table, shape, send, drawRate) {
  const row = add(table.createTFoot(), "tr");
  add(row, "th", "label", "missing").scope = "row";
  drawRate?.(row, shape.missing);
  fillNumbers(row, shape.missing);
  const cell = add(row, "td", "actions");
  if (shape.gaps === null) return;
  const label = add(cell, "label");
  const tick = Object.assign(add(label, "input"), { type: "checkbox", checked: shape.gaps });
  tick.dataset.key = "gaps";
  tick.setAttribute("aria-label", "Count missing values as evidence");
  tick.onchange = () => send({ action: "gaps", counted: tick.checked });
  label.append("evidence");
  label.title = "Count missing values as evidence";
}

function drawCategories(root, shape, send) {
  const { top } = rateAxis(sharesToShow(shape));
  const table = add(add(root, "div", "list"), "table");
  const header = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");

  function drawRate(row, line) {
    const track = add(add(row, "td", "track"), "div");
    const place = (share) => position(Math.min(share / top, 1));
    track.style.setProperty("--usual", place(shape.usual));
    Object.assign(add(track, "span").style, { left: place(line.low), right: `calc(100% - ${place(line.high)})` });
    add(track, "b").style.left = place(line.share);
  }

  const rows = shape.lines.map((line) => {
    const row = add(body, "tr");
    const name = Object.assign(add(row, "th", "label"), { scope: "row" });
    const label = add(name, "label");
    const tick = Object.assign(add(label, "input"), { type: "checkbox", onchange: ticksChanged });
    tick.checked = root.ticked.has(line.value);
    tick.dataset.key = `value ${line.value}`;
    add(label, "span", "", line.label);
    if (line.members) add(name, "small", "", line.members);
    drawRate(row, line);
    fillNumbers(row, line);
    const cell = add(row, "td", "actions");
    if (line.members) {
      button(cell, "Unpool", `Unpool ${line.label}`, `unpool ${line.value}`, () => send({ action: "unpool", name: line.value }));
    }
    return { line, row, tick };
  });
  if (shape.missing) missingRow(table, shape, send, drawRate);

  function sortBy(field) {
    root.order = field;
    const sorted = field ? [...rows].sort((a, b) => b.line[field] - a.line[field]) : rows;
    body.append(...sorted.map(({ row }) => row));
    for (const heading of header.querySelectorAll("button")) heading.setAttribute("aria-pressed", heading.dataset.key === `sort ${field}`);
  }
  const sorter = (role, text, field) => button(add(header, "th", role), text, `Sort by ${text}`, `sort ${field}`, () => sortBy(field));
  sorter("label", shape.name, "");
  add(add(header, "th", "track"), "div").append(...["0%", percent(top)].map((text) => add(header, "span", "", text)));
  sorter("", "Rows", "rows");
  sorter("", "Rate", "share");
  for (const text of ["95% interval", "Factor", ""]) add(header, "th", "", text);
  sortBy(root.order);

  const form = add(root, "form", "tools");
  const name = Object.assign(add(form, "input"), { type: "text", placeholder: "Name of the pool (optional)" });
  name.setAttribute("aria-label", "Name of the pool");
  name.dataset.key = "name";
  const pool = Object.assign(button(form, "Pool", "Pool the ticked values", "pool", null), { type: "submit" });
  const rare = rows.filter(({ line }) => line.rows < shape.few);
  if (rare.length > 1 && rare.length < rows.length) {
    const text = `Tick the ${rare.length} with under ${shape.few} rows`;
    button(form, text, text, "rare", () => {
      for (const { tick } of rare) tick.checked = true;
      ticksChanged();
    });
  }
  const together = add(form, "span");
  together.setAttribute("role", "status");
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ action: "pool", values: [...root.ticked], name: name.value });
  };

  function ticksChanged() {
    const ticked = rows.filter(({ tick }) => tick.checked).map(({ line }) => line);
    root.ticked = new Set(ticked.map((line) => line.value));
    const size = ticked.reduce((sum, line) => sum + line.rows, 0);
    const hits = ticked.reduce((sum, line) => sum + line.rows * line.share, 0);
    pool.disabled = ticked.length < 2;
    together.textContent = pool.disabled
      ? "Tick values to count them as one."
      : `Together: ${whole(size)} rows, ${percent(hits / size)} ${shape.focus}.`;
  }
  ticksChanged();
  add(root, "p", "note", `The upright line is the overall rate. ${shape.note}`);
}

function drawRanges(root, shape, send) {
  const { stops, lines } = shape;
  const edges = [...shape.edges]; // Positions among the stops. They change while an edge moves.
  const { top, tick } = rateAxis([...sharesToShow(shape), ...shape.dots.map(([, share]) => share)]);
  const height = (share) => Math.min(share / top, 1);
  const both = add(root, "div", "both");
  const figure = add(both, "div", "figure");
  const plot = add(figure, "div", "plot");

  for (let share = 0; share < top + tick / 2; share += tick) {
    add(plot, "div", "gridline").append(add(plot, "span", "", percent(share)));
    plot.lastChild.style.bottom = position(height(share));
  }
  add(plot, "div", "usual").style.bottom = position(height(shape.usual));
  const bands = lines.map(() => add(plot, "div", "band"));
  const levels = lines.map(() => add(plot, "div", "level"));
  const estimates = shape.directed ? lines.map(() => add(plot, "div", "estimate")) : [];
  for (const [place, share] of shape.dots) {
    Object.assign(add(plot, "i", "dot").style, { left: position(place), bottom: position(height(share)) });
  }
  if (shape.curve) {
    const svg = plot.appendChild(document.createElementNS(SVG, "svg"));
    svg.setAttribute("viewBox", "0 0 1 1");
    svg.setAttribute("preserveAspectRatio", "none");
    const points = shape.curve.map(([place, share]) => `${place},${1 - share / top}`);
    svg.appendChild(document.createElementNS(SVG, "polyline")).setAttribute("points", points.join(" "));
  }
  const dashes = shape.curve ? " The dashed line is the model's curve." : shape.directed ? " Dashes: with the direction required." : "";
  add(figure, "p", "note", `Bars: the rate of ${shape.focus} in each step. Dots: in smaller groups.${dashes}`);

  const side = add(both, "div", "side");
  const table = add(add(side, "div", "list"), "table");
  const header = add(add(table, "thead"), "tr");
  add(header, "th", "label", shape.name);
  for (const text of ["Rows", "Rate", "95% interval", "Factor", ""]) add(header, "th", "", text);
  const body = add(table, "tbody");
  const rows = lines.map((line, at) => {
    const row = add(body, "tr");
    add(row, "th", "label", line.label).scope = "row";
    fillNumbers(row, line);
    const cell = add(row, "td", "actions");
    const split = () => send({ action: "edge", new: line.split });
    button(cell, "Split", `Split ${line.label}`, `split ${at}`, split).disabled = line.split === null;
    const joined = button(cell, "Merge ↓", `Merge ${line.label} with the next step`, `merge ${at}`, () => merge(at));
    joined.disabled = edges.length < 2;
    if (at === edges.length) joined.style.visibility = "hidden";
    row.onpointerenter = () => bands[at].classList.add("nb-editor-pointed");
    row.onpointerleave = () => bands[at].classList.remove("nb-editor-pointed");
    return row;
  });
  codeRows(table, shape);
  if (shape.missing) missingRow(table, shape, send);
  if (shape.curve) {
    const tools = add(side, "div", "tools");
    add(tools, "span", "", "The model uses a curve, and each factor is at its step's median. Any edit turns it into steps.");
    button(tools, "Use these steps", "Use these steps", "use", () => send({ action: "edge" }));
  }
  add(side, "p", "note", shape.note);
  add(root, "p", "note nb-editor-hint", "Drag an edge, or click the chart to split there. On an edge, ← and → move it, Enter keeps it, Esc puts it back and Delete merges.");

  function merge(at) {
    if (edges.length > 1) send({ action: "edge", old: stops[shape.edges[at]].value });
  }

  /* A step whose edges have moved shows its new rows and rate. The rest must wait for the model. */
  function showStep(at) {
    const from = stops[edges[at - 1]] ?? { place: 0, rows: 0, hits: 0 };
    const to = stops[edges[at]] ?? { place: 1, ...shape.all };
    const moved = edges[at - 1] !== shape.edges[at - 1] || edges[at] !== shape.edges[at];
    const [line, size] = [lines[at], to.rows - from.rows];
    const share = (to.hits - from.hits) / size;
    const across = { left: position(from.place), width: position(to.place - from.place), display: size ? "" : "none" };
    Object.assign(levels[at].style, across, { bottom: position(height(share)) });
    const [low, high] = moved ? [share, share] : [line.low, line.high];
    Object.assign(bands[at].style, across, { bottom: position(height(low)), top: position(1 - height(high)) });
    if (estimates[at]) Object.assign(estimates[at].style, across, { bottom: position(height(line.estimate)) });
    const label = !from.text ? `< ${to.text}` : !to.text ? `≥ ${from.text}` : `[${from.text}, ${to.text})`;
    const texts = moved ? [label, whole(size), size ? percent(share) : "–"] : [line.label, whole(line.rows), line.rate];
    texts.forEach((text, column) => (rows[at].children[column].textContent = text));
    rows[at].classList.toggle("nb-editor-moving", moved);
  }

  function nearestStop(event, first, last) {
    const box = plot.getBoundingClientRect();
    const distance = (at) => Math.abs(stops[at].place - (event.clientX - box.left) / box.width);
    let best = first;
    for (let at = first; at <= last; at++) if (distance(at) < distance(best)) best = at;
    return best;
  }

  const ghost = add(plot, "div", "ghost");
  const stopUnder = (event) => (event.target.closest(".nb-editor-edge") ? null : nearestStop(event, 0, stops.length - 1));
  plot.onpointermove = (event) => {
    const at = stopUnder(event);
    ghost.classList.toggle("nb-editor-shown", at !== null && !edges.includes(at));
    if (at === null) return;
    ghost.style.left = position(stops[at].place);
    ghost.dataset.text = `Split at ${stops[at].text}`;
  };
  plot.onpointerleave = () => ghost.classList.remove("nb-editor-shown");
  plot.onclick = (event) => {
    const at = stopUnder(event);
    if (at !== null && !edges.includes(at)) send({ action: "edge", new: stops[at].value });
  };

  const handles = edges.map((start, at) => {
    const handle = Object.assign(add(plot, "div", "edge"), { tabIndex: 0 });
    const [first, last] = [(edges[at - 1] ?? -1) + 1, (edges[at + 1] ?? stops.length) - 1];
    add(handle, "span");
    handle.dataset.key = `edge ${at}`;
    const roles = { role: "slider", "aria-label": `Edge ${at + 1}`, "aria-valuemin": stops[first].value, "aria-valuemax": stops[last].value };
    for (const [name, value] of Object.entries(roles)) handle.setAttribute(name, value);

    function moveTo(stop) {
      edges[at] = Math.max(first, Math.min(stop, last));
      const { place, text, value } = stops[edges[at]];
      handle.style.left = position(place);
      handle.firstChild.textContent = text;
      handle.setAttribute("aria-valuenow", value);
      handle.setAttribute("aria-valuetext", text);
      showStep(at);
      showStep(at + 1);
    }
    function keep() {
      if (edges[at] !== start) send({ action: "edge", old: stops[start].value, new: stops[edges[at]].value });
    }
    moveTo(start);

    let grabbed = null; // How far from the line the pointer took hold.
    handle.onpointerdown = (event) => {
      const box = handle.getBoundingClientRect();
      grabbed = event.clientX - (box.left + box.width / 2);
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = (event) => {
      if (grabbed === null) return;
      moveTo(nearestStop({ clientX: event.clientX - grabbed }, first, last));
      spreadLabels();
    };
    handle.onlostpointercapture = () => {
      grabbed = null;
      keep();
    };
    handle.onblur = () => !root.drawing && keep();
    handle.onkeydown = (event) => {
      if (root.waiting) return;
      const now = edges[at];
      const targets = {
        ArrowLeft: now - 1, ArrowDown: now - 1, ArrowRight: now + 1, ArrowUp: now + 1,
        PageDown: now - 10, PageUp: now + 10, Home: first, End: last, Escape: start,
      };
      if (event.key in targets) moveTo(targets[event.key]);
      else if (event.key === "Enter") keep();
      else if (event.key === "Delete" || event.key === "Backspace") merge(at);
      else return;
      if (event.key === "Escape") grabbed = null;
      spreadLabels();
      event.preventDefault();
    };
    return handle;
  });
  lines.forEach((_, at) => showStep(at));

  /* A label that would overlap goes to a second line, or else waits until its edge is pointed at. */
  function spreadLabels() {
    const ends = [-Infinity, -Infinity];
    for (const handle of handles) {
      const { left, right } = handle.firstChild.getBoundingClientRect();
      const line = ends.findIndex((end) => left > end + 2);
      if (line >= 0) ends[line] = right;
      handle.dataset.line = line;
    }
  }
  root.resizing = new ResizeObserver(spreadLabels);
  root.resizing.observe(plot);
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".nb-editor");
  const { shape, run } = data;
  const drawn = JSON.stringify(shape);
  root.trigger = setTriggerValue;
  const answered = root.waiting && run !== root.run;
  root.run = run;
  if (drawn === root.drawn && !answered) return;

  /* One edit at a time: the next is made on the steps that this one gives. */
  function send(asked) {
    if (root.waiting) return;
    root.waiting = true;
    root.setAttribute("aria-busy", true);
    root.trigger("asked", { column: shape.column, ...asked });
  }

  const sameColumn = root.column === shape.column;
  const focused = root.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = sameColumn ? root.querySelector(".nb-editor-list").scrollTop : 0;
  if (drawn !== root.drawn) root.ticked = new Set();
  if (!sameColumn) root.order = "";
  Object.assign(root, { drawn, column: shape.column, waiting: false, drawing: true });
  root.removeAttribute("aria-busy");
  root.resizing?.disconnect();
  root.replaceChildren();
  root.style.setProperty("--class", shape.colour);
  (shape.stops ? drawRanges : drawCategories)(root, shape, send);
  root.drawing = false;
  root.querySelector(".nb-editor-list").scrollTop = scrolled;
  if (focused) {
    const controls = [...root.querySelectorAll("[data-key]:not(:disabled)")];
    (controls.find((control) => control.dataset.key === focused) ?? controls[0])?.focus({ preventScroll: true });
  }
}
