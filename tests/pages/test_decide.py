import pytest

from nbviz import NaiveBayes, cross_validate, gains, load_example, shift
from nbviz.project.files import File
from nbviz.project.workspace import build, settle
from nbviz.report.document import render
from nbviz.storage import archive
from nbviz.views import deciding
from nbviz.views.reporting import subject_of
from nbviz.views.script import script_of
from nbviz.wording import number
from tests.headless import project_of, run_page, text_of
from tests.pages.test_everywhere import walk
from tests.pages.test_tune_and_compare import chosen, click
from tests.tables import customers, drifting, mixed, saved_bytes, summary

X, y = mixed(rows=200, classes=2, gaps=0)
X = X[["height", "weight", "colour"]].round(4)
TABLE = X.assign(label=y)


def test_a_budget_gives_its_hits_its_profit_a_list_and_a_threshold():
    typed = {"decide.budget": 40, "decide.gain": 10, "decide.price": 6}
    app, expected = run_page("decide", TABLE, **typed), gains(NaiveBayes(), X, y, "class 1")
    profit, said = 10 * expected.hits - 6 * expected.rows, text_of(app.main)
    assert f"The top 40 rows hold {expected.hits[39]:.0f} 'class 1', against 20 by chance" in said
    assert f"is {profit[39]:.0f}. The most is {profit.max():.0f}, at {profit.argmax() + 1} " in said
    listed = deciding.ranked_list(work := build(project_of(app)), work.interest, 40)
    shares = cross_validate(NaiveBayes(), X, y).probabilities["class 1"]
    assert (listed.row[listed.act == "yes"] - 1).tolist() == shares.nlargest(40).index.tolist()
    click(app, "Make ")
    assert (shares >= chosen(app, "threshold")["class 1"]).sum() == 40
    assert chosen(app, "costs") is None
    app.text_input("typed smoothing").set_value("1000").run()
    assert "it flagged 40 rows when you chose it" in text_of(app.main)
    click(app, "Choose it again")
    model = NaiveBayes(smoothing=1000, threshold=chosen(app, "threshold"))
    assert (cross_validate(model, X, y).predictions == "class 1").sum() == 40
    assert "have changed" not in text_of(app.main)


def test_every_page_gives_one_cost_beside_the_cheapest_fixed_decision():
    rule = {"costs": {"class 1": {"class 0": 10}, "class 0": {"class 1": 2}}}
    rule["threshold"] = {"class 1": 0.3}
    said = cross_validate(NaiveBayes(**rule), X, y).predictions
    cost = number((10 * (said < y) + 2 * (said > y)).mean())
    app = run_page("decide", TABLE, **rule, **{"decide.view": "Costs and priors"})
    assert f"A row costs {cost}, against 1 for the cheapest fixed decision" in text_of(app.main)
    assert f"cost per row {cost} Against 1 for the cheapest fixed decision." in text_of(app.sidebar)
    assert f"cost per row is {cost} for naive Bayes" in text_of(
        run_page("compare", TABLE, **rule).main
    )
    assert "A row of this table costs 1 with no model" in text_of(
        run_page("regions", TABLE, **rule).main
    )
    report = render(subject_of(build(project_of(app))), []).decode()
    for words in (f"A row costs {cost}, against 1 ", "&#39;class 0&#39; costs 10", "30% or more"):
        assert words in report


def test_a_what_if_on_a_file_says_what_shift_does():
    typed = {"decide.where": "colour = r; height > 0", "decide.view": "What if"}
    app = run_page("decide", TABLE, **typed, **{"overall.interest": "class 1"})
    project_of(app).new = file(X)
    app.run().multiselect("levers").select("height").run()
    said = text_of(app.text_input("lever.typed.height").set_value("-2").run().main)
    rows = (X.colour == "r") & (X.height > 0)
    found = shift(NaiveBayes().fit(X, y), X, {"height": lambda own: own - 2}, rows).loc["class 1"]
    turned = found.predicted_before - found.predicted_after
    assert f"height −2 turns {turned:.0f} of {rows.sum()} rows to 'class 0'" in said
    assert f"{number(found.expected_before)} → {number(found.expected_after)}" in said
    assert said.count("not what would happen") == 1
    assert len(app.dataframe[0].value["best move"]) == rows.sum()
    assert project_of(app).pages.overall.levers == {"height": ["-2"]}
    app.text_input("lever.typed.height").set_value("less").run()
    assert "The lever 'height' is not used. 'less' is not a number." in text_of(app.main)


@pytest.mark.parametrize(
    ("table", "role"),
    [(summary(), {"count": "Freq", "target": "admit"}), (customers(12), {"group": "customer"}),
     (drifting(120), {"time": "day", "costs": {"1": {"0": 3}}, "threshold": {"1": 0.4}})],
    ids=["count", "group", "time"],
)  # fmt: skip
def test_every_view_and_the_script_follow_a_role(table, role, tmp_path, monkeypatch, capsys):
    walk(table, **role, **{"compare.draws": 5})
    work = build(project_of(run_page("data", table, **role)))
    monkeypatch.chdir(tmp_path)
    table.to_csv("upload", index=False)
    exec(script_of(work), {})
    assert repr(work.held_out) in capsys.readouterr().out
    assert b"Where it is weak" in render(subject_of(work), ["findings", "regions", "comparison"])


def test_one_click_takes_a_count_or_a_group():
    click(app := run_page("data", summary(), target="admit"), "Take ")
    assert "300 rows" in text_of(app.main)
    loose = customers()  # With one row in eight the other way, they are not found unasked.
    loose.loc[::8, "label"] ^= 1
    click(app := run_page("check", loose), "Make ")
    assert "10 folds that keep each 'customer' whole" in text_of(app.sidebar)


def file(table):
    return File("rows.csv", table.to_csv(index=False).encode())


def test_a_saved_model_knows_its_own_table_from_another():
    for table, own in ((TABLE[::-1], True), (TABLE.assign(height=X.height + 1), False)):
        project = archive.opened(File("model.json", saved_bytes(NaiveBayes().fit(X, y))))
        project.table = file(table)
        assert settle(project).keeps_saved_statistics == own


def test_the_report_follows_the_test_file_and_c():
    project = archive.opened(file(TABLE[:120]))
    project.test, project.pages.compare.c = file(TABLE[120:]), 0.01
    report = render(subject_of(settle(project)), ["comparison"]).decode()
    assert "scored on the test file, and logistic regression has C = 0.01" in report


@pytest.mark.parametrize("source", ["manning", "weather_numeric", "penguins"])
def test_a_scored_file_takes_the_tables_place_and_undo_takes_it_back(source):
    app = run_page("decide", source, **{"decide.view": "Score a file"})
    project_of(app).new = file(later := load_example(source)[1:])
    click(app.run(), "Use these rows instead")
    assert f"The model now learns from the {len(later)} rows of rows.csv" in text_of(app.main)
    click(app, "Undo")
    click(app, "Add these rows")
    assert project_of(app).recipe.added == ()
    assert "The table has every row of rows.csv already" in text_of(app.main)
