/* Prior × each likelihood = product, ÷ evidence = posterior, for every class, as in
   nbviz/model/worksheet.py. A line is {role, sign, name, note, cells, how, vetoes}. */

const MAX_IN_ORDER = 5; // More classes than this scroll sideways, so the most probable come first.

function worksheetOf(payload, sums, contrast) {
  const [times, over] = payload.logs ? ["+", "−"] : ["×", "÷"];
  const written = (logs) => logs.map((log) => (payload.logs ? asLog(log) : fromLog(log)));
  const fractions = (how) => how.map((fraction) => atSmoothing(fraction, sums.smoothing));

  function factorLine(term) {
    const { said, logs, raw, capped, factor } = term;
    const line = { sign: times, name: term.label + (said?.within ? ` (${said.within})` : ""), cells: written(logs) };
    if (!term.heard) return { ...line, role: "silent", note: `${said?.silent ?? "none"}: no evidence` };
    const how = fractions(said.how);
    const vetoes = logs.map((log) => log === -Infinity);
    const dense = said.density && Math.max(...logs) > 0 ? "a density, which may exceed 1" : "";
    if (!raw) return { ...line, role: "factor", how, vetoes, note: dense };
    const power = factor.weight === 1 ? "" : `, ${payload.logs ? "×" : "^"} ${exact(factor.weight)}`;
    const [plain, lifted] = [written(raw), written(capped ?? raw)];
    const adjusted = how.map((fraction, k) => `${fraction} → ${plain[k]}${capped?.[k] > raw[k] ? `, capped to ${lifted[k]}` : ""}${power}`);
    return { ...line, role: "factor", how: adjusted, vetoes, note: discounted(term, contrast) };
  }

  function concluded(likelihood, product, posterior) {
    const { joint, evidence, impossible, logs } = normalised(sums.prior, likelihood);
    // A percentage stops at 0.1%, so the number itself goes beside it.
    const how = logs.map((log) => (payload.logs ? `log ${asLog(log)}` : log > -Infinity && log < Math.log(0.001) ? fromLog(log) : ""));
    const stands = impossible ? "every class is ruled out, so the prior stands" : "";
    return [
      { role: "product", sign: "=", name: product, cells: written(joint), note: payload.logs ? "its log" : "" },
      { role: "evidence", sign: over, name: "Evidence", cells: written([evidence]), note: `${payload.logs ? "log of " : ""}the sum of the products` },
      { role: "posterior", sign: "=", name: posterior, cells: chances(logs), how, note: stands },
    ];
  }

  const versus = contrast.map((k) => payload.short[k]).join(" against ");
  const note = sums.terms.some((term) => term.raw) ? `× and ÷ below are for ${versus}` : "";
  const lines = [{ role: "prior", name: "Prior", cells: written(sums.prior), how: fractions(payload.prior.how), note }];
  lines.push(...sums.terms.map(factorLine));
  if (payload.rest.label) lines.push({ role: "factor", sign: times, name: `${payload.rest.label} together`, cells: written(sums.rest) });
  if (payload.temperature === 1) {
    lines.push(...concluded(sums.likelihood, "Product", "Posterior"));
  } else {
    const heat = exact(payload.temperature);
    const how = payload.logs ? `their sum ÷ ${heat}` : `their product ^ (1 / ${heat})`;
    lines.push(
      ...concluded(sums.likelihood, "Product", "Posterior before the temperature"),
      { role: "step", name: `The likelihoods at temperature ${heat}`, cells: written(sums.tempered), note: how },
      { role: "factor", sign: times, name: "Prior", cells: written(sums.prior) },
      ...concluded(sums.tempered, "Tempered product", "Posterior after the temperature"),
    );
  }
  if (sums.risks) {
    const cells = sums.risks.map((risk) => number(risk));
    lines.push({ role: "step", name: "Expected cost of deciding so", cells, note: payload.threshold ? "" : "the least one decides" });
  }
  if (payload.threshold) {
    const cells = [0, 1].map((k) => (k === payload.threshold.at ? payload.threshold.text : ""));
    lines.push({ role: "step", name: "Threshold", cells, note: "this class is predicted from here up" });
  }
  if (payload.coefficient) {
    // It is no sum of terms, so after a move it is unknown until Python has seen the row.
    const cells = payload.moved ? ["–"] : written([payload.coefficient]);
    lines.push({ role: "aside", name: "Left out: the coefficient (Σx)! / Πx!", cells, note: "the same for every class, so it cancels" });
  }
  return lines;
}

function mountWorksheet(parent, { classes }, act) {
  const top = add(parent, "div", "nb-panel-heading");
  add(top, "p", "nb-heading", "The arithmetic");
  const label = add(top, "label");
  const logs = Object.assign(add(label, "input"), { type: "checkbox", onchange: () => act.inLogs(logs.checked) });
  label.append(" In logs");
  const table = add(add(parent, "div", "nb-table nb-arithmetic"), "table");
  const head = add(add(table, "thead"), "tr");
  const [corner, chips] = [add(head, "th"), classes.map(() => addChip(add(head, "th")))];
  const [body, rows] = [add(table, "tbody"), []];

  function addRow() {
    const row = add(body, "tr");
    const parts = (tags) => {
      const cell = add(row, "td");
      return tags.map((tag) => add(cell, tag));
    };
    return { row, name: parts(["i", "span", "small"]), cells: classes.map(() => parts(["mark", "small", "b"])) };
  }

  return (payload, sums, contrast) => {
    const order = classes.length > MAX_IN_ORDER ? sums.order : payload.shown;
    const lines = worksheetOf(payload, sums, contrast);
    logs.checked = payload.logs;
    write(corner, payload.logs ? "Natural logs" : "");
    chips.forEach((chip, place) => chip(payload, order[place], 60));
    while (rows.length > lines.length) rows.pop().row.remove();
    lines.forEach((line, at) => {
      const { row, name, cells } = (rows[at] ??= addRow());
      if (row.className !== `nb-line-${line.role}`) row.className = `nb-line-${line.role}`;
      [line.sign, line.name, line.note].forEach((text, part) => write(name[part], text ?? ""));
      cells.forEach(([veto, how, value], place) => {
        const k = order[place];
        write(veto, line.vetoes?.[k] ? "veto" : "");
        veto.classList.toggle("nb-veto", Boolean(line.vetoes?.[k]));
        write(how, line.how?.[k] ?? "");
        write(value, line.cells[k] ?? line.cells[0]);
      });
    });
  };
}
