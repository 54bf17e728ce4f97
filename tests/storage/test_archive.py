import io
import json
import random
import struct
import time
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes
from nbviz.cli import main
from nbviz.project import changes, links, whatif
from nbviz.project.choices import Decide, NewRows, Structure
from nbviz.project.files import File
from nbviz.project.workspace import build, settle
from nbviz.storage import archive
from nbviz.table.examples import examples
from nbviz.views import levers
from tests.tables import keywords, mixed, saved_bytes

SAMPLE = Path(__file__).parents[1] / "samples" / "project-version-1.nbviz"
# Li Hang's example 4.1, at λ = 0: 1/15 against 1/45. At λ = 1: 28/459 against 5/153.
AT_0, AT_1 = 3 / 4, 28 / 43


def repacked(change=lambda index: None, method=zipfile.ZIP_DEFLATED, **members):
    with zipfile.ZipFile(SAMPLE) as sample:
        parts = {name: sample.read(name) for name in sample.namelist()}
    change(index := json.loads(parts["nbviz.json"]))
    parts["nbviz.json"] = members.get("index", json.dumps(index))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as new:
        for name, content in parts.items():
            new.writestr(name, content)
    return buffer.getvalue()


def test_the_sample_of_version_1_opens_with_its_files_steps_and_scenarios():
    project = archive.opened(File("no suffix", SAMPLE.read_bytes()))
    assert project.table == File("李航.csv", examples()["lihang"].path.read_bytes())
    assert project.test.name == "test.csv"
    assert [step.label for step in project.history.trail()] == [
        "Set λ to 0", "Made 'X1' categorical", "Opened",
    ]  # fmt: skip
    assert project.history.following.label == "Set λ to 5"
    assert project.pages.explain.scenarios == {"The book's": {"X1": 2, "X2": "S"}}


def test_only_a_project_of_version_1_has_the_simple_tokeniser_and_keeps_it_for_good():
    project = archive.loads(archive.dumps(archive.loads(SAMPLE.read_bytes())))
    assert {step.recipe.tokeniser for step in project.history.steps} == {"simple"}
    assert changes.for_target(project, "X2").tokeniser == "simple"
    assert archive.loads(archive.dumps(links.of_example("lihang"))).recipe.tokeniser == "unicode"


def test_the_second_sample_keeps_roles_framing_the_threshold_and_what_was_decided():
    project = archive.loads(SAMPLE.with_name("project-version-1-decided.nbviz").read_bytes())
    work = settle(project)
    # Without the staff, 'bad' has 1 basic case and 3 plus, and the others have 6 and 2.
    bad, other = 5 / 14 * 2 / 6, 9 / 14 * 7 / 10
    why = NaiveBayes.holding(work.model).explain({"plan": "basic"})
    assert why.posterior.to_dict() == pytest.approx(
        {"bad": bad / (bad + other), "not bad": other / (bad + other)}
    )
    assert (work.model.settings.threshold, why.prediction) == ((0, 0.2), "bad")
    assert work.model.settings.costs == ((0, 5), (1, 0))
    assert len(work.folds.rows) == 12 - 6  # The first month's cases are not scored.
    by_shop = build(project, project.history.steps[2].recipe)
    assert str(by_shop.folds) == "3 folds that keep each 'shop' whole"
    assert (project.views, work.recipe.picked) == ({"decide": "What if"}, ["threshold"])
    assert work.pages.decide == Decide(
        budget=25, in_percent=True, gain=40, price=5, priors=True,
        where="plan = plus", on_table=True,
    )  # fmt: skip
    assert levers.named(work) == {"plan": ["basic"]}
    assert project.pages.overall.interest == "bad"


@pytest.mark.parametrize("name", ["penguins", "fake_accounts"])
def test_an_example_is_saved_with_its_table_and_reopens_as_itself(name):
    project = links.of_example(name, {"explain.name": "half a pair \ud800"})
    content = archive.dumps(project)
    assert archive.loads(content) == project
    tables = [f"table/{name}.csv"] * (name == "penguins")
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["nbviz.json", *tables]


def test_a_saved_model_and_a_name_with_a_path_in_it():
    project = archive.opened(File("../a/b.json", saved_bytes(NaiveBayes().fit(*mixed()))))
    content = archive.dumps(settle(project).project)
    assert archive.loads(content) == project
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["nbviz.json", "model/.._a_b.json"]


def first_recipe(index):
    return index["history"]["steps"][0]["recipe"]


DAMAGE = {
    "cut short": lambda: SAMPLE.read_bytes()[:-30],
    "is not a zip": lambda: b"a,b\n1,2\n",
    "not valid JSON": lambda: repacked(index="[" * 100_000),
    'lacks "format"': lambda: repacked(index="[]"),
    "no version": lambda: repacked(lambda index: index.pop("version")),
    "newer nbviz, in format version 4": lambda: repacked(lambda index: index.update(version=4)),
    "lacks gone.csv": lambda: repacked(lambda index: index["table"].update(content="gone.csv")),
    "no table and no model": lambda: repacked(lambda index: index.pop("table")),
    "no step 99": lambda: repacked(lambda index: index["history"].update(at=99)),
    "follows no earlier": lambda: repacked(lambda i: i["history"]["steps"][1].update(after=3)),
    "recipe.cut": lambda: repacked(lambda index: first_recipe(index).update(cut="two")),
    "unknown field `x`": lambda: repacked(lambda i: first_recipe(i).update(arguments={"x": 1})),
    "other than deflate": lambda: repacked(method=zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_project_is_refused_with_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        archive.opened(File("bad.nbviz", DAMAGE[cause]()))


def test_an_altered_byte_is_refused_or_changes_nothing():
    content, dice = SAMPLE.read_bytes(), random.Random(0)
    refused = 0
    for at in range(len(content)):
        altered = content[:at] + bytes([content[at] ^ dice.randrange(1, 256)]) + content[at + 1 :]
        try:
            assert archive.loads(altered) == archive.loads(content)
        except InputError:
            refused += 1
    assert refused > len(content) / 2


@pytest.mark.parametrize(
    ("member", "megabytes", "limit"), [(0, 65, "64 MB"), (1, 501, "500 MB"), (1, 4000, "1,000 MB")]
)
def test_an_oversized_project_is_refused_before_it_is_unpacked(member, megabytes, limit):
    first, *entries = repacked().split(b"PK\x01\x02")
    size = struct.pack("<I", megabytes * 2**20)
    entries[member] = entries[member][:20] + size + entries[member][24:]
    with pytest.raises(InputError, match=f"limit of {limit}"):
        archive.loads(b"PK\x01\x02".join([first, *entries]))


def test_a_member_that_hides_its_size_is_not_unpacked():
    first, entry, *others = repacked(index=b" " * 2**26).split(b"PK\x01\x02")
    bomb = b"PK\x01\x02".join([first, entry[:20] + struct.pack("<I", 9) + entry[24:], *others])
    started = time.process_time()
    with pytest.raises(InputError, match="altered"):
        archive.loads(bomb)
    assert time.process_time() - started < 0.05


def test_every_command_takes_a_project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("new.csv").write_text("X1,X2\n2,S\n")

    def printed(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr().out

    def negative(*words):
        return pd.read_csv(io.StringIO(printed("predict", *words)))["P(negative)"].item()

    assert negative(SAMPLE, "new.csv") == pytest.approx(AT_0)
    assert negative(SAMPLE, "new.csv", "--smoothing", 1) == pytest.approx(AT_1)
    printed("fit", SAMPLE, "-o", "model.json")
    assert negative("model.json", "new.csv") == pytest.approx(AT_0)
    assert list(json.loads(Path("model.json").read_bytes())["scenarios"]) == ["The book's"]

    table = (examples()["lihang"].path, "--kind", "X1=categorical", "--json")
    for own, same in [((), ("--target", "Y", "--smoothing", 0)), (("--target", "x2"),) * 2]:
        assert printed("evaluate", SAMPLE, "--json", *own) == printed("evaluate", *table, *same)

    printed("report", SAMPLE, "-o", "report.html")
    report = Path("report.html").read_text(encoding="utf-8")
    assert '<section id="scenarios">' in report
    assert '<section id="comparison">' not in report  # It was unticked.


@pytest.mark.slow
def test_tuning_a_project_is_tuning_its_table(tmp_path, capsys):
    (path := tmp_path / "wine.nbviz").write_bytes(archive.dumps(links.of_example("wine")))
    for source in ([path], [examples()["wine"].path, "--target", "cultivar"]):
        assert main(["evaluate", *map(str, source), "--tune"]) == 0
    printed = capsys.readouterr().out
    assert "auto-tuned anew" in printed
    assert printed[: len(printed) // 2] * 2 == printed


def test_a_missing_code_goes_with_a_project_into_its_model_and_new_rows(tmp_path, capsys):
    project = links.of_example("lihang", {"read": {"missing_in": [["X2", "L"]]}, "smoothing": 1})
    (path := tmp_path / "own.nbviz").write_bytes(archive.dumps(project))
    (new := tmp_path / "new.csv").write_text("X1,X2\n2,L\n2,\n")
    assert main(["predict", str(path), str(new)]) == 0
    printed = capsys.readouterr()
    assert pd.read_csv(io.StringIO(printed.out))["P(negative)"].nunique() == 1
    assert "left out" not in printed.err  # As it would be, if it were merely an unseen value.
    assert main(["fit", str(path), "-o", str(model := tmp_path / "model.json")]) == 0
    assert archive.opened(File("model.json", model.read_bytes())).recipe.read == project.recipe.read


def test_a_command_says_what_a_file_lacks(tmp_path, capsys):
    (stated := tmp_path / "stated.nbviz").write_bytes(archive.dumps(links.of_example("own_model")))
    (cut := tmp_path / "cut.nbviz").write_bytes(SAMPLE.read_bytes()[:300])
    causes = {stated: "without rows", cut: "damaged", examples()["wine"].path: "--target"}
    for path, cause in causes.items():
        assert main(["evaluate", str(path)]) == 2
        assert cause in capsys.readouterr().err


def test_the_sample_of_version_2_opens_with_its_scorecard_and_needs_no_new_search(monkeypatch):
    """Its table is generated. The step in use holds the score that it had when it was saved."""
    monkeypatch.setattr("nbviz.analysis.tune.nesting.Searcher", None)
    project = archive.loads((path := SAMPLE.with_name("project-version-2.nbviz")).read_bytes())
    with zipfile.ZipFile(path) as sample:
        then = json.loads(sample.read(archive.INDEX))["history"]["steps"][-1]["score"]
    work = settle(project)
    assert work.search.goal.scorecard
    assert not work.search.goal.pools_rare  # Its search is repeated as it was made.
    assert work.model.spec.min_rows == 0
    assert work.model.spec.by_column("pools") == {"home": {"mobile": ("boat", "van")}}
    assert (work.model.settings.dates, work.interest) == (("when",), 0)
    assert work.assessment.caveat.endswith("you picked the pools of 'home' on these rows.")
    assert work.held_out.log_loss == pytest.approx(then["log_loss"])
    assert work.held_out.value("cost") == pytest.approx(then["cost"])
    table = pd.read_csv(io.BytesIO(project.table.content))
    refitted = NaiveBayes(**keywords(project.recipe)).fit(table, table.pop("label"))
    assert pytest.approx(refitted.predict_proba(table)) == work.model.score(table)[0].posterior.T


def test_a_project_that_held_positions_opens_on_the_same_rows():
    """Its generated table has the ages 101 to 130, and no pet in the first four rows."""
    project = archive.loads(SAMPLE.with_name("project-version-2-rows.nbviz").read_bytes())
    settle(project)
    assert project.targets["pet"].explain.row == 8  # It was at position 3.
    assert project.pages.model == Structure()
    # It was at position 11 of those over 105, and undoing that filter no longer moves it.
    for step in (project.history.now, project.history.previous):
        work = build(project, step.recipe)
        assert whatif.described(work) == "Row 17, with town changed from 'north' to 'south'"


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ({"explain": "Nomogram", "model": "Graph"}, {"explain": "Why", "model": "Every feature"}),
        ({"tune": "Priors"}, {"tune": "Auto-tune", "decide": "Costs and priors"}),
        ({"share": "Score a file"}, {"decide": "Score a file"}),
    ],
)
def test_a_view_of_version_1_opens_under_its_name_today(then, now):
    assert archive.loads(repacked(lambda index: index.update(views=then))).views == now


def test_a_file_that_was_scored_under_share_keeps_its_matches_and_its_list():
    def score(index):
        index["new"] = index["test"]
        index["targets"]["Y"] |= {"share": {"columns": {"X1": "a"}}, "decide": {"budget": 3}}

    pages = archive.loads(repacked(score)).pages
    assert (pages.new, pages.decide.budget) == (NewRows(columns={"X1": "a"}, budget=3), 3)


@pytest.mark.parametrize(
    ("page", "then", "now"),
    [
        ("explain", {"locked": ["X1"]}, {"X2": []}),
        ("decide", {"changed": ["X1"], "values": {"X1": 2}, "shifted": {"X1": 1}}, {"X1": ["+2"]}),
        ("decide", {"changed": ["X1", "X2"], "values": {"X1": -0.5}}, {"X1": ["=-0.5"]}),
    ],
)  # fmt: skip
def test_locks_and_a_what_if_become_levers(page, then, now):
    project = archive.loads(repacked(lambda index: index["targets"]["Y"].update({page: then})))
    assert levers.named(settle(archive.loads(archive.dumps(project)))) == now


def test_an_earlier_project_keeps_the_kinds_that_it_had_though_the_classes_say_otherwise():
    rows = "".join(f"{at % 7},{'ab'[at % 2]},{'np'[at % 2]}\n" for at in range(60))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as old:
        history = {"steps": [{"number": 0, "label": "Opened", "recipe": {"target": "y"}}]}
        index = {"history": history, "table": {"name": "t.csv", "content": "t"}}
        old.writestr(archive.INDEX, json.dumps(index | {"format": "nbviz-project", "version": 2}))
        old.writestr("t", table := f"x,again,y\n{rows}")
    assert settle(archive.loads(content.getvalue())).model.kinds["again"] == "categorical"
    assert settle(archive.opened(File("t.csv", table.encode()))).model.kinds["again"] == "ignore"
