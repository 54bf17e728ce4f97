/* The nomogram as a Streamlit component. It follows nomogram.js in one module.

   Moves go to Python one batch at a time, each after the last has come back as `echo`: sent any
   faster, they would keep restarting the script. Payloads from before the latest move are skipped,
   or they would pull the handle back. */

const PATIENCE = 3000; // Milliseconds after which a batch counts as lost.

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".nb-nomogram-root");
  const link = (root.link ??= { waiting: new Map(), sent: null, timer: null });

  link.send = () => {
    clearTimeout(link.timer);
    link.sent = link.waiting.size ? `${Date.now()} ${Math.random()}` : null;
    if (!link.sent) return;
    setStateValue("moved", { id: link.sent, moves: [...link.waiting.values()] });
    link.waiting.clear();
    link.timer = setTimeout(() => link.send(), PATIENCE);
  };

  function moved({ column, phrase }, value) {
    link.waiting.set(JSON.stringify([column, phrase]), [column, phrase, value]);
    if (!link.sent) link.send();
  }

  if (link.sent === data.echo) link.send();
  if (!link.nomogram) link.nomogram = mountNomogram(root, data.payload, moved);
  else if (!link.sent) link.nomogram.update(data.payload);
}
