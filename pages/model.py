"""Model: what has it learnt, and from which features?"""

from nbviz.analysis.structure.information import entropy, information
from nbviz.analysis.structure.profiles import by_term
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.structure import coefficients, feature, overview, stated
from nbviz.ui.structure.naming import naming
from nbviz.wording import percent, shortened

VIEWS = ("Every feature", overview.ONE_FEATURE, "Coefficients", "State parameters")
LITTLE = 0.005  # Bits.

work = current()
model, called = work.model, naming(work)
target, whole = called(work.target or "class"), entropy(model, work.rows)
view = session.view("model", VIEWS, Weights="Coefficients", Graph=VIEWS[0])
if work.rows is None:
    bits = work.of_model("information", lambda: information(model), "Weighing the features")
    how, (best, most) = "By the model's own account", next((t.name, b) for t, b in bits.items())
else:
    first, *_ = found = overview.found(work)
    bits, most = by_term(found, model), first.bits.counted * (float(first.bits) >= LITTLE)
    how, best = "Counted in the rows", first.column

if view == "State parameters" and not model.statistics.stated:
    blocks.answer(
        "Write down a model of your own, with no data",
        "State how common each class is, and what its features look like.",
    )
elif most < LITTLE:
    blocks.answer(f"No feature tells much about {shortened(target, 40)} on its own")
else:
    blocks.answer(
        f"{shortened(called(best), 40)} tells most about {shortened(target, 40)}",
        f"{how}, it settles {percent(most / whole)} of the uncertainty about the class: "
        f"an information gain of {most:.2f} bits, out of {whole:.2f}.",
    )

if view == VIEWS[0]:
    overview.show(work, bits)
elif view == overview.ONE_FEATURE:
    feature.show(work, bits)
elif view == "Coefficients":
    coefficients.show(work)
else:
    stated.show(work)
