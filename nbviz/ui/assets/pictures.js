/* The Download menu: PNG, SVG and CSV for each figure of a view. It follows downloads.js.

   A figure in HTML is traced into plain shapes and text, since few programs but browsers can show
   HTML within an SVG. */

const [SHEET_WIDTH, MARGIN] = [900, 12];
const [PRINT_SCALE, LONGEST_SIDE] = [3, 16000]; // A canvas can be no longer.
const ASCENT = 0.81; // Of Arial's line.
const COLOUR = /(?:rgba?|color)\([^)]*\)/;
const SIDES = ["top", "right", "bottom", "left"];
const COPIED = ["position", "display", "width", "height", "color", "opacity", "background-color", "translate", "font-size", ...SIDES, ...SIDES.map((side) => `border-${side}`)];

function paint(colour) {
  const parts = colour.match(/[\d.]+(e-\d+)?/g).map(Number);
  const channels = parts.slice(0, 3).map((part) => Math.round(colour.startsWith("color(") ? 255 * part : part));
  return { colour: `rgb(${channels.join()})`, opacity: parts[3] ?? 1 };
}

/* What a stylesheet adds before or after an element has no box that a script could measure. */
function spellOut(element) {
  const added = ["before", "after"].flatMap((where) => {
    const style = getComputedStyle(element, `::${where}`);
    if (!style.content.startsWith('"')) return [];
    const span = Object.assign(document.createElement("span"), { textContent: style.content.slice(1, -1) });
    for (const name of COPIED) span.style.setProperty(name, style.getPropertyValue(name));
    return [() => element[where === "before" ? "prepend" : "append"](span)];
  });
  return added.length ? [...added, () => element.classList.add("nb-spelt-out")] : [];
}

/* A text's lines, each with its box. */
function linesOf(node) {
  const [range, lines] = [new Range(), []];
  for (const { index, 0: letter } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = [...range.getClientRects()].at(-1);
    if (!box) continue;
    const line = lines.at(-1);
    if (!line || box.top > line.box.top + line.box.height / 2) lines.push({ box, start: index, end: index + letter.length });
    else Object.assign(line, { end: index + letter.length, box: box.left < line.box.left ? box : line.box });
  }
  return lines.map(({ box, start, end }) => ({ box, text: node.data.slice(start, end) }));
}

function traced(root) {
  const frame = root.getBoundingClientRect();
  const [width, height] = [root.scrollWidth, root.scrollHeight].map((size) => size + 2 * MARGIN);
  const make = (parent, tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
    return parent?.appendChild(made) ?? made;
  };
  const svg = make(null, "svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Arial, Helvetica, sans-serif" });
  make(svg, "rect", { width, height, fill: "white" });
  const sheet = make(svg, "g", { transform: `translate(${MARGIN - frame.left} ${MARGIN - frame.top})` });

  function ink(role, colour, fading) {
    const given = paint(colour);
    return given.opacity ? { [role]: given.colour, opacity: given.opacity * fading } : null;
  }

  function fill(x, y, width, height, colour, fading, rx = 0) {
    const filled = width > 0 && height > 0 && ink("fill", colour, fading);
    if (filled) make(sheet, "rect", { x, y, width, height, rx, ...filled });
  }

  /* Our gradients are bands of plain colour from side to side, or one upright line. */
  function bands(box, style, fading) {
    if (!style.backgroundImage.startsWith("linear-gradient")) return;
    const stops = [...style.backgroundImage.matchAll(new RegExp(`(${COLOUR.source})( [\\d.e-]+%)?`, "g"))];
    if (/^[\d.]+px/.test(style.backgroundSize)) {
      const size = parseFloat(style.backgroundSize);
      return fill(box.left + ((box.width - size) * parseFloat(style.backgroundPositionX)) / 100, box.top, size, box.height, stops[0][1], fading);
    }
    let done = 0;
    for (const [, colour, share] of stops) {
      const reach = Math.max(done, (box.width * parseFloat(share ?? 0)) / 100);
      fill(style.backgroundImage.includes("to left") ? box.right - reach : box.left + done, box.top, reach - done, box.height, colour, fading);
      done = reach;
    }
  }

  function borders({ left, top, right, bottom }, style, fading) {
    for (const side of SIDES) {
      const [size, line, colour] = ["width", "style", "color"].map((part) => style.getPropertyValue(`border-${side}-${part}`));
      const half = parseFloat(size) / 2;
      const stroked = half && ink("stroke", colour, fading);
      const [x1, y1, x2, y2] = {
        top: [left, top + half, right, top + half], bottom: [left, bottom - half, right, bottom - half],
        left: [left + half, top, left + half, bottom], right: [right - half, top, right - half, bottom],
      }[side];
      const dashes = { dashed: "6 4", dotted: "1 3" }[line] ?? "none";
      if (stroked) make(sheet, "line", { x1, y1, x2, y2, "stroke-width": 2 * half, "stroke-dasharray": dashes, ...stroked });
    }
  }

  function letter(text, x, y, style, fading) {
    const font = { "font-size": parseFloat(style.fontSize), "font-weight": style.fontWeight >= 600 ? "bold" : "normal", "font-style": style.fontStyle };
    make(sheet, "text", { x, y, ...font, ...ink("fill", style.color, fading) }).textContent = text;
  }

  function trace(element, faded) {
    const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
    if (style.display === "none" || style.visibility === "hidden") return;
    const fading = faded * style.opacity;
    if (element instanceof SVGPolylineElement) {
      const { top, bottom } = element.ownerSVGElement.getBoundingClientRect();
      const points = [...element.points].map((point) => point.matrixTransform(element.getScreenCTM())).filter(({ y }) => y >= top && y <= bottom);
      const line = { fill: "none", "stroke-width": style.strokeWidth, "stroke-dasharray": style.strokeDasharray, ...ink("stroke", style.stroke, fading) };
      return make(sheet, "polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" "), ...line });
    }
    const radius = parseFloat(style.borderTopLeftRadius) * (style.borderTopLeftRadius.endsWith("%") ? box.width / 100 : 1);
    fill(box.left, box.top, box.width, box.height, style.backgroundColor, fading, radius);
    bands(box, style, fading);
    borders(box, style, fading);
    if (element.matches("input")) letter(element.value, box.left + parseFloat(style.paddingLeft), box.top + box.height / 2 + 0.35 * parseFloat(style.fontSize), style, fading);
    for (const child of element.childNodes) {
      if (child instanceof Element) trace(child, fading);
      else if (child instanceof Text) for (const line of linesOf(child)) letter(line.text, line.box.left, line.box.top + ASCENT * line.box.height, style, fading);
    }
  }
  trace(root, 1);
  return { width, height, file: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }) };
}

/* The copy stands beside the figure, so that the same styles hold. It is gone before any repaint. */
function pictureOf({ html, selector }) {
  const original = document.querySelector(html ? '[data-testid="stMainBlockContainer"]' : selector);
  const copy = html ? Object.assign(document.createElement("div"), { innerHTML: html }) : original.cloneNode(true);
  copy.classList.add("nb-on-paper");
  copy.style.width = `${html ? SHEET_WIDTH : original.offsetWidth}px`;
  original.after(copy);
  try {
    for (const change of [...copy.querySelectorAll("*")].flatMap(spellOut)) change();
    return traced(copy);
  } finally {
    copy.remove();
  }
}

async function asPng({ width, height, file }) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode();
  const scale = Math.min(PRINT_SCALE, LONGEST_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(scale * width, scale * height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

async function save(figure, format) {
  if (figure.isChart && format !== "csv") return savePicture(document.querySelector(figure.selector), format, figure.file);
  let file = new Blob([figure.csv], { type: "text/csv" });
  if (format === "svg") file = pictureOf(figure).file;
  if (format === "png") file = await asPng(pictureOf(figure));
  saveFile(file, `${figure.file}.${format}`);
}

export default function ({ parentElement, data }) {
  const menu = parentElement.querySelector(".nb-figures");
  menu.replaceChildren();
  for (const figure of data.figures) {
    menu.append(Object.assign(document.createElement("span"), { textContent: figure.title }));
    for (const format of ["png", "svg", "csv"]) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: format.toUpperCase(), onclick: () => save(figure, format) });
      menu.appendChild(button).setAttribute("aria-label", `${figure.title} as ${button.textContent}`);
    }
  }
}
