"""The first page, on generated tables."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.compare.baseline import beats_baseline
from nbviz.analysis.compare.names import BAYES, FIXED, MAJORITY
from nbviz.project import links, whatif
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.report.conclusion import conclusion
from nbviz.report.document import render
from nbviz.storage import archive
from nbviz.views.comparing import compared_in_folds
from nbviz.views.reporting import subject_of
from nbviz.views.structure import ranking
from tests.tables import saved_bytes

UNCLEAR = "not clearly better than using no model"
WORSE = "does worse than guessing"
COSTS = {"bad": {"good": 5}}


def loans(rows=600):
    random = np.random.default_rng(0)
    bad = random.random(rows) < 0.3
    return pd.DataFrame({
        "weak": random.normal(0.5 * bad).round(2),
        "branch": random.choice(list("abcdefghi"), rows),
        "arrears": np.where(random.random(rows) < np.where(bad, 0.7, 0.1), "some", "clean"),
        "y": np.where(bad, "bad", "good"),
    })  # fmt: skip


def classes(count, signal, seed=0):
    random = np.random.default_rng(seed)
    labels = np.minimum(random.integers(0, count + 1, 240), count - 1)
    table = pd.DataFrame(random.normal(signal * labels[:, None], size=(240, 3)).round(2))
    return table.add_prefix("x").assign(y=[f"c{label}" for label in labels])


def work_on(table, **values):
    project = archive.opened(File("loans.csv", table.to_csv(index=False).encode()))
    links.lay_over(project, {"target": "y", **values})
    return settle(project)


def first_page(work, *sections):
    page = conclusion(subject_of(work), sections)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def test_the_rule_and_its_counts_follow_from_the_costs():
    table = loans()
    chances = cross_validate(NaiveBayes(), table.drop(columns="y"), table.y).probabilities
    (_, alarms), (misses, hits) = confusion_matrix(table.y == "bad", chances["bad"] > 1 / 6)
    said = first_page(work := work_on(table, costs=COSTS))
    assert "Flag a row when its chance of 'bad' is over 16.7%" in said
    assert f"It flags {hits + alarms} of 600 rows" in said
    assert f"Flagged rows {hits} of {hits + alarms}" in said
    assert f"It misses {misses} of the {hits + misses} 'bad' rows" in said
    assert f"A row costs {(5 * misses + alarms) / 600:.3g}, against" in said
    assert work.assessment.headline in said
    assert "Taking 'bad' for 'good' costs 5. Taking 'good' for 'bad' costs 1." in said
    assert UNCLEAR not in said


def test_a_scorecards_rule_is_given_in_points_too():
    work = work_on(loans(), costs=COSTS, kinds={"weak": "binned"})
    assert "a score under 534" in first_page(work, "points")  # 600 + 20 log₂(5 / 50) = 533.6
    assert "points table" not in first_page(work)


def test_a_threshold_priors_and_a_filter_are_stated():
    given = {"threshold": {"good": 0.8}, "priors": {"bad": 0.1, "good": 0.9}}
    said = first_page(work_on(loans(), where=["weak > -1"], **given))
    assert "its chance of 'good' is 80% or more" in said
    assert "90% 'good' and 10% 'bad', as stated" in said
    assert "Only rows where weak > -1." in said
    assert "10 folds" in said


def test_the_drivers_come_in_the_model_pages_order_with_their_rates():
    table = loans()
    said = first_page(work := work_on(table)).partition("What drives it")[2]
    first, second = (term.name for term in list(ranking(work))[:2])
    assert (first, second) == ("arrears", "weak")
    assert said.index(f" {first} ") < said.index(f" {second} ") < said.index("Where it is weak")
    behind = table.y[table.arrears == "some"] == "bad"
    assert f"some {100 * behind.mean():.3g}% of {len(behind)}" in said
    assert "arrears" not in first_page(work_on(table, weights={"arrears": 0}))


@pytest.mark.parametrize("count", [2, 6])
@pytest.mark.parametrize("costs", [None, {"c0": {"c1": 3}}])
def test_it_calls_a_gain_unclear_just_when_the_comparison_does(count, costs):
    seen = set()
    for signal in (0, 0.25, 1.5):
        work = work_on(classes(count, signal), costs=costs)
        comparison = compared_in_folds(work)
        is_clear = comparison.winner(comparison.measure, FIXED if costs else MAJORITY) == BAYES
        assert beats_baseline(work.held_out, comparison.measure) == is_clear
        said = first_page(work)
        assert (UNCLEAR not in said and WORSE not in said) == is_clear
        seen.add(is_clear)
    assert seen == {True, False}


def test_on_noise_it_claims_no_win_and_names_a_missed_class():
    said = first_page(work_on(classes(6, 0)), "comparison", "findings")
    for words in (UNCLEAR, "may be luck", "is mostly missed"):
        assert words in said
    assert "clearly worse" not in said


def test_a_score_that_is_too_good_or_optimistic_says_so():
    table = loans()
    work = work_on(
        table.assign(written_off=table.y.mask(table.index == 0, "open")),
        smoothing=2,
        picked=["smoothing"],
    )
    doubt = subject_of(work).doubts[0].sentence
    assert "written_off" in doubt
    assert doubt in first_page(work)
    assert "This score is optimistic" in first_page(work)


@pytest.mark.parametrize("by", ["branch", None])
def test_the_groups_that_were_compared_go_by_cost_and_hold_the_clicked_one(by):
    table = loans()
    called = cross_validate(NaiveBayes(costs=COSTS), table.drop(columns="y"), table.y).predictions
    costs = (called != table.y) * np.where(table.y == "bad", 5, 1)
    dearest = costs.groupby(table.branch).mean().sort_values(ascending=False)
    chosen = {"check.by": by, "check.slice": f"branch\n{dearest.index[-1]}"}
    said = first_page(work_on(table, costs=COSTS, **chosen)).partition("Compared by branch")[2]
    shown = re.findall(r" ([a-i]) \d+ (\d\.\d+) ", said)
    assert [name for name, _ in shown] == [*dearest.index[:5], dearest.index[-1]]
    assert float(shown[0][1]) == pytest.approx(dearest.iloc[0], abs=5e-3)
    assert "leaves out 3 groups" in said


def test_a_column_that_has_gone_is_not_compared():
    stale = {"check.by": "gone", "check.slice": "gone\na"}
    assert "Compared by" not in first_page(work_on(loans(), **stale))


def test_a_model_without_rows_has_a_rule_and_claims_no_score():
    table = loans()
    model = NaiveBayes(costs=COSTS).fit(table.drop(columns="y"), table.y)
    said = first_page(settle(archive.opened(File("model.json", saved_bytes(model)))))
    for words in ("over 16.7%", "This report has no score", "arrears", "Learnt from 600 rows"):
        assert words in said
    assert "It flags" not in said


def test_the_project_keeps_the_title_and_the_note_as_text():
    work = work_on(loans(), **{"share.title": "<b>Q3</b> & on", "share.note": "<img src=x>"})
    reopened = settle(archive.opened(File("loans.nbviz", archive.dumps(work.project))))
    page = render(subject_of(reopened), []).decode()
    assert "<h1>&lt;b&gt;Q3&lt;/b&gt; &amp; on</h1>" in page
    assert "&lt;img src=x&gt;" in page


def test_a_what_if_names_its_row_and_what_was_changed():
    table = loans()
    table.loc[2, ["weak", "branch"]] = [0.25, "a"]
    whatif.start_from(work := work_on(table), 3)
    whatif.edit(work, {"weak": 1.5, "branch": None})
    changes = "with weak changed from 0.25 to 1.5 and branch changed from 'a' to unknown"
    page = html.unescape(render(subject_of(work), ["breakdown"]).decode())
    assert f">Row 3, {changes}<" in page
    whatif.start_from(work, 3)
    assert whatif.described(work) == "Row 3"


def test_the_budget_gives_the_gain_and_the_price_as_typed():
    table = loans()
    chances = cross_validate(NaiveBayes(), table.drop(columns="y"), table.y).probabilities
    hits = (table.y[chances["bad"].nlargest(51).index] == "bad").sum()
    typed = {"decide.budget": 51, "decide.gain": 12.75, "decide.price": 1.125}
    page = first_page(work_on(table, **typed))
    assert "gains 12.75, and acting on a row costs 1.125." in page
    assert f"The profit is {12.75 * hits - 1.125 * 51:g}." in page


@pytest.mark.parametrize(
    ("choices", "picked"),
    [
        ({}, True),
        ({"regions.cells": 3}, True),
        ({"regions.across": "x2", "regions.up": "x3"}, False),
    ],
)
def test_each_fold_picks_the_best_pair_anew_however_its_grid_is_cut(choices, picked):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 12))).add_prefix("x")
    work = work_on(noise.assign(y=["bad", "good"] * 100), **choices)
    page = render(subject_of(work), ["regions"]).decode()
    assert ("Each fold picked its own most telling pair" in page) == picked


def test_a_rule_that_is_more_often_wrong_than_right_is_said_to_be_once():
    bad = np.arange(1000) % 10 == 0
    weak = np.random.default_rng(0).normal(0.8 * bad).round(2)
    table = pd.DataFrame({f"x{at}": weak for at in range(8)})
    table["y"] = np.where(bad, "bad", "good")
    said = first_page(work_on(table), "findings")
    assert "The model's AUC is 0.7" in said
    assert said.count(WORSE) == 1
    assert "it is better to call every row 'good'" in said.partition("What drives it")[0]
    assert WORSE not in first_page(work_on(table, costs={"bad": {"good": 10}}))


def test_a_gap_in_one_kind_of_mistake_is_named():
    random = np.random.default_rng(0)
    young, bad = random.random(3000) < 0.2, random.random(3000) < 0.3
    table = pd.DataFrame({
        "risk": random.normal(bad + 0.6 * young).round(2),
        "age": np.where(young, "young", "older"), "y": np.where(bad, "bad", "good"),
    })  # fmt: skip
    work = work_on(table, costs={"bad": {"good": 3}}, **{"check.by": "age"})
    refused = (work.held_out.predictions == "bad")[~bad]
    rates = [100 * refused[side[~bad]].mean() for side in (young, ~young)]
    assert (
        f"Where age is young, the model gets {rates[0]:.3g}% of the {sum(young & ~bad)} 'good' "
        f"rows wrong, against {rates[1]:.3g}% elsewhere."
    ) in first_page(work)


def test_the_highest_and_lowest_rates_are_found_among_the_rarer_categories_too():
    shops = {f"big{at}": (200, 40 + at) for at in range(8)}
    shops |= {"worst": (30, 18), "best": (40, 2), "tiny": (3, 3)}
    rows = [
        (shop, "bad" if at < bad else "good")
        for shop, (size, bad) in shops.items()
        for at in range(size)
    ]
    said = first_page(work_on(pd.DataFrame(rows, columns=["shop", "y"])))
    assert "shop worst 60% of 30 best 5% of 40" in said
    assert "Values with under 20 rows are passed over" in said
