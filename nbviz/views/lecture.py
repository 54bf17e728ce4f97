"""The ready talk: naive Bayes from the start, on a project's table and the row in Explain."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
from markupsafe import Markup

from nbviz.analysis.explain.steps import Step, tell, with_only
from nbviz.analysis.explain.zeros import change_to_a_zero, veto_in
from nbviz.analysis.structure.densities import curve_through
from nbviz.errors import InputError
from nbviz.markup import fragments
from nbviz.markup.arithmetic import arithmetic_table
from nbviz.markup.slides import Slide
from nbviz.markup.view import Chart, Sheet, View
from nbviz.model.explanation import Explanation
from nbviz.plots.explain.density import heights_at
from nbviz.project import whatif
from nbviz.project.workspace import Workspace, build, of_model
from nbviz.table.names import spell
from nbviz.views import comparing, explaining, regions
from nbviz.views.assessing import observed_rates
from nbviz.views.explaining import smoothing_chart
from nbviz.views.exporting import handed_over
from nbviz.wording import apart, counted, exact, listed, shortened

WHOLE_TABLE, FIRST_ROWS, MAX_COLUMNS = 17, 8, 8
MAX_IN_RULE, MAX_CLASSES = 3, 4


def ready_talk(work: Workspace, source: str) -> list[Slide]:
    """`source` is what the table is called."""
    choices = msgspec.json.encode([work.pages, work.recipe.picked])
    return _ready(work, source, choices, work.project.test)


@of_model("Writing a talk")
def _ready(work: Workspace, source: str, *_choices: object) -> list[Slide]:
    row = whatif.current_row(work)
    why = whatif.explained(replace(work, model=handed_over(work)), row)
    views = [_table(work, why), _rule(why), *(_step(step, _few(why)) for step in tell(why)[:-1])]
    views.append(_live(work, why))
    if not work.model.statistics.stated:
        views += _smoothing(work, row)
    for view_of in (regions.grid_view, _against_regression):
        with suppress(InputError):  # Without rows or with one feature, it has no such slide.
            views.append(view_of(work))
    return [Slide.of(view, source) for view in views]


def _table(work: Workspace, why: Explanation) -> View:
    model, names = work.model, why.names
    counts = model.statistics.class_counts
    target = shortened(why.called(work.target or "the class"), 40)
    headline = f"Predicting {target} from {counted(len(model.used), 'feature')}"
    if model.statistics.stated:
        features = listed(map(why.called, model.used), MAX_COLUMNS)
        classes = listed(names.shown, MAX_CLASSES)
        text = f"The classes are {classes}, and the features {features}."
        return View(headline, "Its probabilities are stated.", [fragments.paragraph(text)])
    largest = names.largest(counts, MAX_CLASSES)
    sizes = ", ".join(f"{counts[at]:,.0f} {listed([shortened(names[at], 30)])}" for at in largest)
    more = f" and {counted(len(names) - len(largest), 'rarer class', 'rarer classes')}"
    detail = f"{counted(counts.sum(), 'row')}: {sizes}{more if len(largest) < len(names) else ''}."
    if work.rows is None:
        features = fragments.bullets(map(why.called, model.used[: 2 * MAX_COLUMNS]))
        return View(headline, detail, [features])
    size, columns = len(work.training), list(model.used[:MAX_COLUMNS])
    rows = np.arange(size if size <= WHOLE_TABLE else FIRST_ROWS)
    shown = work.listing(rows, {})[columns]
    lines = (
        [
            number,
            *("" if pd.isna(cell) else shortened(why.called(spell(cell)), 90) for cell in cells),
            fragments.chip(names, work.training.labels[at]),
        ]
        for at, (number, *cells) in enumerate(shown.itertuples(name=None))
    )
    header = ["Row", *apart([*map(why.called, columns)], 30), target]
    if len(rows) < size or len(columns) < len(model.used):
        detail += f" Here are {counted(len(rows), 'row')} and {counted(len(columns), 'feature')}."
    return View(headline, detail, [Sheet("table", fragments.table(header, lines))])


def _rule(why: Explanation) -> View:
    factors = [factor for factor in why.factors if not factor.silent]
    values = [shortened(why.label(factor, brief=True), 40) for factor in factors[:MAX_IN_RULE]]
    terms = [f"P({value} | class)" for value in values or ["each value"]]
    product = " × ".join(terms + ["…"] * (len(factors) > MAX_IN_RULE))
    rule = Markup(
        '<div class="nb-rule">P(class | row) = '
        "<span><span>P(class) × P(row | class)</span><span>P(row)</span></span></div>"
        '<div class="nb-rule">posterior = '
        "<span><span>prior × likelihood</span><span>evidence</span></span></div>"
    )
    naive = fragments.paragraph(
        "The naive part: within a class, the features are taken to be independent. So the "
        "likelihood is a product, with a factor for each value.",
        "notice",
    )
    factored = Markup('<div class="nb-rule">P(row | class) = <span>{}</span></div>')
    detail = "The evidence is the same for every class, so the largest prior × likelihood wins."
    if why.model.settings.costs or why.model.settings.threshold:
        detail = "The evidence is the same for every class: it makes the chances add up to 1."
    return View("Bayes' rule", detail, [rule, naive, factored.format(product)])


def _few(why: Explanation, *first: int) -> list[int]:
    """The classes that a slide has room for: all of a few, or else these and the likeliest."""
    names = why.names
    likeliest = names.largest_first(why.verdict.log_posterior[:, 0])
    ranked = [*dict.fromkeys([*first, why.decision, *likeliest])]
    shown = ranked if len(ranked) <= MAX_CLASSES else ranked[: MAX_CLASSES - 1]
    return [at for at in names.order if at in shown]


def _arithmetic(why: Explanation, shown: Sequence[int]) -> Sheet:
    table = arithmetic_table(why, only=shown)
    if len(shown) < len(why.names):
        note = f"The evidence is the sum over all {len(why.names):,} classes."
        table += fragments.paragraph(note, "quiet")
    return Sheet("arithmetic", table)


def _step(step: Step, shown: Sequence[int]) -> View:
    why, factor, title = step.so_far, step.factor, shortened(step.title, 56)
    if factor is None or (drawn := curve_through(why, factor)) is None:
        return View(title, step.sentence, [_arithmetic(why, shown)])
    curves, value = drawn
    heights = np.exp(factor.log if factor.raw is None else factor.raw)
    figure = heights_at(
        replace(curves, column=why.called(factor.column)), value, heights, why.names, shown
    )
    detail = f"A number's likelihood is the height of its class's curve. {step.sentence}"
    chart = Chart("curves", figure, curves.numbers())
    return View(title, detail, [_arithmetic(with_only(why, [factor], others=True), shown), chart])


def _live(work: Workspace, why: Explanation) -> View:
    rates = observed_rates(work, why.decision) if work.rows else None
    misleads = rates is not None and rates.differs(why.verdict)[0]
    caution = rates.sentence(why.verdict) if rates and misleads else ""
    return View(explaining.row_headline(work), caution, [explaining.live_panel(work)])


def _smoothing(work: Workspace, row: whatif.Row) -> Iterator[View]:
    """A zero at λ = 0, and the same row at λ = 1. Without a zero, what λ does to this row."""
    bare, laplace = (build(work.project, work.recipe.but(smoothing=added)) for added in (0.0, 1.0))
    own = whatif.explained(bare, row)
    change = {} if veto_in(own) else change_to_a_zero(own)
    before = whatif.explained(bare, row | change)
    if (veto := veto_in(before)) is None:
        why = whatif.explained(work, row)
        yield View(
            "λ is added to every count, so that no zero rules a class out",
            "No zero rules one out here. The more that is added, the less the counts say. This "
            f"model has λ = {exact(work.model.settings.smoothing)}.",
            [smoothing_chart(why)],
        )
        return
    names, label = before.names, shortened(before.label(veto, brief=True), 60)
    vetoed = [at for at in names.order if veto.log[at] == -np.inf]
    out, shown = listed((shortened(names[at], 24) for at in vetoed), 2), _few(before, vetoed[0])
    supposing = f"Suppose that this row had {label}." if change else f"This row has {label}."
    yield View(
        f"A count of zero rules out {out}",
        f"{supposing} No training row of {out} had that. At λ = 0 its factor is 0, and so is the "
        "product, whatever else is known.",
        [_arithmetic(with_only(before, [veto], others=True), shown)],
    )
    after = whatif.explained(laplace, row | change)
    same = [factor for factor in after.factors if after.label(factor) == before.label(veto)]
    sheet = _arithmetic(with_only(after, same, others=True), _few(after, vetoed[0]))
    verdict = listed([shortened(names[after.decision], 30)])
    yield View(
        "Adding λ = 1 to every count removes the zero",
        f"That is Laplace's rule. The verdict is now {verdict}, at "
        f"{after.chances()[after.decision]}. The more that is added, the less the counts say.",
        [sheet, smoothing_chart(after)],
    )


def _against_regression(work: Workspace) -> View:
    verdict = comparing.verdict_view(work)
    detail = f"{verdict.headline}. {verdict.detail}"
    return View("Logistic regression beside naive Bayes", detail, verdict.blocks)
