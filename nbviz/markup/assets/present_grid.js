/* Present's chapter on the grid, from nbviz/markup/present_grid.py. A cell shows once it is met. */

function addLabels(parent, { labels, cells }, side) {
  const longest = Math.max(...labels.map((label) => label.length));
  const rows = side === "left" ? Math.ceil((longest * cells) / 56) : 1; // Long ones take turns.
  parent.style.setProperty("--rows", rows);
  parent.style.setProperty("--letters", longest);
  labels.forEach((label, at) => {
    const { style } = add(parent, "span", "", label);
    style[side] = `${(100 * (at + (labels.length > cells ? 0 : 0.5))) / cells}%`;
    style.setProperty("--row", at % rows);
  });
}

function gridChapter(body, { across, up, prior, classes, heading, caption, slides }, go) {
  const figure = add(body, "div", "nb-board");
  const top = add(figure, "div", "nb-board-top");
  add(top, "span", "", `↑ ${up.name}`);
  add(top, "b", "", heading);
  addLabels(add(figure, "div", "nb-board-up"), up, "bottom");
  const board = add(figure, "div", "nb-board-cells");
  addLabels(add(figure, "div", "nb-board-across"), across, "left");
  add(figure, "span", "nb-board-name", `${across.name} →`);
  const longest = (part) => Math.max(4, ...slides.map(({ tile }) => tile?.[part].length ?? 0));
  const sizes = { across: across.cells, up: up.cells, text: longest("text"), detail: longest("detail") };
  for (const [name, size] of Object.entries(sizes)) figure.style.setProperty(`--${name}`, size);

  const tiles = slides.map(({ cell, tile, title }, at) => {
    if (!cell) return null;
    const made = Object.assign(add(board, "button"), { type: "button", title, tabIndex: -1, onclick: () => go(at) });
    made.style.gridArea = `${up.cells - cell[1]} / ${cell[0] + 1}`;
    made.style.setProperty("--fill", tile.fill ?? "var(--hatching)");
    made.style.setProperty("--outline", tile.outline || "transparent");
    add(made, tile.outline ? "b" : "span", "", tile.text);
    add(made, "small", "", tile.detail);
    return made;
  });
  const aside = add(body, "div", "nb-board-aside");

  return (at) => {
    const { cell, posterior, aside: remark } = slides[at];
    tiles.forEach((tile, position) => {
      if (!cell || position === at) tile?.classList.toggle("nb-met", at > 0);
      tile?.classList.toggle("nb-now", position === at);
    });
    aside.replaceChildren();
    add(aside, cell ? "small" : "p", "", cell ? caption : remark);
    for (const [k, chance] of posterior ?? []) {
      const label = add(aside, "div", "nb-sweep-class");
      const chip = add(label, "span", "nb-chip nb-stage-class");
      add(chip, "i").style.background = classes[k].colour;
      chip.append(classes[k].name);
      add(label, "b", "", chance);
      const working = add(aside, "div", "nb-working");
      [prior, across.fractions[cell[0]], up.fractions[cell[1]]].forEach((hows, place) => {
        if (place) add(working, "span", "", "×");
        addFraction(working, hows[k] ?? "1");
      });
    }
  };
}
