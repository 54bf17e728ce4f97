// Each live part of the report is an empty element, with its data beside it.
const placeOf = (holder) => holder.firstElementChild;
const dataOf = (holder) => JSON.parse(holder.querySelector(":scope > script").textContent);

// The largest type at which the first page fits on paper. Letter is the shorter sheet: less the
// margins and at the zoom of report.css, it holds 1,284 pixels.
function fitToPaper(frame) {
  const sheet = frame.firstElementChild;
  frame.style.width = "920px";
  let size = 17.25;
  do sheet.style.fontSize = `${(size -= 0.25)}px`;
  while (sheet.offsetHeight > 1255 && size > 8);
  frame.style.width = sheet.style.fontSize = "";
  frame.style.setProperty("--printed-size", `${size}px`);
}
fitToPaper(document.querySelector(".nb-sheet-frame"));

const charts = [...document.querySelectorAll(".nb-chart")];
for (const holder of charts) {
  const { data, layout, config } = dataOf(holder);
  layout.modebar = { bgcolor: "rgba(0, 0, 0, 0)", color: "#8a8f98", activecolor: "#8a8f98" };
  placeOf(holder).style.height = `${layout.height}px`;
  Plotly.newPlot(placeOf(holder), data, inked(layout), { ...config, responsive: true });
}
offerDownloads((chart) => chart.parentElement.querySelector(":scope > a"));

const panel = document.querySelector("#panel");
if (panel) mountPanel(placeOf(panel), dataOf(panel));
