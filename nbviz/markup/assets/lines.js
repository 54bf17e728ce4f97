/* The panel's table. A line has a name, a control, its factor in each class, and what that does to
   the odds: a bar that starts where the last one ended, from the prior's odds to the posterior's.
   Only the factors scroll, so the prior, the product and the posterior stay in sight. */

const WIDEST_BOX = 12; // In em.

/* About how many em a text takes. */
const widthOf = (text) => [...text].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 1 : /[A-Z]/.test(letter) ? 0.62 : /[a-z ]/.test(letter) ? 0.47 : 0.52), 0);

function addLine(parent, label, role, columns) {
  const line = add(parent, "tr", `nb-panel-line nb-line-${role}`);
  const name = Object.assign(add(line, "th", "nb-panel-name"), { scope: "row", title: label });
  add(name, "span", "", shortened(label, 48));
  const control = add(line, "td", "nb-panel-control");
  const fill = addCells(line, columns);
  const [axis, effect, steps] = ["axis", "effect", "steps"].map((part) => add(line, "td", `nb-panel-${part}`));
  return { line, name, control, fill, axis, bar: add(axis, "i"), effect, steps, open: false };
}

function addTick(parent, text, changed) {
  const label = add(parent, "label");
  const tick = Object.assign(add(label, "input"), { type: "checkbox", onchange: () => changed(tick.checked) });
  label.append(text);
  return tick;
}

function addHead(parent, payload, columns, act, showAll) {
  const line = add(parent, "tr", "nb-panel-line nb-panel-head");
  const options = add(line, "td", "nb-panel-options");
  const logs = columns && addTick(options, "In logs", act.inLogs);
  if (columns) addTick(options, "Working", showAll).parentElement.title = "Or click a number for its own.";
  let smoothing = null;
  if (payload.smoothings.length > 1 && !act.online) { // The dashboard has its own, in the sidebar.
    const label = add(options, "span", "nb-panel-smoothing", "λ");
    smoothing = addSlider(label, "λ", () => act.smooth(Number(smoothing.value)), () => act.settle("λ"));
    add(label, "span");
  }
  const heads = Array.from({ length: columns }, () => Object.assign(add(line, "th", "nb-panel-class"), { scope: "col" }));
  const chips = heads.map(addChip);
  const axis = add(line, "th", "nb-panel-axis");
  const sides = [0, 1].map(() => add(axis, "b"));
  return {
    heads,
    draw(now, sums, shown, facing) {
      if (logs) logs.checked = now.logs;
      shown.forEach((k, place) => {
        chips[place](now, k, 24);
        heads[place].style.setProperty("--colour", now.colours[k]);
        heads[place].title = now.classes[k];
      });
      facing.forEach((k, side) => {
        write(sides[side], side ? `${now.short[k]}\u00a0→` : `←\u00a0${now.short[k]}`);
        sides[side].style.borderColor = now.colours[k];
      });
      if (!smoothing) return;
      smoothing.max = now.smoothings.length - 1;
      if (Number(smoothing.value) !== now.smoothing) smoothing.value = now.smoothing;
      smoothing.setAttribute("aria-valuetext", exact(sums.smoothing));
      write(smoothing.nextSibling, exact(sums.smoothing));
    },
  };
}

/* Each step is [its line, its logs, how its log ratio is written]. The last is the posterior. */
function barsOf() {
  let [low, high] = [0, 0];
  return (steps, contrast, leaderIsLeft, colourOf, dragging) => {
    // A veto runs to the edge. The bars after it go on from where it started, and are faint.
    let reached = 0;
    let vetoed = false;
    const bars = steps.map(([shown, logs, written], at) => {
      const logRatio = between(logs, contrast);
      if (at === steps.length - 1) return { shown, written, logRatio, from: 0 };
      const bar = { shown, written, logRatio, from: reached, moot: vetoed };
      if (Number.isFinite(logRatio)) reached += logRatio;
      else vetoed = true;
      return bar;
    });
    // During a drag the axis only grows, so that the bars above the hand keep still.
    const ends = bars.flatMap(({ from, logRatio }) => [from, from + logRatio]).filter(Number.isFinite);
    const room = vetoed ? 0.3 * (Math.max(...ends) - Math.min(...ends)) : 0;
    low = Math.min(dragging ? low : -1, Math.min(...ends) - room);
    high = Math.max(dragging ? high : 1, Math.max(...ends) + room);
    const place = (log) => 100 * Math.min(Math.max((leaderIsLeft ? high - log : log - low) / (high - low), 0), 1);
    for (const { shown, written, logRatio, from, moot } of bars) {
      const [start, end] = [place(from), place(from + (logRatio || 0))];
      shown.bar.style.cssText = `left:${Math.min(start, end)}%;width:${Math.abs(end - start)}%;background-color:${colourOf(logRatio)}`;
      shown.bar.className = !Number.isFinite(logRatio) ? "nb-panel-veto" : moot ? "nb-panel-idle" : "";
      write(shown.effect, written(logRatio));
    }
    return place(0);
  };
}

function mountLines(parent, payload, act) {
  const count = payload.brief ? 0 : Math.min(payload.classes.length, MAX_COLUMNS);
  const table = add(parent, "table", "nb-panel-lines");
  table.style.setProperty("--classes", count);
  const [top, body, foot] = ["thead", "tbody", "tfoot"].map((tag) => add(table, tag));
  const head = addHead(top, payload, count, act, (open) => reveal(lines, open));
  const named = { prior: addLine(top, "Prior", "prior", count) };
  const rows = payload.factors.map(({ name }) => addLine(body, name, "factor", count));
  const controls = payload.factors.map(({ control }, at) => control !== null && addControl(rows[at], control, act));
  for (const [role, place, label] of [
    ["rest", body, payload.rest.label],
    ["aside", body, count && payload.coefficient && "Coefficient"],
    ["likelihood", foot, "Likelihood"],
    ["heat", foot, payload.temperature !== 1 && `Temperature ${exact(payload.temperature)}`],
    ["product", foot, "Prior × likelihood"],
    ["posterior", foot, "Posterior"],
    ["cost", foot, payload.costs && "Expected cost"],
    ["threshold", foot, payload.threshold && "Threshold"],
  ]) {
    if (label) named[role] = addLine(place, label, role, count);
  }
  for (const { control } of Object.values(named)) add(control, "span", "nb-panel-caption");
  const more = add(named.likelihood.control, "span", "nb-panel-more");
  const lines = [...rows, ...Object.values(named)];
  const drawBars = barsOf();
  let [painted, held] = ["", false];

  function reveal(some, open) {
    for (const line of some) line.open = open;
    act.redraw();
  }
  for (const line of lines) {
    line.line.onclick = ({ target }) => target.closest(".nb-panel-class, .nb-panel-effect") && reveal([line], !line.open);
  }

  // Many systems hide their scroll bars, so the next line says what is out of sight.
  function countHidden() {
    const edge = body.getBoundingClientRect().bottom;
    const under = [...body.children].filter((line) => line.getBoundingClientRect().bottom > edge + 8);
    write(more, under.length ? `↓ Scroll for ${under.length} more` : "");
  }

  /* As much of the working stands beside the numbers as leaves every line one line. */
  function fit() {
    for (const beside of held ? [] : ["all", "fractions", "nothing"]) {
      table.dataset.beside = beside;
      if (table.scrollWidth <= table.clientWidth) return;
    }
  }

  /* During a drag no column narrows, and the sliders stay under the hand. */
  function hold(dragging) {
    if (dragging === held) return;
    held = dragging;
    const widths = [rows[0]?.control, ...head.heads].map((cell) => (held && cell ? `${cell.getBoundingClientRect().width}px` : ""));
    table.style.setProperty("--held", widths.shift());
    head.heads.forEach((cell, place) => (cell.style.minWidth = widths[place]));
  }

  body.addEventListener("scroll", countHidden);
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => (fit(), countHidden())));
  for (const part of [body, ...body.children]) resizing.observe(part); // A warning lengthens a line.

  function refill(next) {
    for (const control of controls) if (control) control.refill();
    const widest = Math.max(4, ...next.controls.flatMap(({ labels }) => labels.map(widthOf)));
    table.style.setProperty("--box", `${Math.min(widest + 1, WIDEST_BOX)}em`);
    painted = "";
  }

  function drawSheet(now, sums, contrast, columns) {
    const sheet = worksheetOf(now, sums, contrast);
    const filled = [...rows.map((row, at) => [row, sheet.factors[at]]), ...Object.keys(named).map((role) => [named[role], sheet[role]])];
    for (const [line, worked] of filled) {
      line.fill(worked, columns, now.colours);
      line.line.classList.toggle("nb-line-silent", Boolean(worked.silent));
      line.line.classList.toggle("nb-line-density", Boolean(worked.density));
      if (line.open) writeSteps(line.steps, worked, columns, now);
      else write(line.steps, "");
      if (worked.caption) write(line.control.firstChild, worked.caption);
    }
    write(named.product.name.firstChild, `Prior ${now.logs ? "+" : "×"} likelihood`);
    table.classList.toggle("nb-panel-logs", now.logs);
    const numbers = [sheet.prior, ...sheet.factors].flatMap(({ cells }) => columns.map((k) => widthOf(cells[k])));
    table.style.setProperty("--number", `${Math.max(2.5, ...numbers.map((width) => Math.min(width, 5.2)))}em`);
  }

  function draw(now, sums, contrast, dragging) {
    hold(dragging);
    const names = contrast.map((k) => now.short[k]);
    const colourOf = (logRatio) => now.colours[contrast[logRatio < 0 ? 1 : 0]];
    const effect = (logRatio) =>
      Number.isFinite(logRatio) ? multiplier(logRatio) : `rules out ${Number.isNaN(logRatio) ? "both" : names[logRatio > 0 ? 1 : 0]}`;
    const cooling = sums.tempered.map((log, k) => (log > -Infinity ? log - sums.likelihood[k] : 0));
    const steps = [
      [named.prior, sums.prior, odds],
      ...sums.terms.map((term, at) => {
        if (!controls[at]) write(rows[at].control, term.factor.word ? "" : term.said?.value ?? "");
        rows[at].effect.title = term.raw ? discounted(term, contrast) : term.said?.silent ?? "";
        return [rows[at], term.logs, term.heard ? effect : () => "no evidence"];
      }),
      [named.rest, sums.rest, effect],
      [named.heat, cooling, effect],
      [named.posterior, sums.verdict.logs, odds],
    ].filter(([shown]) => shown);
    // The earlier class is on the left, as on its card, whichever of the two leads.
    const leaderIsLeft = now.shown.indexOf(contrast[0]) < now.shown.indexOf(contrast[1]);
    table.style.setProperty("--even", `${drawBars(steps, contrast, leaderIsLeft, colourOf, dragging)}%`);

    const columns = count ? columnsOf(now, sums, contrast) : [];
    head.draw(now, sums, columns, leaderIsLeft ? contrast : [...contrast].reverse());
    if (count) drawSheet(now, sums, contrast, columns);
    const tracks = `${contrast} ${dragging ? "" : `${now.smoothing};`}`;
    controls.forEach((control, at) => {
      if (!control) return;
      control.draw();
      if (painted.startsWith(tracks)) return;
      control.slider.style.backgroundImage = trackOf(now.factors[at], now.smoothing, contrast, colourOf);
    });
    if (!painted.startsWith(tracks)) painted = `${contrast} ${now.smoothing};`;
    fit();
  }
  return { refill, draw };
}
