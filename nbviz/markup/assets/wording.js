/* Numbers as people read them, as in nbviz/wording.py, and the making of elements.

   The panel's scripts are plain ones, joined by panel.py, so that they run both inlined in a page
   and as part of a module. Names are only ever text. */

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

function add(parent, tag, className = "", text = "") {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.textContent = text;
  return parent.appendChild(made);
}

/* Most of a redraw changes nothing, and what is left alone needs no new layout. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function scientific(log10, digits) {
  let exponent = Math.floor(log10);
  let mantissa = Number((10 ** (log10 - exponent)).toFixed(digits - 1));
  if (mantissa >= 10) [mantissa, exponent] = [1, exponent + 1];
  const raised = String(exponent).replace(/./g, (mark) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[mark] ?? "⁻");
  return `${mantissa} × 10${raised}`;
}

/* To so many decimals. Like Python, it rounds an exact half to the even digit. */
function rounded(value, decimals) {
  const [whole, part] = value.toFixed(decimals + 30).split(".");
  const down = Number(`${whole}.${part.slice(0, decimals)}`);
  const even = (whole + part.slice(0, decimals)).at(-1) % 2 === 0;
  return even && /^50*$/.test(part.slice(decimals)) ? down : Number(value.toFixed(decimals));
}

function number(value, digits = 3) {
  if (Number.isNaN(value)) return "–";
  if (value < 0) return `−${number(-value, digits)}`;
  if (value === 0 || value === Infinity) return value ? "∞" : "0";
  if (value < 1e-3 || value >= 1e9) return scientific(Math.log10(value), digits);
  return GROUPED.format(rounded(value, Math.max(digits - 1 - Math.floor(Math.log10(value)), 0)));
}

const exact = (value) => String(Number(value.toPrecision(12))).replace("-", "−");

function fromLog(log, digits = 3) {
  const plain = !Number.isFinite(log) || Math.abs(log) < 100;
  return plain ? number(Math.exp(log), digits) : scientific(log / Math.LN10, digits);
}

function asLog(log) {
  if (!(Math.abs(log) < 1e9)) return number(log);
  const [whole, part] = Math.abs(log).toFixed(3).split(".");
  return `${log <= -0.0005 ? "−" : ""}${GROUPED.format(whole)}.${part}`;
}

function ratioSize(logRatio, digits) {
  const size = Math.abs(logRatio);
  const thousands = Math.log(1000) < size && size < Math.log(1e9);
  return thousands ? GROUPED.format(Number(Math.exp(size).toPrecision(3))) : fromLog(size, digits);
}

function multiplier(logRatio) {
  if (Number.isNaN(logRatio)) return "–";
  if (logRatio === -Infinity) return "×0";
  const size = ratioSize(logRatio, Math.abs(logRatio) > Math.log(1.5) ? 2 : 3);
  return (logRatio < 0 && size !== "1" ? "÷" : "×") + size;
}

function odds(logRatio) {
  if (Number.isNaN(logRatio)) return "0 to 0";
  if (!Number.isFinite(logRatio)) return logRatio > 0 ? "1 to 0" : "0 to 1";
  const size = ratioSize(logRatio, Math.abs(logRatio) < Math.LN2 ? 4 : 3);
  return logRatio >= 0 ? `${size} to 1` : `1 to ${size}`;
}

function percent(share) {
  if (share > 0.999) return ">99.9%";
  return share < 0.001 ? "<0.1%" : `${rounded(100 * share, 1)}%`;
}

/* 100% only if every other class is ruled out. */
function chances(logPosterior) {
  const alone = logPosterior.filter(Number.isFinite).length === 1;
  return logPosterior.map((log) => (log === -Infinity ? "0%" : alone ? "100%" : percent(Math.exp(log))));
}

/* A fraction such as (3 + λ) / (8 + 3λ), at one value of λ. */
function atSmoothing(how, smoothing) {
  if (!smoothing) return how.replace(/\(([^()]+) \+ \d*λ\)/g, "$1");
  return how.replace(/(\d*)λ/g, (_, times) => exact((times || 1) * smoothing));
}

/* The middle goes: long names often differ only at their ends. */
function shortened(text, width) {
  const letters = [...text];
  if (letters.length <= width) return text;
  return `${letters.slice(0, width >> 1).join("")}…${letters.slice(1 - (width >> 1)).join("")}`;
}
