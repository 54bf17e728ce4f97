/* Present's first chapter: from the prior to the verdict, one piece of evidence at a time. */

function stepsChapter(body, { bars, odds, smoothing, slides }) {
  const beliefs = add(body, "div", "nb-stage-beliefs");
  const heads = ["", "", "Chance so far", ""].map((text) => add(beliefs, "small", "", text));
  const rows = bars.map(({ name, colour }) => {
    add(beliefs, "span", "nb-stage-class", name);
    const working = add(beliefs, "div", "nb-working");
    const track = add(beliefs, "div", "nb-stage-track");
    const fill = add(track, "i");
    fill.style.background = colour;
    return { working, fill, before: add(track, "u"), chance: add(beliefs, "b", "nb-stage-chance") };
  });
  const trail = add(body, "div", "nb-stage-trail");
  add(trail, "small", "", odds);
  const pieces = slides.map(({ title, effect }, at) => {
    const line = add(trail, "div");
    add(line, "span", "", at === 0 ? "Prior" : at === slides.length - 1 ? "Posterior" : title);
    add(line, "b", "", effect);
    return line;
  });

  return (at) => {
    const slide = slides[at];
    const smoothed = slide.working.some(({ how }) => how.includes("λ"));
    write(heads[1], slide.caption + (smoothed ? `, at λ = ${exact(smoothing)}` : ""));
    rows.forEach(({ working, fill, before, chance }, bar) => {
      writeWorking(working, slide.working[bar], smoothing);
      fill.style.width = `${100 * slide.shares[bar]}%`;
      before.style.left = `${100 * slides[Math.max(at - 1, 0)].shares[bar]}%`;
      before.hidden = at === 0 || at === slides.length - 1;
      write(chance, slide.chances[bar]);
    });
    pieces.forEach((line, piece) => {
      line.className = piece === at ? "nb-now" : piece > at ? "nb-later" : "";
    });
  };
}
