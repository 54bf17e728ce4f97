/* Plays the slides of report/talk.py. It follows downloads.js, the panel's script and COMPONENTS.

   In the dashboard's frame it is sent {slides, at} or {key}, and tells its parent each new {at}. */

// A presenter's clicker sends Page Down and Page Up.
const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const [WIDTH, HEIGHT] = [1280, 720];
const [LEAST_ZOOM, MOST_ZOOM, MOST_ZOOM_OF_A_FIGURE, MOST_ZOOM_BESIDE] = [0.65, 1.6, 1.25, 1.1];
const [page, deck] = [document.documentElement, document.querySelector("main")];
const [back, place, next, play] = document.querySelector("nav").children;
let at = 0;

const dataOf = (figure) => JSON.parse(figure.querySelector(":scope > script").textContent);

/* A chart only claims its height here. It is drawn once the slide is laid out. */
function mount(figure) {
  const [kind, host, data] = [figure.dataset.drawn, figure.firstElementChild, dataOf(figure)];
  if (kind === "chart") return figure.style.setProperty("--least", `${0.8 * (data.layout.height ?? 400)}px`);
  if (kind === "panel") return mountPanel(host, data);
  host.className = `nb-${kind} nb-kept`;
  host.inert = true;
  COMPONENTS[kind]({ parentElement: figure, data, setTriggerValue() {} });
}

function plot(figure) {
  const { data, layout, config } = dataOf(figure);
  Object.assign(layout, { width: figure.offsetWidth, height: figure.offsetHeight });
  Plotly.newPlot(figure.firstElementChild, data, inked(layout), config);
}

/* A figure from someone else's file may lack what its script needs. */
function attempt(draw, figure) {
  try {
    draw(figure);
  } catch {
    figure.replaceChildren();
    add(figure, "p", "nb-problem", "This figure cannot be drawn: its data is damaged.");
    delete figure.dataset.drawn;
  }
}

function fit(slide) {
  const body = slide.querySelector(".body");
  const words = [...slide.querySelectorAll(":scope > :is(header, .note)")];
  const tooMany = () => words.reduce((sum, part) => sum + part.offsetHeight, 0) > (body ? 0.3 : 0.82) * HEIGHT;
  for (let size = body ? 32 : 52; size >= 20 && tooMany(); size -= 2) slide.style.setProperty("--title", `${size}px`);
  if (!body) return;
  const wide = [body, ...body.querySelectorAll(".column, .nb-table, .nb-panel-lines")];
  const most = !body.querySelector("figure") ? MOST_ZOOM : body.querySelector(".column + .column .nb-chart") ? MOST_ZOOM_BESIDE : MOST_ZOOM_OF_A_FIGURE;
  function fitsDownTo(row) {
    for (let zoom = most; zoom >= LEAST_ZOOM; zoom *= 0.95) {
      body.style.setProperty("--zoom", zoom);
      if (row.offsetTop + row.offsetHeight <= body.clientHeight + 1 && wide.every((part) => part.scrollWidth <= part.clientWidth + 1)) return true;
    }
    return false;
  }
  // If all of it would be too small to read, the first figure is fitted and the rest is scrolled to.
  if (!fitsDownTo(body.lastElementChild)) fitsDownTo(body.querySelector(".row:has(figure, .sheet)") ?? body.firstElementChild);
  slide.classList.toggle("long", body.scrollHeight > body.clientHeight + 1);
}

function prepare(slide) {
  if (!slide || slide.isReady) return;
  slide.isReady = true;
  for (const figure of slide.querySelectorAll("[data-drawn]")) attempt(mount, figure);
  fit(slide);
  for (const figure of slide.querySelectorAll('[data-drawn="chart"]')) attempt(plot, figure);
}

/* The slides that are still to come are made ready one by one, between key presses. */
function prepareAhead() {
  clearTimeout(prepareAhead.timer);
  const slides = [...deck.children];
  const waiting = [...slides.slice(at, at + 2), ...(parent === window ? slides : [])].find((slide) => !slide.isReady);
  if (waiting) prepareAhead.timer = setTimeout(() => (prepare(waiting), prepareAhead()), 150);
}

function show(wanted) {
  const slides = [...deck.children];
  at = Math.max(Math.min(wanted, slides.length - 1), 0);
  prepare(slides[at]);
  slides.forEach((slide, position) => slide.classList.toggle("shown", position === at));
  write(place, `${at + 1} of ${slides.length}`);
  [back.disabled, next.disabled] = [at === 0, at === slides.length - 1];
  prepareAhead();
}

/* The dashboard's page is left in peace while the talk fills the screen. */
function tell() {
  if (parent !== window && !document.fullscreenElement) parent.postMessage({ at }, "*");
}

function move(step) {
  document.activeElement.blur();
  show(at + step);
  tell();
}

/* Keys work wherever the last click was, unless a box is typed in or a control was tabbed to. */
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);
addEventListener("keydown", (event) => {
  const { key, target } = event;
  tabbed ||= key === "Tab";
  const steered = key === " " ? "input, button, summary" : "input";
  const busy = target.matches("textarea, input:not([type])") || (tabbed && target.matches(steered));
  if (event.altKey || event.metaKey || event.ctrlKey || (busy && !key.startsWith("Page"))) return;
  if (key.toLowerCase() === "f") play.click();
  if (!Object.hasOwn(MOVES, key)) return;
  event.preventDefault();
  move(MOVES[key]);
});

/* A slide whose HTML is the same as before stays as it is, with any value that was moved. */
function replaceSlides(all) {
  const old = [...deck.children];
  const slides = all.map((html) => {
    const same = old.findIndex((slide) => slide.html === html);
    if (same >= 0) return old.splice(same, 1)[0];
    const holder = Object.assign(document.createElement("div"), { innerHTML: html });
    return Object.assign(holder.firstElementChild, { html });
  });
  deck.replaceChildren(...slides);
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || parent === window) return;
  if (data.slides) replaceSlides(data.slides);
  if (data.key === "f") play.click();
  else if (data.key) move(MOVES[data.key]);
  else show(data.at ?? at);
});

const scale = () => page.style.setProperty("--scale", Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
addEventListener("resize", scale);
addEventListener("beforeprint", () => [...deck.children].forEach(prepare));
document.addEventListener("fullscreenchange", () => {
  write(play, document.fullscreenElement ? "Esc to leave" : "Play");
  tell();
});
back.onclick = () => move(-1);
next.onclick = () => move(1);
play.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen());
page.classList.add("playing");
offerDownloads();
scale();
if (deck.children.length) show(0);
