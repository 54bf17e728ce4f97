/* Arithmetic as on a blackboard, from the `Working` of nbviz/analysis/explain/working.py. */

const QUOTIENT = /^(\[|rate |)(\([^()]+\)|[\d.]+) \/ (\([^()]+\)|[\d.]+)(.*)$/;
const LONGEST_FILLED_IN = 30; // Letters. A longer fraction has no room to be written twice.

/* The first quotient is stacked, and λ stands out. */
function addFraction(parent, how) {
  const addText = (place, text) => text.split(/(λ)/).forEach((part) => (part === "λ" ? add(place, "var", "", part) : place.append(part)));
  const whole = add(parent, "span", "nb-working-part");
  const [, before, top, bottom, after] = QUOTIENT.exec(how) ?? [];
  if (!top) return addText(add(whole, "span"), how);
  whole.append(before);
  const stack = add(whole, "span", "nb-fraction");
  stack.setAttribute("role", "math");
  stack.setAttribute("aria-label", `${top} / ${bottom}`);
  for (const part of [top, bottom]) addText(add(stack, "span"), part.replace(/^\((.*)\)$/, "$1"));
  whole.append(after);
}

/* (3 + λ) / (8 + 3λ) = (3 + 1) / (8 + 3) = 0.364 */
function writeWorking(place, working, smoothing) {
  place.replaceChildren();
  if (!working) return;
  const { how, value, counted } = working;
  const forms = how ? [how] : [];
  const plain = how.startsWith("(") && how.length <= LONGEST_FILLED_IN;
  if (plain && how.includes("λ")) forms.push(atSmoothing(how, smoothing));
  for (const form of forms) {
    addFraction(place, form);
    add(place, "span", "", /^[\d([]/.test(how) && how.includes(" / ") ? "=" : "→");
  }
  add(place, "b", "", value);
  if (counted) add(place, "small", "", counted);
}
