/* The top of the panel: the verdict, its reason, and a card for each class. */

const MAX_CARDS = 5;

/* A class's whole name if it fits, or else a short one that no other class shares. */
const called = ({ classes, short }, k, width) => (classes[k].length > width ? short[k] : classes[k]);

/* What counted most for the first class, and what against it, as in analysis/explain/odds.py. */
function reasonFor(payload, sums, contrast) {
  if (sums.verdict.impossible) return "Every class is ruled out by a probability of zero, so only the prior is left.";
  const heard = sums.terms.filter((term) => term.heard);
  if (!heard.length && !sums.rest.some(Boolean)) return "Nothing in this row is evidence, so this is the prior.";
  const [first, second] = contrast.map((k) => called(payload, k, 40));
  function strongest(sign) {
    const size = (term) => sign * between(term.logs, contrast) || 0;
    const best = heard.reduce((one, other) => (size(other) > size(one) ? other : one), heard[0]);
    if (!best || size(best) <= 0.005) return "";
    const effect = size(best) < Infinity ? multiplier(sign * size(best)) : `rules out ${sign > 0 ? second : first}`;
    return `${shortened(best.label, 60)} (${effect})`;
  }
  const [pro, contra] = [strongest(1), strongest(-1)];
  const against = contra ? `for '${second}' it is ${contra}` : `none ${payload.rest.label ? "listed " : ""}points to '${second}'`;
  if (pro) return `The strongest clue for '${first}' is ${pro}, and ${against}.`;
  let lead = between(sums.prior, contrast) > 0 ? "Only the prior favours" : "Nothing favours";
  if (between(sums.rest, contrast) > 0.005) lead = `Together, the ${payload.rest.label} favour`;
  return `${lead} '${first}' over '${second}'.${contra ? ` The strongest clue for '${second}' is ${contra}.` : ""}`;
}

function ruleFor(payload, { posterior, decision, order: [likeliest] }, texts) {
  if (posterior[likeliest] === posterior[decision]) return "";
  const [likely, decided] = [likeliest, decision].map((k) => payload.classes[k]);
  const { threshold, classes } = payload;
  const rule = threshold ? `${classes[threshold.at]} is predicted ${threshold.at === likeliest ? "only " : ""}at ${threshold.text} or more` : `deciding on ${decided} is expected to cost least`;
  return `${likely} is more probable (${texts[likeliest]}), but ${rule}. `;
}

function addChip(parent) {
  const chip = add(parent, "span", "nb-chip");
  const [dot, name] = [add(chip, "i"), add(chip, "span")];
  return (payload, k, width = Infinity) => {
    dot.style.background = payload.colours[k];
    write(name, called(payload, k, width));
  };
}

function mountVerdict(parent, { classes }) {
  const answer = add(parent, "div", "nb-answer");
  const headline = add(add(answer, "div"), "h2");
  headline.parentElement.setAttribute("role", "status");
  const [subject, chip, chance, reason] = [add(headline, "span"), addChip(headline), add(headline, "span"), add(answer, "p")];
  const deck = add(parent, "div", "nb-posteriors");
  const cards = classes.slice(0, MAX_CARDS).map(() => {
    const card = add(deck, "div");
    const [name, was, now, bars] = ["span", "small", "b", "p"].map((tag) => add(card, tag));
    return { card, name, was, now, bars: [add(bars, "i"), add(bars, "i")] };
  });

  return (payload, sums, contrast) => {
    const edited = payload.controls.some(({ at, start }) => at !== start) || payload.texts.some((text) => text.edited);
    const both = [revived(payload.before[payload.smoothing]), sums.verdict.logs];
    const texts = both.map(chances);
    write(subject, payload.target && `${shortened(payload.target, 40)}: `);
    chip(payload, sums.decision, 60);
    write(chance, `, ${texts[1][sums.decision]}`);
    write(reason, ruleFor(payload, sums, texts[1]) + reasonFor(payload, sums, contrast));
    deck.dataset.posterior = JSON.stringify(sums.posterior);

    // Many classes share a remainder.
    const many = classes.length > MAX_CARDS;
    const best = (k) => Math.max(both[edited ? 0 : 1][k], both[1][k]);
    const order = many ? [...payload.shown].sort((a, b) => best(b) - best(a) || 0) : payload.shown;
    cards.forEach(({ card, name, was, now, bars }, place) => {
      const group = many && place === MAX_CARDS - 1 ? order.slice(place) : [order[place]];
      const [k, alone] = [group[0], group.length === 1];
      const shares = both.map((logs) => Math.exp(logSum(group.map((member) => logs[member]))));
      const [earlier, later] = shares.map((share, side) => (alone ? texts[side][k] : percent(share)));
      card.style.setProperty("--colour", alone ? payload.colours[k] : "#8a8f98");
      write(name, alone ? called(payload, k, 44) : `${group.length} others`);
      name.title = alone ? classes[k] : "";
      write(was, edited ? `was ${earlier} →` : "");
      write(now, later);
      now.title = shares[1];
      bars.forEach((bar, side) => (bar.style.width = `${edited || side ? 100 * shares[side] : 0}%`));
    });
  };
}
