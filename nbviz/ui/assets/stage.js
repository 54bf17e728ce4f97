/* The frame in which the Talk view plays the page of report/talk.py. It has no origin, so a slide
   from someone else's project cannot reach the dashboard.

   It is mounted twice. Once gives the page, which never changes and so is sent only once.
   The other gives the slides, and the one to show: `asked` changes when Python chooses another. */

const KEYS = ["ArrowRight", "ArrowLeft", "PageDown", "PageUp", "f"];
// A control keeps its keys if it is typed in or open, or if it was reached by keyboard.
const TYPED_IN = "textarea, input:not([type=radio], [type=checkbox], [type=range]), [role=dialog] *";
const STEERED = "input, [role=slider], [role=radio], [role=option], [role=menuitem]";
const REPORT_PAUSE = 200; // Milliseconds.

function start() {
  const stage = {};
  stage.post = (message) => stage.frame?.isLoaded && stage.frame.contentWindow?.postMessage(message, "*");
  addEventListener("message", ({ source, data }) => {
    if (!source || source !== stage.frame?.contentWindow) return;
    clearTimeout(stage.timer);
    stage.timer = setTimeout(() => stage.frame.isConnected && stage.report(data.at), REPORT_PAUSE);
  });
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    tabbed ||= key === "Tab";
    const busy = target.matches(TYPED_IN) || (tabbed && target.matches(STEERED));
    if (!stage.frame?.isConnected || !KEYS.includes(key) || altKey || ctrlKey || metaKey || busy) return;
    event.preventDefault();
    event.stopPropagation();
    stage.frame.focus();
    stage.post({ key });
  }, true);
  return stage;
}

export default function ({ parentElement, data, setTriggerValue }) {
  const stage = (window.nbvizStage ??= start());
  const host = parentElement.querySelector(".nb-stage");
  if (data.page) {
    if (host.firstChild) return;
    const frame = Object.assign(document.createElement("iframe"), { title: "The talk", allow: "fullscreen *", srcdoc: data.page });
    frame.sandbox = "allow-scripts allow-downloads";
    frame.onload = () => {
      frame.isLoaded = true;
      if (stage.talk) stage.post(stage.talk);
    };
    stage.frame = host.appendChild(frame);
    return;
  }
  const before = host.talk;
  const changed = before?.slides.join() !== data.slides.join();
  stage.talk = host.talk = data;
  stage.report = (at) => setTriggerValue("moved", { at, asked: data.asked });
  if (changed || before.asked !== data.asked) stage.post({ slides: changed ? data.slides : null, at: before?.asked === data.asked ? null : data.at });
}
