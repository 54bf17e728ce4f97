// The panel in a notebook's frame, which takes the notebook's colours and grows to fit.
const place = document.querySelector("div");
mountPanel(place, JSON.parse(place.nextElementSibling.textContent));

function fitFrame() {
  const { color } = parent.getComputedStyle(frameElement);
  const dark = color.match(/\d+/)[0] > 127;
  Object.assign(document.documentElement.style, { color, colorScheme: dark ? "dark" : "light" });
  frameElement.style.height = `${Math.ceil(document.body.getBoundingClientRect().height)}px`;
}

if (frameElement) new ResizeObserver(fitFrame).observe(document.body);
