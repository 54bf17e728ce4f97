/* The panel's arithmetic: it looks up terms that Python worked out, and adds them.
   The payload is described in nbviz/analysis/explain/panel.py. */

// JSON has no −∞, so a class that is ruled out arrives as null.
const revived = (logs) => logs.map((log) => log ?? -Infinity);
const between = (logs, [first, second]) => logs[first] - logs[second];

function logSum(logs) {
  const best = Math.max(...logs);
  return best === -Infinity ? best : best + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - best), 0));
}

/* Bayes' rule. If every class is ruled out, the prior stands. */
function normalised(prior, likelihood) {
  const joint = prior.map((log, k) => log + likelihood[k]);
  const evidence = logSum(joint);
  const impossible = evidence === -Infinity;
  return { joint, evidence, impossible, logs: impossible ? prior : joint.map((log) => log - evidence) };
}

const stateOf = (payload, reads) => reads.reduce((sum, { control, steps }) => sum + steps.at(payload.controls[control].at ?? -1), 0);

/* One factor, where the controls stand. */
function lookUp(payload, factor, smoothing) {
  const state = stateOf(payload, factor.reads);
  const layer = (table) => revived((table[smoothing] ?? table[0])[state]);
  const logs = layer(factor.logs);
  const said = factor.says[(factor.say[smoothing] ?? factor.say[0])[state]];
  const control = payload.controls[factor.control];
  let value = control ? control.labels[control.at] : said?.value;
  if (factor.word) value = said?.times > 1 ? `${said.times} times` : "";
  const label = factor.name + (value ? (factor.word ? ", " : " = ") + value : "");
  const term = { factor, logs, said, label, heard: Boolean(said) && !said.silent };
  if (!factor.raw || !term.heard) return term;
  const raw = layer(factor.raw);
  const unweighted = logs.map((log) => log / factor.weight);
  const lifted = unweighted.map((log, k) => log > raw[k] + 1e-9);
  const capped = lifted.includes(true) ? raw.map((log, k) => (lifted[k] ? unweighted[k] : log)) : null;
  return capped || factor.weight !== 1 ? { ...term, raw, capped } : term;
}

/* The whole row, at the panel's λ or at another of its stops. */
function sumUp(payload, smoothing = payload.smoothing) {
  const prior = revived(payload.prior.logs[smoothing]);
  const terms = payload.factors.map((factor) => lookUp(payload, factor, smoothing));
  const moving = payload.rest.moving.map(({ reads, logs }) => revived(logs[smoothing][stateOf(payload, reads)]));
  const rest = revived(payload.rest.logs[smoothing]).map((log, k) => moving.reduce((sum, logs) => sum + logs[k], log));
  const likelihood = rest.map((log, k) => terms.reduce((sum, term) => sum + term.logs[k], log));
  const tempered = likelihood.map((log) => log / payload.temperature);
  const verdict = normalised(prior, tempered);
  const posterior = verdict.logs.map(Math.exp);
  const risk = (k) => posterior.reduce((sum, share, truth) => sum + share * payload.costs[truth][k], 0);
  const risks = payload.costs && prior.map((_, k) => risk(k));
  const merit = risks ? prior.map((log, k) => (log > -Infinity ? -risks[k] : log)) : verdict.logs;
  const { at, share } = payload.threshold ?? {};
  const decision = payload.threshold ? (posterior[at] >= share ? at : 1 - at) : merit.indexOf(Math.max(...merit));
  const order = [...payload.shown].sort((a, b) => verdict.logs[b] - verdict.logs[a] || 0);
  const rival = order.find((k) => k !== decision) ?? decision;
  const sums = { prior, terms, rest, likelihood, tempered, verdict, posterior, risks };
  return { ...sums, decision, rival, order, smoothing: payload.smoothings[smoothing] };
}

/* What a factor does to the odds of two classes: ×4.6 counted at 0.6 = ×2.5. */
function discounted({ factor, raw, capped, logs }, contrast) {
  const [plain, lifted, counts] = [raw, capped, logs].map((stage) => (stage ? multiplier(between(stage, contrast)) : ""));
  const weighted = factor.weight !== 1;
  const text = lifted && lifted !== plain ? `${plain}, capped at ${lifted}${weighted ? "," : ""}` : plain;
  return weighted ? `${text} counted at ${number(factor.weight)} = ${counts}` : text;
}
