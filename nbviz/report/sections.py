"""The sections of a report. Each gives its blocks, as a view does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from markupsafe import Markup

from nbviz.analysis.check.findings import WithinClasses
from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.analysis.decide.rules import costs_in_words, decision_rule
from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.analysis.explain.panel import panel
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.structure.points import why_no_points
from nbviz.errors import InputError
from nbviz.likelihoods.pooling import OTHER
from nbviz.markup import scores
from nbviz.markup.arithmetic import arithmetic_table
from nbviz.markup.fragments import answer, bullets, chip, paragraph, table
from nbviz.markup.panel import dressed
from nbviz.markup.view import Block, Chart, Drawing, View
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.plots.check.findings import picture
from nbviz.report.discretion import with_round_ends
from nbviz.report.subject import Subject
from nbviz.wording import chances, counted, exact, listed, number, shortened, whole

MAX_LISTED = 30  # Classes, features or notes.
MAX_PICTURES = 3
MAX_ROWS, MAX_COLUMNS = 1000, 50
_SCORES_EXPLAINED = (
    "Accuracy is the share of rows that are right. Balanced accuracy and F1 give every class an "
    "equal say. AUC is how well the rows are ranked, from 0.5 for guessing to 1. Log loss and the "
    "Brier score punish wrong probabilities, so lower is better."
)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Callable[[Subject], Iterator[Block]]
    needs_rows: bool = False


def _breakdown(subject: Subject) -> Iterator[Block]:
    why = subject.why
    yield paragraph(subject.row_name, "heading")
    yield Markup(
        '<p class="nb-on-screen">Drag a slider or type a value, and the prediction follows. An '
        "empty box means that the value is unknown. Nothing else in this report changes.</p>"
    )
    if (rates := subject.observed(why.decision)) and rates.differs(why.verdict)[0]:
        chance = why.chances()[why.decision]
        yield paragraph(
            f"The model gives this row {chance}. {rates.sentence(why.verdict)}", "notice"
        )
    yield Drawing("arithmetic", "panel", lambda: dressed(panel(why), why))
    verdict = Markup("{}, {}").format(chip(why.names, why.decision), why.chances()[why.decision])
    verdict_in_words = answer(verdict, f"{sentence(why)} {cost_sentence(why)}")
    yield Markup("<noscript>{}{}</noscript>").format(verdict_in_words, arithmetic_table(why))
    if why.notes:
        yield bullets(why.notes)


def _scenarios(subject: Subject) -> Iterator[Block]:
    if not subject.scenarios:
        raise InputError("No scenario is pinned.")
    yield from subject.views["scenarios"]().blocks


def _shown(view: View) -> Iterator[Block]:
    yield answer(view.headline, view.detail)
    yield from view.blocks


def _points(subject: Subject) -> Iterator[Block]:
    return _shown(subject.views["points"]())


def _regions(subject: Subject) -> Iterator[Block]:
    view = subject.views["regions"]()
    detail = f"{view.detail} The rest of this report is about the full model."
    return _shown(replace(view, detail=detail))


def _comparison(subject: Subject) -> Iterator[Block]:
    comparison = subject.comparison
    yield from _shown(subject.views["comparison"]())
    yield paragraph(_SCORES_EXPLAINED, "quiet")
    yield scores.class_table(comparison, subject.model.names, (BAYES, LOGISTIC))
    rows = "the same rows" if comparison.once else f"the same {comparison.folds}"
    if comparison.tested:
        rows = "the test file"
    strengths = " or ".join(map(exact, sorted({fit.c for fit in comparison.regressions})))
    method = (
        f"{scores.RECALL_AND_PRECISION} Every model is scored on {rows}, and logistic regression "
        f"has C = {strengths}. A difference counts as clear only if its 95% interval leaves out 0."
    )
    yield paragraph(method, "quiet")


def _findings(subject: Subject) -> Iterator[Block]:
    yield answer(*subject.checkup.summary)
    if subject.checkup.sampled:
        yield paragraph(subject.checkup.sampled, "notice")
    template = Markup('<p class="nb-found"><b>{} · {}.</b> {} {}</p>')
    for rank, finding in enumerate(subject.checkup.findings, 1):
        if finding.discreet:
            yield template.format(finding.grade, finding.topic, finding.discreet, finding.advice)
            continue
        advice = finding.advice or (f"Remedy: {finding.remedy.action}." if finding.remedy else "")
        yield template.format(finding.grade, finding.topic, finding.sentence, advice)
        # The picture of a pair has a dot for each row, and a report holds no rows unasked.
        if rank <= MAX_PICTURES and not isinstance(finding.picture, WithinClasses):
            shown = finding.picture
            shown = with_round_ends(shown) if isinstance(shown, Grid) else shown
            yield Chart(f"finding-{rank}", *picture(shown, subject.model.names))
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
        [chip(model.names, at), "–" if stated else whole(counts[at]), priors[at]]
        for at in model.names.largest_first(counts)
    ]
    yield from _capped(["Class", "Rows", "Prior"], classes, "rarer class", "rarer classes")
    header = ["Feature", "How it is modelled", "How much it tells, in bits"]
    bits = dict.fromkeys(model.pairs, np.nan) | dict(subject.ranking)
    features = [[term.name, _kind(model, term), number(bits[term])] for term in bits]
    if not model.settings.textbook:
        header.append("Weight")
        for line, term in zip(features, bits, strict=True):
            line.append(number(model.settings.weight(term)))
    yield from _capped(header, features, "weaker feature")
    if model.tuned:
        edited = ", before your edits" if model.tuned.is_edited(model.settings.spec) else ""
        yield paragraph(f"What auto-tune did{edited}", "heading")
        yield bullets(model.tuned.summary)
    in_use = {*model.used, *model.inputs}
    if off := [name for name in model.kinds if name not in in_use]:
        yield paragraph(f"Not used: {listed(off, MAX_LISTED)}.")
    if subject.notes:
        yield paragraph("What was decided in reading and fitting", "heading")
        notes = [*map(str, subject.notes[:MAX_LISTED])]
        if len(subject.notes) > MAX_LISTED:
            notes.append(f"And {len(subject.notes) - MAX_LISTED:,} more.")
        yield bullets(notes)


def _kind(model: Model, term: Term) -> str:
    if "bins" in term.likelihood.uses and (bins := model.terms[term].likelihood.table):
        favoured = model.settings.direction_of(term.name)
        direction = f". More never counts against {listed([favoured])}." if favoured else ""
        return f"in ranges: {shortened(', '.join(bins.values), 160)}{direction}"
    pools = model.settings.pools_of(term.name) or {}
    phrases = [f"{listed(values)} as {listed([name])}" for name, values in pools.items()]
    if (members := model.terms[term].likelihood.members) and members.other is not None:
        phrases.insert(0, f"values with under {model.spec.min_rows:,} rows as {OTHER}")
    if phrases:
        return f"{term.kind}, counting {shortened('; '.join(phrases), 160)}"
    return term.kind


def _capped(header: list[str], rows: list[Any], *nouns: str) -> Iterator[Markup]:
    yield table(header, rows[:MAX_LISTED])
    if len(rows) > MAX_LISTED:
        yield paragraph(f"And {counted(len(rows) - MAX_LISTED, *nouns)}.", "quiet")


def _settings(model: Model) -> str:
    settings = model.settings
    sentences = []
    if not model.statistics.stated:
        sentences.append(f"Every count has λ = {exact(settings.smoothing)} added to it.")
        if settings.priors is not None:
            sentences.append("The priors were stated, and not counted.")
        elif not settings.smooth_prior:
            sentences.append("The priors are the classes' shares, with nothing added.")
        if settings.using("variance"):
            how = {
                "mle": "is worked out by dividing by n",
                "sample": "is worked out by dividing by n − 1",
                "shared": "is the same for every class",
            }
            sentences.append(
                f"A bell curve's variance {how[settings.spec.variance]}, and is never below "
                f"{number(settings.spec.variance_floor)} of the whole column's."
            )
    if settings.weights:
        sentences.append("A feature counts in full at a weight of 1, and not at all at 0.")
    if settings.cap:
        sentences.append(
            f"Before its weight, no value changes the odds more than {exact(settings.cap)} times."
        )
    if settings.temperature != 1:
        amount = "less" if settings.temperature > 1 else "more"
        sentences.append(
            f"A temperature of {exact(settings.temperature)} makes it {amount} confident."
        )
    return " ".join([*sentences, decision_rule(model), costs_in_words(model, MAX_LISTED)])


def _rows(subject: Subject) -> Iterator[Block]:
    if subject.table is None:
        raise InputError("The model's table was not open.")
    shown = subject.table.raw.iloc[:MAX_ROWS, :MAX_COLUMNS].fillna("")
    rows, columns = subject.table.raw.shape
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
