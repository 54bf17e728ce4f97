/* The live panel of Explain, the report and the talk.

   const panel = mountPanel(root, payload, onMove);

   root     an element to fill. It inherits its font and its text colour.
   payload  from nbviz.markup.panel.
   onMove   optional. Called with {what, value, column, word, sitting} when a move is finished. Without it,
            a typed number goes to the nearest stop, since nobody can work out its terms.

   panel.update(payload) shows a new payload, and panel.showSmoothing("0.5") another λ. Every class's exact posterior is in the
   `data-posterior` of `.nb-posteriors`. */

function mountPanel(root, first, onMove = null) {
  let [payload, view, contrast] = [null, null, null];
  let dragging = false;
  let deferred = null; // A payload that came during a drag.

  function report(move) {
    deferred = null; // It is from before this move.
    onMove?.(move);
  }

  const act = {
    online: Boolean(onMove),
    payload: () => payload,
    redraw: () => draw(),
    move(index, at) {
      payload.controls[index].at = at;
      payload.moved = true;
      delete payload.refused[payload.controls[index].column];
      draw();
    },
    smooth(at) {
      payload.smoothing = at;
      draw();
    },
    settle(index) {
      if (index === "λ") return report({ what: "smoothing", value: payload.smoothings[payload.smoothing] });
      const { column, word, values, at } = payload.controls[index];
      report({ what: "value", column, word, value: at === null ? null : values[at] });
    },
    set(index, at) {
      act.move(index, at);
      act.settle(index);
    },
    type(index, text) {
      const { column, labels, values, numeric } = payload.controls[index];
      if (!text || labels.includes(text)) return act.set(index, text ? labels.indexOf(text) : null);
      if (onMove) return report({ what: "value", column, word: "", value: text });
      const clock = /^(\d+):(\d\d)(?::(\d\d))?$/.exec(text);
      const wanted = clock ? (clock[1] * 3600 + clock[2] * 60 + Number(clock[3] ?? 0)) / 86400 : Number(text.replace("−", "-").replace(/(?<=^-?[1-9][\d,]*),(?=\d{3}(?!\d))/g, ""));
      const gaps = values.map((value) => (numeric ? Math.abs(value - wanted) : NaN));
      const nearest = gaps.indexOf(Math.min(...gaps));
      if (nearest >= 0) act.move(index, nearest);
      const used = labels[payload.controls[index].at] ?? "unknown";
      if (gaps[nearest] !== 0) payload.refused[column] = { why: `Only the slider's values work here, so it is ${used}.` };
      draw();
    },
    rewrite: (column, text, sitting) => report({ what: "value", column, word: "", value: text, sitting }),
    inLogs(logs) {
      payload.logs = logs;
      draw();
      report({ what: "logs", value: logs });
    },
  };

  /* It takes the place of the verdict's reason, so that nothing below it moves. */
  function mountVeto(parent) {
    const note = add(parent, "div", "nb-panel-note");
    const message = add(note, "p", "nb-problem");
    add(note, "button", "", "Use Laplace's λ = 1").onclick = () => {
      act.smooth(payload.smoothings.indexOf(1));
      act.settle("λ");
    };
    return ({ terms, smoothing }) => {
      const zeros = terms.filter(({ said, logs }) => said && !said.density && logs.includes(-Infinity));
      note.hidden = Boolean(smoothing) || payload.smoothings.length === 1 || !zeros.length;
      if (note.hidden) return write(message, "");
      const out = payload.shown.filter((k) => zeros[0].logs[k] === -Infinity).map((k) => `'${shortened(payload.classes[k], 40)}'`);
      const classes = out.slice(0, 3).join(", ") + (out.length > 3 ? ` and ${out.length - 3} more` : "");
      const more = ["", " So does one more zero."][zeros.length - 1] ?? ` So do ${zeros.length - 1} more zeros.`;
      write(message, `A veto: ${zeros[0].label} was never counted in ${classes}. At λ = 0 that zero rules the class out, whatever else is known.${more}`);
    };
  }

  /* New words make new lines while a text is being typed, so its box has to outlive them. */
  function build(next) {
    if (!payload || frameOf(next) !== frameOf(payload)) {
      root.replaceChildren();
      const whole = add(add(root, "div", "nb-panel-frame"), "div", "nb-panel");
      whole.classList.toggle("nb-panel-brief", Boolean(next.brief));
      const verdict = mountVerdict(whole, next);
      const texts = mountTexts(whole, next, act);
      const place = add(whole, "div", "nb-panel-sheet");
      const veto = mountVeto(whole.querySelector(".nb-answer"));
      view = { verdict, texts, place, veto };
      // Two cards fit beside a short verdict, however it turns.
      const longest = Math.max(...next.classes.map(widthOf));
      whole.classList.toggle("nb-panel-terse", !next.brief && next.classes.length === 2 && longest < 6 && widthOf(next.target) + longest < 11);
    }
    const same = view.lines && linesOf(next) === linesOf(payload);
    payload = { refused: {}, logs: false, ...next, controls: next.controls.map((control) => ({ ...control })) };
    if (same) return;
    view.place.replaceChildren();
    view.lines = mountLines(view.place, payload, act);
  }

  function draw() {
    const sums = sumUp(payload);
    // The odds stay those of one class until the drag ends, even if the verdict changes.
    const pair = [sums.decision, sums.rival];
    contrast = payload.contrast ?? (dragging && contrast?.includes(sums.decision) ? contrast : pair);
    view.verdict(payload, sums, contrast);
    view.lines.draw(payload, sums, contrast, dragging);
    view.veto(sums);
  }

  const frameOf = ({ classes, target, brief, texts }) => JSON.stringify([classes, target, brief, texts.map((text) => text.label)]);
  const linesOf = ({ temperature, costs, threshold, coefficient, rest, smoothings, factors, controls }) =>
    JSON.stringify([temperature, !costs, !threshold, !coefficient, rest.label, smoothings.length > 1, factors.map(({ name, control }) => [name, control, controls[control]?.numeric])]);

  function update(next) {
    if (dragging) {
      deferred = next;
      return;
    }
    build(next);
    view.texts(payload);
    view.lines.refill(payload);
    draw();
  }

  function release() {
    dragging = false;
    if (deferred) update(deferred);
    else draw();
    deferred = null;
  }

  root.onpointerdown = ({ target }) => {
    if (target.type !== "range") return;
    dragging = true;
    const over = new AbortController();
    const ended = () => {
      over.abort();
      setTimeout(release); // After the slider's own change event.
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, ended, { capture: true, signal: over.signal });
  };
  update(first);
  return {
    update,
    showSmoothing(text) {
      const at = payload.smoothings.findIndex((stop) => exact(stop) === text);
      if (at >= 0 && at !== payload.smoothing && !dragging) act.smooth(at);
    },
  };
}
