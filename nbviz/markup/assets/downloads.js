// Adds PNG, SVG and CSV to the toolbar of every plotly chart, once it is pointed at or focused.
// `numbersLink(chart)` gives the element that downloads a chart's numbers when it is clicked.
function offerDownloads(numbersLink) {
  function background(element) {
    if (!element) return "white";
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  }

  function savePicture(chart, format) {
    // A clear background would lose a dark page's light labels, and web fonts do not travel.
    const layout = {
      ...chart.layout,
      paper_bgcolor: background(chart),
      font: {
        ...chart.layout.font,
        family: "Arial, Helvetica, sans-serif",
        color: getComputedStyle(chart).color,
      },
    };
    Plotly.downloadImage(
      { data: chart.data, layout },
      {
        format,
        filename: chart._context.toImageButtonOptions.filename,
        width: chart.clientWidth,
        height: chart.clientHeight,
        scale: format === "png" ? 3 : 1,
      },
    );
  }

  function button(text, what, act) {
    const made = document.createElement("button");
    Object.assign(made, { type: "button", textContent: text, title: what, onclick: act });
    made.setAttribute("aria-label", what);
    return made;
  }

  function furnish(event) {
    const chart = event.target.closest?.(".js-plotly-plot");
    const toolbar = chart?.querySelector(".modebar");
    if (!toolbar || toolbar.querySelector(".nb-downloads")) return;
    const group = document.createElement("div");
    group.className = "modebar-group nb-downloads";
    group.append(
      button("PNG", "Download as PNG", () => savePicture(chart, "png")),
      button("SVG", "Download as SVG", () => savePicture(chart, "svg")),
      button("CSV", "Download the numbers as CSV", () => numbersLink(chart)?.click()),
    );
    toolbar.append(group);
  }

  for (const type of ["pointermove", "pointerdown", "focusin"]) {
    document.addEventListener(type, furnish, { capture: true, passive: true });
  }
}
