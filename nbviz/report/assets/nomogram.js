/* A live nomogram. It adds up log terms that Python computed, and estimates nothing.

   const nomogram = mountNomogram(root, payload, onMove);

   root     an element to fill. It needs nomogram.css, and inherits its font and text colour.
   payload  from nbviz.analysis.explain.nomogram, with `colours` added by nbviz.report.nomogram.
   onMove   optional. Called with (row, value) on each move; the value is null for "unknown".

   nomogram.update(payload) shows a new payload, and keeps a handle that is being held.
   Each class's exact posterior is in the `data-posterior` of its `.nb-nomogram-class`.

   This is a plain script, so that it runs both inlined in a page and as part of a module. */

function mountNomogram(root, payload, onMove = () => {}) {
  const REACHES = [3, 10, 100, 1e3, 1e4, 1e6, 1e10].map(Math.log);
  const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";
  let view = null;

  function element(parent, tag, role, text = "") {
    const made = parent.appendChild(document.createElement(tag));
    if (role) made.className = `nb-nomogram-${role}`;
    made.textContent = text;
    return made;
  }

  // The arithmetic. JSON has no −∞, so a class that is ruled out arrives as null.

  const revived = (logs) => logs.map((log) => log ?? -Infinity);
  const ratio = (logs) => logs[payload.contrast[0]] - logs[payload.contrast[1]];
  const termOf = (row) => revived(row.at === null ? row.unknown : row.logs[row.at]);

  function pairOf({ sides, logs }) {
    const [a, b] = sides.map(({ row, cells }) => cells[row === null ? 0 : payload.rows[row].at]);
    return a === undefined || b === undefined ? payload.prior.map(() => 0) : revived(logs[a][b]);
  }

  const added = (start, terms) => start.map((log, k) => terms.reduce((sum, t) => sum + t[k], log));

  function conclude(likelihood) {
    const prior = revived(payload.prior);
    let joint = prior.map((log, k) => log + likelihood[k] / payload.temperature);
    const impossible = Math.max(...joint) === -Infinity;
    if (impossible) joint = prior;
    const best = Math.max(...joint);
    const evidence = joint.reduce((sum, log) => sum + Math.exp(log - best), 0);
    const posterior = joint.map((log) => Math.exp(log - best) / evidence);
    const risk = (k) => posterior.reduce((sum, p, truth) => sum + p * payload.costs[truth][k], 0);
    const merit = payload.costs ? prior.map((log, k) => (log > -Infinity ? -risk(k) : log)) : joint;
    return { joint, posterior, impossible, decision: merit.indexOf(Math.max(...merit)) };
  }

  // The wording, as in nbviz.wording.

  const raised = (power) => String(power).replace(/\d/g, (digit) => SUPERSCRIPT[digit]);

  function size(log, digits) {
    if (log < Math.log(1e9)) {
      const shown = log < Math.log(100) ? digits : 3;
      return Math.exp(log).toLocaleString("en-US", { maximumSignificantDigits: shown });
    }
    let exponent = Math.floor(log / Math.LN10);
    let mantissa = Number((10 ** (log / Math.LN10 - exponent)).toFixed(digits - 1));
    if (mantissa >= 10) [mantissa, exponent] = [1, exponent + 1];
    return `${mantissa} × 10${raised(exponent)}`;
  }

  function effect(logRatio) {
    if (Number.isNaN(logRatio)) return "rules out both";
    if (!Number.isFinite(logRatio)) return `rules out ${payload.classes[payload.contrast[+(logRatio > 0)]]}`;
    const written = size(Math.abs(logRatio), Math.abs(logRatio) > Math.log(1.5) ? 2 : 3);
    return (logRatio < 0 && written !== "1" ? "÷" : "×") + written;
  }

  function odds(logRatio) {
    if (Number.isNaN(logRatio)) return "0 to 0";
    if (!Number.isFinite(logRatio)) return logRatio > 0 ? "1 to 0" : "0 to 1";
    const written = size(Math.abs(logRatio), Math.abs(logRatio) < Math.LN2 ? 4 : 3);
    return logRatio >= 0 ? `${written} to 1` : `1 to ${written}`;
  }

  function chance({ joint, posterior }, k) {
    if (joint[k] === -Infinity) return "0%";
    if (joint.filter(Number.isFinite).length === 1) return "100%";
    if (posterior[k] > 0.999) return ">99.9%";
    return posterior[k] < 0.001 ? "<0.1%" : `${Number((100 * posterior[k]).toFixed(1))}%`;
  }

  // The picture.

  /* Colours repeat among many classes. Where the two share one, the second is grey. */
  function colourOf(logRatio) {
    const [first, second] = payload.contrast.map((k) => payload.colours[k]);
    return logRatio < 0 ? (second === first ? "#8a8f98" : second) : first;
  }

  function line(parent, label, role = "") {
    const made = element(parent, "div", "line");
    if (role) made.classList.add(`nb-nomogram-${role}`);
    element(made, "span", "name", label).title = label;
    const control = element(made, "span", "control");
    const axis = element(made, "span", "axis");
    return { control, axis, bar: element(axis, "i"), text: element(made, "span", "effect") };
  }

  function handleLine(parent, index) {
    const made = line(parent, payload.rows[index].label);
    const move = (at) => {
      const row = payload.rows[index];
      row.at = at;
      draw();
      onMove(row, at === null ? null : row.values[at]);
    };
    const handle = element(made.control, "input");
    handle.type = "range";
    handle.setAttribute("aria-label", `Move ${payload.rows[index].label}`);
    handle.addEventListener("input", () => move(Number(handle.value)));
    // A handle that is pressed where it already rests sends no input event.
    handle.addEventListener("pointerdown", () => {
      if (payload.rows[index].at === null) move(Number(handle.value));
    });
    const value = element(made.control, "span", "value");
    const unknown = element(made.control, "button", "unknown", "?");
    unknown.type = "button";
    unknown.title = "Unknown";
    unknown.setAttribute("aria-label", `${payload.rows[index].label} is unknown`);
    unknown.style.visibility = payload.rows[index].phrase ? "hidden" : "";
    unknown.addEventListener("click", () => {
      move(payload.rows[index].at === null ? Number(handle.value) : null);
    });
    return { ...made, handle, value, unknown };
  }

  function build() {
    root.replaceChildren();
    const whole = element(root, "div");
    whole.className = "nb-nomogram";
    const lines = element(whole, "div", "lines");
    const scale = line(lines, "", "scale");
    const prior = line(lines, "Prior odds", "total");
    const rows = payload.rows.map((_, index) => handleLine(lines, index));
    const pairs = payload.pairs.map(({ label }) => (label ? line(lines, label) : null));
    const rest = payload.rest.label ? line(lines, payload.rest.label) : null;
    const heat = payload.temperature === 1 ? null : line(lines, `Temperature ${payload.temperature}`);
    const posterior = line(lines, "Posterior odds", "total");
    const sides = line(lines, "", "scale").axis;
    const [first, second] = payload.contrast.map((k) => payload.classes[k]);
    sides.replaceChildren();
    element(sides, "b", "name", `← ${second}`).style.color = colourOf(-1);
    element(sides, "b", "name", `${first} →`).style.color = colourOf(1);
    const [shares, legend] = ["shares", "classes"].map((role) => element(whole, "div", role));
    const classes = payload.classes.map((name, k) => {
      const [bar, card] = [element(shares, "i"), element(legend, "div", "class")];
      for (const part of [bar, card]) part.style.setProperty("--colour", payload.colours[k]);
      element(card, "span", "name", name).title = bar.title = name;
      return { card, text: element(card, "b"), bar };
    });
    const ticks = [0, 1, 2].map(() => element(scale.axis, "span"));
    return { classes, ticks, prior, rows, pairs, rest, heat, posterior, note: element(whole, "p", "note") };
  }

  /* The track takes the colour of the class that each value speaks for. */
  function track(row) {
    const stops = row.logs.map((logs, at) => {
      const logRatio = ratio(revived(logs)) || 0;
      const strength = Math.round(15 + 85 * Math.tanh(Math.abs(logRatio) / 3));
      const colour = `color-mix(in srgb, ${colourOf(logRatio)} ${strength}%, transparent)`;
      return `${colour} ${(100 * at) / row.logs.length}% ${(100 * (at + 1)) / row.logs.length}%`;
    });
    return stops.length ? `linear-gradient(to right, ${stops.join()})` : "none";
  }

  function draw() {
    const terms = payload.rows.map(termOf);
    const pairs = payload.pairs.map(pairOf);
    const rest = added(revived(payload.rest.logs), pairs.filter((_, at) => !view.pairs[at]));
    const likelihood = added(rest, [...terms, ...pairs.filter((_, at) => view.pairs[at])]);
    const verdict = conclude(likelihood);
    const cooling = likelihood.map((log) => (log > -Infinity ? log / payload.temperature - log : 0));
    const bars = [
      [view.prior, ratio(revived(payload.prior)), odds],
      ...view.rows.map((shown, index) => [shown, ratio(terms[index]), effect]),
      ...view.pairs.map((shown, index) => [shown, ratio(pairs[index]), effect]),
      [view.rest, ratio(rest), effect],
      [view.heat, ratio(cooling), effect],
      [view.posterior, ratio(verdict.joint), odds],
    ].filter(([shown]) => shown);
    // The axis grows to hold the longest bar, so that nothing finite is ever clipped.
    const longest = Math.max(0, ...bars.map(([, logRatio]) => Math.abs(logRatio)).filter(Number.isFinite));
    const reach =
      REACHES.find((each) => each >= longest) ??
      10 * Math.LN10 * 2 ** Math.ceil(Math.log2(longest / (10 * Math.LN10)));
    const end = reach < 10 ? size(reach, 1) : `10${raised(Math.round(reach / Math.LN10))}`;
    [`÷${end}`, "×1", `×${end}`].forEach((text, at) => (view.ticks[at].textContent = text));
    for (const [shown, logRatio, written] of bars) {
      const length = 50 * Math.min(Math.abs(logRatio) / reach || 0, 1);
      shown.bar.style.left = `${logRatio < 0 ? 50 - length : 50}%`;
      shown.bar.style.width = `${length}%`;
      shown.bar.style.backgroundColor = colourOf(logRatio);
      shown.bar.classList.toggle("nb-nomogram-veto", !Number.isFinite(logRatio));
      shown.text.textContent = shown.text.title = written(logRatio);
    }
    view.rows.forEach(({ handle, value, unknown }, index) => {
      const { at, labels } = payload.rows[index];
      value.textContent = value.title = at === null ? "unknown" : labels[at];
      handle.setAttribute("aria-valuetext", value.textContent);
      handle.classList.toggle("nb-nomogram-idle", at === null);
      unknown.setAttribute("aria-pressed", at === null);
      if (at !== null) handle.value = at;
    });
    view.classes.forEach(({ card, text, bar }, k) => {
      card.dataset.posterior = verdict.posterior[k];
      card.classList.toggle("nb-nomogram-decided", k === verdict.decision);
      // Too many classes to see at once are sorted, so that the probable ones are in view.
      card.style.order = view.classes.length > 6 ? Math.round(-1e6 * verdict.posterior[k]) : 0;
      text.textContent = chance(verdict, k);
      bar.style.width = `${100 * verdict.posterior[k]}%`;
    });
    view.note.textContent = verdict.impossible
      ? "Every class is ruled out, so the prior stands."
      : payload.costs
        ? `The decision of least expected cost is ${payload.classes[verdict.decision]}.`
        : "";
  }

  const outline = ({ classes, contrast, temperature, rest, rows, pairs }) =>
    JSON.stringify([classes, contrast, temperature, rest.label, [...rows, ...pairs].map((r) => r.label)]);

  function update(next) {
    const same = view && outline(next) === outline(payload);
    payload = { ...next, rows: next.rows.map((row) => ({ ...row })) };
    if (!same) view = build();
    view.rows.forEach(({ handle }, index) => {
      handle.max = Math.max(payload.rows[index].values.length - 1, 0);
      handle.style.setProperty("--track", track(payload.rows[index]));
      if (!same) handle.value = handle.max / 2;
    });
    draw();
  }

  update(payload);
  return { update };
}
