// Each live part of the report is an empty element, with its data beside it.
const placeOf = (holder) => holder.firstElementChild;
const dataOf = (holder) => JSON.parse(holder.querySelector(":scope > script").textContent);

const charts = [...document.querySelectorAll(".nb-chart")];
for (const holder of charts) {
  const { data, layout, config } = dataOf(holder);
  const { fontFamily } = getComputedStyle(holder);
  layout.font = { ...layout.font, family: fontFamily, color: "#1f2329" };
  layout.modebar = { bgcolor: "rgba(0, 0, 0, 0)", color: "#8a8f98", activecolor: "#8a8f98" };
  placeOf(holder).style.height = `${layout.height}px`;
  Plotly.newPlot(placeOf(holder), data, layout, { ...config, responsive: true });
}
offerDownloads((chart) => chart.parentElement.querySelector(":scope > a"));

const panel = document.querySelector("#panel");
if (panel) mountPanel(placeOf(panel), dataOf(panel));

const slides = document.querySelector("#slides");
if (slides) {
  const lecture = { ...dataOf(slides), panel: panel && dataOf(panel) };
  document.querySelector("#present").onclick = mountPresent(placeOf(slides), lecture);
}
