"""The sections of a report. Each gives its blocks: HTML, charts, or the live panel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from nbviz.analysis.check.findings import WithinClasses
from nbviz.analysis.compare.rivals import BAYES, LOGISTIC
from nbviz.analysis.decide.rules import costs_in_words, decision_rule
from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.analysis.explain.panel import panel
from nbviz.analysis.structure.points import why_no_points
from nbviz.errors import InputError
from nbviz.markup import cell, points, scores
from nbviz.markup.arithmetic import arithmetic_table
from nbviz.markup.fragments import answer, bullets, chip, paragraph, table
from nbviz.markup.panel import dressed
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.plots.check.findings import picture
from nbviz.plots.regions import grids
from nbviz.report.subject import Subject
from nbviz.wording import chances, counted, exact, listed, number, shortened

MAX_LISTED = 30  # Classes, features or notes.
MAX_PICTURES = 3
MAX_ROWS, MAX_COLUMNS = 1000, 50


@dataclass(frozen=True)
class Chart:
    name: str
    figure: go.Figure
    numbers: pd.DataFrame


@dataclass(frozen=True)
class Live:
    """The data of the panel."""

    data: dict[str, Any]


Block = Markup | Chart | Live


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Callable[[Subject], Iterator[Block]]
    needs_rows: bool = False


def _breakdown(subject: Subject) -> Iterator[Block]:
    why = subject.why
    yield paragraph(
        f"{subject.row_name}. Drag a value or λ, or move it with the arrow keys, and every number "
        "follows. An empty box is unknown. The rest of this report keeps to the row as it was."
    )
    yield Live(dressed(panel(why), why))
    verdict = Markup("{}, {}").format(chip(why.names, why.decision), why.chances()[why.decision])
    said = answer(verdict, f"{sentence(why)} {cost_sentence(why)}")
    yield Markup("<noscript>{}{}</noscript>").format(said, arithmetic_table(why))
    if why.notes:
        yield bullets(why.notes)


def _scenarios(subject: Subject) -> Iterator[Block]:
    if not subject.scenarios:
        raise InputError("No scenario is pinned.")
    values = {
        name: [why.label(factor) for factor in why.factors if factor.value and not factor.pair]
        for name, why in subject.scenarios.items()
    }
    shared = set.intersection(*map(set, values.values())) if len(values) > 1 else set()
    rows = [
        [
            name,
            shortened("; ".join(each for each in values[name] if each not in shared), 300),
            chip(why.names, why.decision),
            why.chances()[why.decision],
            f"{sentence(why)} {cost_sentence(why)}",
        ]
        for name, why in subject.scenarios.items()
    ]
    yield table(["Scenario", "Values", "Prediction", "Probability", "Why"], rows)
    if shared:
        same = "; ".join(each for each in next(iter(values.values())) if each in shared)
        yield paragraph(f"In all of them: {shortened(same, 600)}.", "quiet")


def _points(subject: Subject) -> Iterator[Block]:
    card = subject.scorecard
    yield answer(*points.headline(card))
    yield points.tables(card)
    yield paragraph(points.scale_note(card), "quiet")


def _regions(subject: Subject) -> Iterator[Block]:
    heat, _, ladder = subject.regions
    grid, (found, detail) = heat.grid, cell.headline(heat, ladder)
    yield answer(found, f"{detail} This report's other scores are about the full model.")
    yield Chart("regions", grids.regions(grid, order=subject.first), grid.frame())
    said = [cell.how_to_read(heat), *map(str, grid.notes), grid.cutting]
    yield paragraph(" ".join([*said, cell.OPTIMISTIC * subject.telling]), "quiet")


def _comparison(subject: Subject) -> Iterator[Block]:
    found = subject.comparison
    yield answer(found.verdict, found.backing)
    if found.sampled:
        yield paragraph(f"{found.sampled} {scores.FEWER_ROWS}", "notice")
    yield scores.score_table(found, timed=False)
    yield scores.class_table(found, subject.model.names, (BAYES, LOGISTIC))
    rows = (
        "the test file"
        if found.tested
        else "the same rows"
        if found.once
        else f"the same {found.folds}"
    )
    cs = sorted({fit.c for fit in found.regressions})
    said = (
        f"All are scored on {rows}, logistic regression with C = {' or '.join(map(exact, cs))}. "
        "Lower is better for log loss and the Brier score. A difference counts as clear only if "
        "its 95% interval leaves out 0."
    )
    yield paragraph(" ".join([said, *map(str, found.notes)]), "quiet")


def _findings(subject: Subject) -> Iterator[Block]:
    yield answer(*subject.checkup.summary)
    if subject.checkup.sampled:
        yield paragraph(subject.checkup.sampled, "notice")
    template = Markup('<p class="nb-found"><b>{} · {}.</b> {} {}</p>')
    for rank, found in enumerate(subject.checkup.findings, 1):
        advice = found.advice or (f"Remedy: {found.remedy.action}." if found.remedy else "")
        yield template.format(found.grade, found.topic, found.sentence, advice)
        # The picture of a pair has a dot for each row, and a report holds no rows unasked.
        if rank <= MAX_PICTURES and not isinstance(found.picture, WithinClasses):
            yield Chart(f"finding-{rank}", *picture(found.picture, subject.model.names))
    if subject.checkup.notes:
        yield paragraph(" ".join(map(str, subject.checkup.notes)), "quiet")


def _data(subject: Subject) -> Iterator[Block]:
    model = subject.model
    counts, stated = model.statistics.class_counts, model.statistics.stated
    rows = "Stated parameters" if stated else counted(counts.sum(), "row")
    used = f"{len(model.used):,} of {counted(len(model.kinds), 'feature')} in use"
    yield answer(f"{rows}, {len(counts)} classes, {used}", _settings(model))
    priors = chances(model.log_prior)
    classes = [
        [chip(model.names, at), "–" if stated else f"{counts[at]:,.0f}", priors[at]]
        for at in np.argsort(-counts, kind="stable").tolist()
    ]
    yield from _capped(["Class", "Rows", "Prior"], classes, "rarer class", "rarer classes")
    weighted = not model.settings.textbook
    features = [
        [term.name, _kind(model, term), bits, *[number(model.settings.weight(term))] * weighted]
        for term, bits in [
            *((p, "–") for p in model.pairs),
            *((t, number(b)) for t, b in subject.ranking.items()),
        ]
    ]
    header = [
        "Feature",
        "Kind",
        "How much it tells, in bits",
        *["Weight"] * weighted,
    ]
    yield from _capped(header, features, "weaker feature")
    if model.tuned:
        edited = ", before your edits" if model.tuned.is_edited(model.settings) else ""
        yield paragraph(f"What auto-tune did{edited}", "heading")
        yield bullets(model.tuned.summary)
    in_use = {*model.used, *model.inputs}
    if off := [name for name in model.kinds if name not in in_use]:
        yield paragraph(f"Not used: {listed(off, MAX_LISTED)}.")
    if subject.notes:
        yield paragraph("What was decided in reading and fitting", "heading")
        rest = subject.notes[MAX_LISTED:]
        yield bullets([*subject.notes[:MAX_LISTED], *[f"And {len(rest):,} more."] * bool(rest)])


def _kind(model: Model, term: Term) -> str:
    if "bins" in term.likelihood.uses and (bins := model.terms[term].likelihood.table):
        favoured = model.settings.monotone.get(term.name)
        direction = f", where more never counts against {listed([favoured])}" if favoured else ""
        return f"{term.kind}{direction}: {shortened(', '.join(bins.values), 160)}"
    if pools := model.settings.pools_of(term.name):
        each = (f"{listed(values)} as {listed([name])}" for name, values in pools.items())
        return f"{term.kind}, counting {shortened('; '.join(each), 160)}"
    return term.kind


def _capped(header: list[str], rows: list[Any], *nouns: str) -> Iterator[Markup]:
    yield table(header, rows[:MAX_LISTED])
    if len(rows) > MAX_LISTED:
        yield paragraph(f"And {counted(len(rows) - MAX_LISTED, *nouns)}.", "quiet")


def _settings(model: Model) -> str:
    settings, said = model.settings, []
    if not model.statistics.stated:
        prior = "smoothed too" if settings.smooth_prior else "the classes' plain shares"
        said.append(
            f"Smoothing λ = {exact(settings.smoothing)}; the priors are "
            f"{prior if settings.priors is None else 'stated'}."
        )
        if settings.using("variance"):
            how = {"mle": "divides by n", "sample": "divides by n − 1", "shared": "is shared"}
            said.append(
                f"A bell curve's variance {how[settings.variance]}, "
                f"and is at least {number(settings.variance_floor)} of its column's."
            )
    if settings.weights:
        said.append("Each factor is raised to its feature's weight.")
    if settings.cap:
        said.append(f"No factor counts more than {exact(settings.cap)} to 1, before any weight.")
    if settings.temperature != 1:
        said.append(f"The temperature is {exact(settings.temperature)}.")
    return " ".join([*said, decision_rule(model), costs_in_words(model, MAX_LISTED)])


def _rows(subject: Subject) -> Iterator[Block]:
    if subject.cells is None:
        raise InputError("The model's table was not open.")
    shown = subject.cells.iloc[:MAX_ROWS, :MAX_COLUMNS].fillna("")
    rows, columns = subject.cells.shape
    yield paragraph(
        f"{len(shown):,} of {counted(rows, 'row')} and {shown.shape[1]} of "
        f"{counted(columns, 'column')}, from the start of the table, as written."
    )
    yield table(list(shown.columns), shown.map(shortened, width=200).to_numpy().tolist())


SECTIONS = {
    "breakdown": Section("The breakdown", _breakdown),
    "scenarios": Section("Pinned scenarios", _scenarios),
    "points": Section("Points table", _points),
    "regions": Section("Regions", _regions, needs_rows=True),
    "comparison": Section("Comparison", _comparison, needs_rows=True),
    "findings": Section("Findings", _findings, needs_rows=True),
    "data": Section("Data and settings", _data),
    "rows": Section("The table's rows", _rows, needs_rows=True),
}
ONLY_IF_ASKED = ("rows",)


def available(subject: Subject) -> list[str]:
    return [
        name
        for name, section in SECTIONS.items()
        if (subject.held_out or not section.needs_rows)
        and (subject.scenarios or name != "scenarios")
        and (name != "points" or not why_no_points(subject.model))
    ]
