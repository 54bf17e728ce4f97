// The link stays off the page, where its click would shut an open menu.
const saveFile = (file, name) => Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();

// A chart's layout outside the dashboard: dark ink, in a font that every program has.
function inked(layout) {
  const axis = { title: { font: { size: 14 } } };
  const font = { ...layout.font, family: "Arial, Helvetica, sans-serif", color: "#1f2329" };
  return { ...layout, font, template: { layout: { xaxis: axis, yaxis: axis } } };
}

async function savePicture(chart, format, filename = chart._context.toImageButtonOptions.filename) {
  const layout = { ...inked(chart.layout), paper_bgcolor: "white" };
  const size = { width: chart.clientWidth, height: chart.clientHeight, scale: format === "png" ? 3 : 1 };
  const image = await Plotly.toImage({ data: chart.data, layout }, { format, imageDataOnly: true, ...size });
  const content = format === "png" ? Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0)) : image;
  saveFile(new Blob([content]), `${filename}.${format}`);
}

// Adds PNG and SVG to the toolbar of every plotly chart, once it is pointed at or focused. With
// `numbersLink(chart)`, which gives the element that downloads a chart's numbers, it adds CSV too.
function offerDownloads(numbersLink) {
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
    );
    if (numbersLink) group.append(button("CSV", "Download the numbers as CSV", () => numbersLink(chart)?.click()));
    toolbar.append(group);
  }

  for (const type of ["pointermove", "pointerdown", "focusin"]) {
    document.addEventListener(type, furnish, { capture: true, passive: true });
  }
}
