/* Prior × each likelihood = product, ÷ evidence = posterior, for every class, as in
   nbviz/model/worksheet.py. A line is {sign, cells, beside, vetoes, working, note, caption}:
   `beside` stands next to each class's number if there is room, `working` and `note` come on
   request, and `caption` follows the line's name. */

const MAX_COLUMNS = 5;

/* Of many classes, the two that are contrasted and the most probable others. */
function columnsOf({ shown }, sums, contrast) {
  const wanted = [...new Set([...contrast, ...sums.order])].slice(0, MAX_COLUMNS);
  return shown.filter((k) => wanted.includes(k));
}

function worksheetOf(payload, sums, contrast) {
  const [times, over] = payload.logs ? ["+", "−"] : ["×", "÷"];
  const written = (logs) => logs.map((log) => (payload.logs ? asLog(log) : fromLog(log)));

  function estimated(how, logs) {
    const [beside, cells] = [how.map((fraction) => atSmoothing(fraction, sums.smoothing)), written(logs)];
    return { cells, beside, working: cells.map((cell, k) => `${beside[k]} → ${cell}`) };
  }

  function factorLine(term) {
    const { said, logs, raw, capped, factor } = term;
    const line = { sign: times, cells: written(logs) };
    if (!term.heard) return { ...line, silent: true, note: `${said?.silent ?? "none"}: no evidence` };
    line.vetoes = logs.map((log) => log === -Infinity);
    const notes = [said.within && `${term.label} (${said.within})`];
    if (!raw) {
      notes.push(said.density && Math.max(...logs) > 0 && "a density, which may exceed 1");
      return { ...line, ...estimated(said.how, logs), density: said.density, note: notes.filter(Boolean).join("; ") };
    }
    // Its fraction is not the number that counts, so it does not stand beside it.
    const lifted = written(capped ?? raw);
    const power = `, ${payload.logs ? "times" : "to the power"} ${exact(factor.weight)}`;
    const working = estimated(said.how, raw).working.map(
      (text, k) => text + (capped?.[k] > raw[k] ? `, capped to ${lifted[k]}` : "") + (factor.weight === 1 ? "" : `${power} → ${line.cells[k]}`),
    );
    notes.push(`${contrast.map((k) => payload.short[k]).join(" against ")}: ${discounted(term, contrast)}`);
    return { ...line, working, note: notes.filter(Boolean).join("; ") };
  }

  const { joint, evidence, impossible, logs } = sums.verdict;
  const prior = estimated(payload.prior.how, sums.prior);
  const [likelihoods, products, [total]] = [sums.tempered, joint, [evidence]].map(written);
  const [posteriors, untempered] = [logs, normalised(sums.prior, sums.likelihood).logs].map(chances);
  // A percentage stops at 0.1%, so the number itself goes beside it.
  const precise = logs.map((log) => (payload.logs ? `log ${asLog(log)}` : log > -Infinity && log < Math.log(0.001) ? fromLog(log) : ""));
  const heat = exact(payload.temperature);
  const many = payload.classes.length > MAX_COLUMNS;
  return {
    prior,
    factors: sums.terms.map(factorLine),
    rest: { sign: times, cells: written(sums.rest), caption: "together" },
    // It is no sum of terms, so after a move it is unknown until Python has seen the row.
    aside: { cells: sums.prior.map(() => (payload.moved ? "–" : written([payload.coefficient])[0])), caption: "the same for all, so it cancels", note: "(Σx)! / Πx!" },
    likelihood: { cells: written(sums.likelihood), caption: `the factors' ${payload.logs ? "sum" : "product"}` },
    heat: {
      cells: likelihoods,
      caption: payload.logs ? `likelihood ÷ ${heat}` : `likelihood to the power 1/${heat}`,
      working: untempered.map((chance) => `${chance} without the temperature`),
    },
    product: { sign: "=", cells: products, working: products.map((product, k) => `${prior.cells[k]} ${times} ${likelihoods[k]} = ${product}`) },
    posterior: {
      cells: posteriors,
      beside: precise,
      caption: impossible ? "all are ruled out: the prior stands" : `${over} ${many ? `sum of all ${logs.length}` : payload.logs ? "log of their sum" : "their sum"}, ${total}`,
      working: impossible ? null : products.map((product, k) => `${product} ${over} ${total} = ${precise[k] || posteriors[k]}`),
      note: "The sum of every class's product is called the evidence.",
    },
    cost: { cells: (sums.risks ?? []).map((risk) => number(risk)), caption: payload.threshold ? "of deciding so" : "the least one decides" },
    threshold: { cells: sums.prior.map((_, k) => (k === payload.threshold?.at ? payload.threshold.text : "")), caption: "predicted from here up" },
  };
}

/* A line's cells, one for each class that has a column. */
function addCells(line, count) {
  const cells = Array.from({ length: count }, () => {
    const cell = add(line, "td", "nb-panel-class");
    return [cell, ...["i", "b", "small", "mark"].map((tag) => add(cell, tag))];
  });
  return ({ sign = "", cells: values, beside, vetoes }, columns, colours) =>
    cells.forEach(([cell, operator, value, fraction, veto], place) => {
      const k = columns[place];
      cell.style.setProperty("--colour", colours[k]);
      write(operator, sign);
      write(value, values[k]);
      write(fraction, beside?.[k] ?? "");
      write(veto, vetoes?.[k] ? "veto" : "");
      veto.classList.toggle("nb-veto", Boolean(vetoes?.[k]));
    });
}

/* Under a line: how each class's number came about. */
function writeSteps(place, { working, note }, columns, payload) {
  place.replaceChildren();
  for (const k of working ? columns : []) {
    addChip(place)(payload, k, 24);
    add(place, "span", "", working[k]);
  }
  if (note) add(place, "p", "", note);
}
