"""Levers as they are typed, and what they do for the table's list and for a file's."""

import io

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, cross_validate, moves
from nbviz.analysis.explain.levers import Range, Step
from nbviz.cli import main
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive
from nbviz.views import deciding, levers, moving
from tests.tables import subscribers

X, y = subscribers()
NEW = subscribers(120, seed=1)[0]
MODEL = NaiveBayes().fit(X, y)
TYPED = {"contract": ["yearly"], "charge": ["-25%"]}
GIVEN = {"contract": ["yearly"], "charge": [lambda charge: 0.75 * charge]}


def opened(named, new=None, table=None, **recipe):
    table = X.assign(outcome=y) if table is None else table
    project = archive.opened(File("january.csv", table.to_csv(index=False).encode()))
    project.start_with(project.recipe.but(**recipe))
    if new is not None:
        project.new = File("february.csv", new.to_csv(index=False).encode())
    work = settle(project)
    work.pages.overall.levers = named
    return work


def asked(work, where):
    source = moving.source_of(work)
    ranks = moving.ranks_meant(work, source, where)
    return moving.ranking(work, source, ranks), moving.with_moves(source, ranks)


@pytest.mark.parametrize(
    ("entries", "allowed"),
    [
        ([], None),
        (["-10%", "+5", "−2.5"], (Step(-10, True, 0), Step(5, False, 0), Step(-2.5, False, 0))),
        (["50", "=-5"], (50, -5)),
        (["70 to 40"], Range(40, 70)),
    ],
)
def test_a_number_takes_steps_values_or_a_range(entries, allowed):
    assert levers.levers_of(opened({"charge": entries})) == {"charge": allowed}


@pytest.mark.parametrize(
    ("name", "entries", "why"),
    [
        ("charge", ["less"], "not a number"),
        ("charge", ["40 to 50", "-5"], "stands alone"),
        ("charge", ["-20% to -5%"], "one by one"),
        ("charge", ["500 to 600"], "Training saw no value"),
        ("contract", ["weekly"], "never saw 'weekly'"),
    ],
)
def test_a_refused_lever_allows_nothing(name, entries, why):
    work = opened({name: entries})
    assert why in levers.refusals(work)[0]
    row = {"internet": "fibre", "support": "no", "contract": "monthly", "charge": 70.0}
    assert (levers.options(work), levers.flips_of(work, row)) == ([], [])


def test_the_levers_are_ranked_by_the_rows_of_a_file_that_they_turn():
    work = opened(TYPED, NEW)
    ranked, rows = asked(work, "the top 30")
    top = NEW.iloc[np.argsort(-MODEL.predict_proba(NEW)[:, 0])[:30]]
    both = {"contract": "yearly", "charge": 0.75 * top["charge"]}
    changed = {
        "contract = yearly": top.assign(contract="yearly"),
        "charge −25%": top.assign(charge=both["charge"]),
        "together": top.assign(**both),
    }
    tallies = ranked.options | {"together": ranked.together}
    for label, after in changed.items():
        turned = (MODEL.predict(top) == "leaves") & (MODEL.predict(after) == "stays")
        assert tallies[label].turned == turned.sum() > 0
        assert tallies[label].expected == pytest.approx(MODEL.predict_proba(after).sum(axis=0))
    assert tallies["contract = yearly"].moved == (top["contract"] == "monthly").sum()
    turned = [tally.turned for tally in ranked.options.values()]
    assert turned == sorted(turned, reverse=True)
    expected = moves(MODEL, top, "stays", GIVEN)
    assert rows["row"].tolist() == (top.index + 1).tolist()
    assert rows["P(leaves) after"].to_numpy() == pytest.approx(1 - expected["after"])
    settings = zip(expected["feature"], expected["value"], strict=True)
    words = [f"{name} = {to if name == 'contract' else round(to, 6):}" for name, to in settings]
    assert rows["best move"].tolist() == words


def test_the_tables_moves_are_held_out_like_its_list():
    work = opened({"contract": ["yearly"]})
    listing = deciding.ranked_list(work, work.interest, 40).set_index("row").sort_index()
    expected, fold_of = np.empty(len(X)), work.folds.fold_of
    for fold in range(10):
        own = fold_of == fold
        model = NaiveBayes().fit(X[~own], y[~own])
        expected[own] = model.predict_proba(X[own].assign(contract="yearly"))[:, 0]
    assert listing["P(leaves) after"].to_numpy() == pytest.approx(expected)
    assert listing["best move"].notna().tolist() == (X["contract"] == "monthly").tolist()
    assert asked(work, "")[1]["row"].sort_values().tolist() == [
        *listing.index[listing.act == "yes"]
    ]


def test_in_a_range_each_row_takes_its_best_value_and_none_is_harmed():
    ranked, rows = asked(opened({"charge": ["50 to 70"]}, NEW), "all")
    rows = rows.sort_values("row")
    lowered = NEW.assign(charge=NEW["charge"].clip(upper=50))
    assert rows["P(leaves) after"].to_numpy() == pytest.approx(MODEL.predict_proba(lowered)[:, 0])
    assert ranked.options["charge within 50 to 70"].lost == 0
    assert asked(opened({"charge": ["+50%"]}, NEW), "all")[0].options["charge +50%"].lost > 0


def test_a_step_takes_no_amount_below_zero_where_training_has_none():
    rows = asked(opened({"charge": ["-60"]}, NEW), "all")[1].sort_values("row")
    assert not rows["best move"][(NEW["charge"] < 60).to_numpy()].notna().any()
    assert rows["best move"][(NEW["charge"] > 60).to_numpy()].notna().all()


def test_any_value_is_none_that_a_handful_of_rows_have():
    table = X.assign(contract=X["contract"].mask(X.index < 5, "weekly"), outcome=y)
    labels = [option.label for option in levers.options(opened({"contract": []}, table=table))]
    assert sorted(labels) == ["contract = monthly", "contract = yearly"]


def test_any_value_leaves_out_what_never_meets_the_row():
    ranked, rows = asked(opened({"support": []}, NEW), "internet = fibre")
    assert set(rows["best move"].dropna()) == {"support = yes"}
    assert (list(ranked.options), ranked.tried) == (["support = yes"], 3)
    assert "no internet with internet = fibre" in str(ranked.notes[0])


def test_rows_are_picked_by_rank_by_chance_by_any_column_and_by_a_dates_part():
    when = pd.date_range("2024-01-01", periods=len(X))
    table = X.assign(when=when, outcome=y)
    work = opened({}, table=table, dates=["when"], shuffle=True)
    model = NaiveBayes(dates=["when"])
    chance = cross_validate(model, table.drop(columns="outcome"), y, groups=False)
    chance = chance.probabilities["leaves"]
    for where, expected in (
        ("chance above 70%", chance[chance > 0.7]),
        ("Chance <= 0.1; outcome = leaves", chance[(chance <= 0.1) & (y == "leaves")]),
        ("top 5; when (month) = March", chance[when.month == 3].nlargest(5)),
        ("top 10%", chance.nlargest(40)),
    ):
        assert sorted(asked(work, where)[1]["row"] - 1) == sorted(expected.index)
    for where, why in (("chance above 70", "between 0 and 100%"), ("charge < 0", "No row meets")):
        with pytest.raises(InputError, match=why):
            asked(work, where)


def test_chances_that_mislead_are_said_to():
    copies = X.assign(**{f"charge {n}": X["charge"] + n / 100 for n in range(6)}, outcome=y)
    for table, misleads in ((None, False), (copies, True)):
        work = opened({}, table=table)
        source = moving.source_of(work)
        assert bool(moving.doubt(source, moving.ranks_meant(work, source, "top 60"))) == misleads


def test_a_flip_keeps_within_its_range_and_goes_beyond_a_tie():
    row = {"internet": "fibre", "support": "no", "contract": "monthly", "charge": 70.0}
    (flip,) = levers.flips_of(opened({"charge": []}), row)
    stays = MODEL.predict_proba(pd.DataFrame([row | flip.changes]))[0, 1]
    assert 0.51 <= stays < 0.515
    nearest = flip.changes["charge"]
    assert levers.flips_of(opened({"charge": [f"{nearest + 2} to 90"]}), row) == []
    (further,) = levers.flips_of(opened({"charge": [f"0 to {int(nearest) - 3}"]}), row)
    assert further.changes == {"charge": int(nearest) - 3}


def test_a_projects_list_has_its_moves_on_the_command_line_too(tmp_path, capsys):
    work = opened(TYPED, NEW)
    (tmp_path / "work.nbviz").write_bytes(archive.dumps(work.project))
    NEW.to_csv(tmp_path / "new.csv", index=False)
    files = [str(tmp_path / name) for name in ("work.nbviz", "new.csv")]
    assert main(["predict", *files, "--list", "leaves"]) == 0
    listing = pd.read_csv(io.StringIO(capsys.readouterr().out)).sort_values("row")
    expected = moves(MODEL, NEW, "stays", GIVEN)["after"]
    assert listing["P(leaves) after"].to_numpy() == pytest.approx(1 - expected)
