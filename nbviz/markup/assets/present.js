/* Present: a stage with chapters, from the data of nbviz/markup/present.py. Names are only ever text.

   A chapter fills its body once, and returns the function that shows its slide at a position.
   The stage sits in `host`. The function that is returned makes it fill the window. */

function panelChapter(body, { panel }) {
  mountPanel(body, panel);
  return () => {};
}

function mountPresent(host, { row, steps, sweep, panel, grid }) {
  const wasOpen = host.querySelector("dialog")?.open;
  host.replaceChildren();
  const frame = add(host, "div", "nb-stage-frame");
  const dialog = add(host, "dialog", "nb-present");
  dialog.setAttribute("aria-label", "Presentation");
  const stage = add(frame, "div", "nb-stage");
  stage.tabIndex = 0;

  add(stage, "div", "nb-stage-row", row);
  const words = add(stage, "div", "nb-stage-words");
  words.setAttribute("aria-live", "polite");
  const [title, sentence] = ["title", "sentence"].map((part) => add(words, "div", `nb-stage-${part}`));
  const footer = add(stage, "div", "nb-stage-footer");
  const [back, place, next] = [add(footer, "button", "", "← Back"), add(footer, "span"), add(footer, "button", "", "Next →")];
  const contents = add(footer, "div", "nb-stage-contents");
  const mode = add(footer, "button", "nb-stage-mode", "Present");
  const chapters = [
    { name: "Step by step", kind: "steps", data: steps, mount: stepsChapter },
    { name: "Against λ", kind: "sweep", data: sweep, mount: sweepChapter },
    { name: "What if?", kind: "panel", data: panel && { panel, slides: [{ title: "", sentence: "" }] }, mount: panelChapter },
    { name: "Cell by cell", kind: "grid", data: grid, mount: gridChapter },
  ].filter(({ data }) => data);
  for (const entry of chapters) {
    entry.tour = entry.data.tour ?? entry.data.slides.map((_, at) => at); // Where the arrow keys stop.
    entry.button = Object.assign(add(contents, "button", "", entry.name), { onclick: () => turnTo(entry, 0) });
  }

  let [chapter, at] = [null, 0];
  function show(wanted, position) {
    chapter = wanted;
    at = Math.min(position, wanted.data.slides.length - 1);
    host.place = [chapter.kind, at];
    stage.dataset.chapter = chapter.kind;
    if (!chapter.body) {
      chapter.body = stage.insertBefore(add(stage, "div", `nb-stage-body nb-stage-${chapter.kind}`), footer);
      chapter.draw = chapter.mount(chapter.body, chapter.data, (picked) => show(wanted, picked));
    }
    for (const entry of chapters) {
      if (entry.body) entry.body.hidden = entry !== chapter;
      entry.button.setAttribute("aria-current", entry === chapter);
    }
    const slide = chapter.data.slides[at];
    write(title, slide.title);
    title.style.setProperty("--letters", Math.max(slide.title.length, 1));
    write(sentence, slide.sentence);
    write(place, `${chapter.tour.filter((stop) => stop <= at).length} of ${chapter.tour.length}`);
    chapter.draw(at);
  }

  function turnTo(wanted, position) {
    show(wanted, position);
    stage.focus({ preventScroll: true });
  }

  /* Home and End keep to the chapter. A single step goes on into the next. */
  function move(step) {
    const ahead = (tour) => (step > 0 ? tour : [...tour].reverse());
    if (!Number.isFinite(step)) return turnTo(chapter, ahead(chapter.tour).at(-1));
    const stop = ahead(chapter.tour).find((position) => (position - at) * step > 0);
    const beyond = chapters[chapters.indexOf(chapter) + step];
    if (stop === undefined && beyond) turnTo(beyond, ahead(beyond.tour)[0]);
    else turnTo(chapter, stop ?? at);
  }

  function present() {
    dialog.append(stage);
    dialog.showModal();
    mode.textContent = "Esc to leave";
    turnTo(chapter, at);
  }

  dialog.onclose = () => {
    frame.append(stage);
    mode.textContent = "Present";
    stage.focus({ preventScroll: true });
  };
  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  mode.onclick = () => (dialog.open ? dialog.close() : present());
  listenForKeys(host, stage, move);
  // A new λ or row brings new slides, and the lecture goes on from where it was.
  const resumed = chapters.find(({ kind }) => kind === host.place?.[0]);
  show(resumed ?? chapters[0], resumed ? host.place[1] : 0);
  if (wasOpen) present();
  return present;
}
