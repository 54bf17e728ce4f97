/* What is wrong with the text in the window: words that overlap, are cut off, or break in two.
   What a box lets one scroll to, up or down, is not cut. Text on a canvas cannot be seen from here. */
() => {
  const faults = new Set();
  const words = [];
  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true, contentVisibilityAuto: true });
  const inWindow = (box) => box.width > 0 && box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;

  /* "hidden", "cut" or "whole". A line's box is taller than its letters, so only its middle counts. */
  function clipping(element, box) {
    let state = box.right > innerWidth + 1 ? "cut" : "whole";
    for (let parent = element; parent !== document.body; parent = parent.parentElement) {
      const { overflowX, overflowY, display } = getComputedStyle(parent);
      if ((overflowX === "visible" && overflowY === "visible") || ["contents", "inline"].includes(display) && parent.tagName !== "svg") continue;
      const frame = parent.getBoundingClientRect();
      if (frame.width <= 1 || frame.height <= 1) return "hidden"; // It is there for a screen reader.
      if (box.top < frame.top - 1 || box.bottom > frame.bottom + 1) {
        if (["auto", "scroll"].includes(overflowY)) return "hidden";
        state = "cut";
      }
      if (box.left < frame.left - 1 || box.right > frame.right + 1) state = "cut";
    }
    return state;
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.data.trim() || !shown(node.parentElement)) continue;
    for (const { 0: word, index } of node.data.matchAll(/[\p{sc=Latin}\d_]+|\S/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const pieces = [...range.getClientRects()].filter(inWindow);
      const boxes = pieces.map(({ left, right, top, bottom, height }) => ({ left, right, top: top + height / 4, bottom: bottom - height / 4 }));
      const states = boxes.map((box) => clipping(node.parentElement, box));
      if (!boxes.length || states.includes("hidden")) continue;
      const text = node.data.trim().slice(0, 60);
      if (states.includes("cut")) faults.add(`cut: ${text}`);
      if (boxes.at(-1).top > boxes[0].bottom) faults.add(`broken: ${word}`);
      words.push({ ...boxes[0], node, text });
    }
  }
  words.forEach((one, at) => {
    for (const other of words.slice(at + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (one.node !== other.node && across > 1.5 && down > 1) faults.add(`overlap: ${one.text} / ${other.text}`);
    }
  });
  for (const box of document.querySelectorAll("input:not([type]), input[type=text]")) {
    if (shown(box) && inWindow(box.getBoundingClientRect()) && box.scrollWidth > box.clientWidth + 1) faults.add(`cut: ${box.value}`);
  }
  if (!words.length) faults.add("no text");
  return [...faults];
}
