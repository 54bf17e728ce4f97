import re

import pytest

from nbviz import NaiveBayes, load_example
from nbviz.project.files import File
from nbviz.project.workspace import build
from nbviz.views import new_rows
from nbviz.views.reporting import subject_of
from tests.headless import project_of, run_page, text_of
from tests.tables import saved_bytes, subscribers

LISTS = "Download (the ranked list|CSV|Excel)$"


def scoring(source="penguins", **values):
    return run_page("decide", source, **{"decide.view": "Score a file"} | values)


def give(app, name, content):
    new_rows.take_file(build(project_of(app)), File(name, content.encode()))
    assert not app.run().exception
    return app


def test_scoring_says_what_did_not_match():
    app = give(scoring(), "new.csv", "island,body_mass_g\nAtlantis,9000\nDream,3500\n")
    said = text_of(app.main)
    for part in ("2 rows of new.csv", "Absent", "'Atlantis'", "1 value outside the training"):
        assert part in said
    assert app.dataframe[0].value.sort_values("row")["island"].tolist() == ["Atlantis", "Dream"]
    assert "was not scored. None of the model's" in text_of(give(app, "x.csv", "a\n1\n").main)


def test_an_absent_column_is_matched_by_hand_and_stays_so_for_the_next_file():
    app = give(scoring(), "new.csv", "place,weight\nDream,3500\n")
    assert "None of the model's columns" in text_of(app.main)
    app.selectbox("new.column.body_mass_g").select("weight").run()
    assert project_of(app).pages.new.columns == {"body_mass_g": "weight"}
    said = text_of(give(app, "next.csv", "weight\n9000\n").main)
    assert "body_mass_g: 1 value outside" in said


@pytest.mark.parametrize(
    ("example", "values"),
    [
        ("titanic", {"kinds": {"name": "text", "fare": "binned", "age": "lognormal"}}),
        ("titanic", {"where": ["age > 18"], "gaps": ["fare"], "priors": "uniform"}),
        ("wine", {"family": "multinomial"}),
        ("penguins", {"pool": {"island": {"south": ["Dream", "Biscoe"]}}}),
    ],
)
def test_every_feature_is_pictured_then_and_now(example, values):
    table = load_example(example)
    first = table.select_dtypes("float").columns[0]
    moved = table.assign(**{first: table[first] * 30}).to_csv(index=False)
    app = give(scoring(example, **values), "new.csv", moved)
    assert re.match("'.*' ha(s|ve) changed since training", text_of(app.main))
    assert "Expected against actual" in text_of(app.main)
    for name in app.selectbox("new.feature").options:
        assert not app.selectbox("new.feature").select(name).run().exception
        assert len(app.main.get("plotly_chart")) == 1


def test_a_saved_model_pictures_drift_without_its_table():
    table = load_example("penguins")
    saved = saved_bytes(NaiveBayes().fit(table.drop(columns="species"), table.species))
    heavier = table.assign(body_mass_g=table.body_mass_g + 1000).to_csv(index=False)
    said = text_of(give(scoring(saved), "new.csv", heavier).main)
    assert "'body_mass_g' has changed since training" in said
    found = re.search(r"values of ([\d,]+) or more went from (\S+)% to (\S+)% of the rows", said)
    edge, *shares = (float(text.replace(",", "")) for text in found.groups())
    true = [100 * (table.body_mass_g + added >= edge).sum() / len(table) for added in (0, 1000)]
    assert shares == pytest.approx(true, abs=0.05)


def test_each_file_has_its_own_budget_and_hands_on_only_its_share():
    table = load_example("penguins")
    app = give(scoring(**{"decide.budget": 86}), "new.csv", table[:40].to_csv(index=False))
    assert "Act on 10 of 40 rows" in text_of(app.main)  # 86 of 344 is a quarter.
    app.text_input("new.budget").set_value("30").run()
    assert "Act on 30 of 40 rows" in text_of(app.main)
    assert project_of(app).pages.decide.budget == 86
    give(app, "next.csv", table[:20].to_csv(index=False))
    assert "Act on 15 of 20 rows" in text_of(app.main)
    app.segmented_control(key="new.unit").set_value("%").run()
    give(app, "last.csv", table[:8].to_csv(index=False))
    assert app.text_input("new.budget").value == "75"
    assert "Act on 6 of 8 rows" in text_of(app.main)


def test_a_saved_model_gives_a_file_its_moves_without_a_table():
    X, y = subscribers()
    model = NaiveBayes().fit(X, y)
    app = scoring(saved_bytes(model), **{"overall.levers": {"contract": ["yearly"]}})
    assert "best move" in give(app, "new.csv", X.to_csv(index=False)).dataframe[0].value
    app.segmented_control(key="decide.view").set_value("What if").run()
    leaving = X[model.predict(X) == "leaves"]
    turned = (model.predict(leaving.assign(contract="yearly")) == "stays").sum()
    assert f"contract = yearly turns {turned} of {len(leaving)} rows" in text_of(app.main)


def test_a_files_budget_is_no_rule_for_the_meeting():
    app = give(scoring(), "new.csv", load_example("penguins").to_csv(index=False))
    app.text_input("new.budget").set_value("30").run()
    assert subject_of(build(project_of(app))).budget is None


@pytest.mark.parametrize(("view", "key"), [("Budget", "decide"), ("Score a file", "new")])
def test_a_refused_budget_downloads_nothing(view, key):
    app = give(scoring(**{"decide.view": view}), "new.csv", "island\nDream\n")
    for typed, refused in (("ten", True), ("1", False)):
        app.text_input(f"{key}.budget").set_value(typed).run()
        lists = [b for b in app.main.get("download_button") if re.search(LISTS, b.proto.label)]
        assert {button.proto.disabled for button in lists} == {refused}
