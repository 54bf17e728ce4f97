"""Wherever the panel's sliders stand, it shows what `explain` gives for those values and that λ."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes
from nbviz.analysis.explain.inputs import TextInput
from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.analysis.explain.panel import panel
from nbviz.analysis.explain.texts import with_count
from nbviz.markup.panel import dressed, panel_script
from nbviz.table.words import Splitter
from nbviz.wording import from_log
from tests.tables import KINDS, WEIGHTED, mixed

pytestmark = pytest.mark.browser

X, Y = mixed(rows=90)
ROW = X.dropna().iloc[0].to_dict() | {"remark": "good slow slow"}
MODELS = {
    "textbook": {},
    "weights, a cap and pairs": WEIGHTED | {"temperature": 1.3},
    "weights and pairs": WEIGHTED | {"cap": None, "costs": {"class 0": {"class 1": 6}}},
    "gaps": {"gaps": ["colour", "height", "visits"], "weights": {"height (gap)": 0.5}},
}

MOVE = """([name, at]) => {
  const named = (label) => [...document.querySelectorAll("[aria-label]")]
    .find((each) => each.getAttribute("aria-label") === label);
  if (at === null) return named(`Clear ${name}`).click();
  named(name).value = at;
  named(name).dispatchEvent(new Event("input"));
}"""
READ = """() => {
  const texts = (parent, what) => [...parent.querySelectorAll(what)].map((e) => e.textContent);
  return {
    posterior: JSON.parse(document.querySelector(".nb-posteriors").dataset.posterior),
    answer: texts(document, ".nb-answer h2, .nb-answer > p"),
    lines: [...document.querySelectorAll(".nb-panel-line:not(.nb-panel-head)")].map((row) => ({
      role: row.classList[1].replace("nb-line-", ""),
      name: texts(row, ".nb-panel-name")[0], caption: texts(row, ".nb-panel-caption")[0],
      cells: texts(row, ".nb-panel-class b"), beside: texts(row, ".nb-panel-class small"),
      working: texts(row, ".nb-panel-steps > span:not(.nb-chip)"),
      note: texts(row, ".nb-panel-steps p")[0] ?? "", effect: texts(row, ".nb-panel-effect")[0],
    })),
  };
}"""
POSTERIOR_AFTER_EACH = f"steps => steps.map((step) => (({MOVE})(step), ({READ})().posterior))"


@pytest.fixture
def mounted(page):
    def mount(why, turning=False, **options):
        payload = dressed(panel(why, **options), why, None if turning else why.contrast)
        page.set_content("<div></div>")
        start = f"{panel_script()}; mountPanel(document.querySelector('div'), JSON.parse(data))"
        page.evaluate(f"(data) => {{ {start} }}", json.dumps(payload, allow_nan=False))
        return page, payload

    return mount


def wander(page, payload, row, moves):
    """Yields the row and λ after each move of every slider. λ is 0 every other time."""
    random, smoothings = np.random.default_rng(0), payload["smoothings"]
    for move in range(moves):
        layer = int(random.integers(len(smoothings))) * (move % 2)
        steps = [["λ", layer]]
        for own in payload["controls"]:
            at = int(random.integers(len(own["values"])))
            at = None if not own["word"] and random.random() < 0.2 else at
            steps.append([own["label"], at])
            value = None if at is None else own["values"][at]
            if own["word"]:
                value = with_count(row[own["column"]], {own["word"]: value}, Splitter())
            row = row | {own["column"]: value}
        page.evaluate(f"steps => steps.forEach({MOVE})", steps)
        yield row, smoothings[layer]


@pytest.mark.parametrize("name", MODELS)
def test_every_number_and_fraction_of_every_kind(mounted, name):
    model = NaiveBayes(kinds=KINDS, **MODELS[name]).fit(X, Y)
    page, payload = mounted(first := model.explain(ROW))
    page.get_by_label("Working").check()
    for row, smoothing in wander(page, payload, ROW, 8):
        why, shown = model.with_settings(smoothing=smoothing).explain(row), page.evaluate(READ)
        assert shown["posterior"] == pytest.approx(why.posterior.tolist(), rel=1e-9)
        headline, reason = shown["answer"]
        assert headline == f"label: {why.prediction}, {why.chances()[why.decision]}"
        if np.isfinite(why.total).all():  # Among vetoes, which one is named is a matter of order.
            assert reason == f"{cost_sentence(why)} {sentence(why, first.contrast)}".strip()
        check_lines(why, shown["lines"], same_contrast=why.contrast == first.contrast)


def check_lines(why, shown, same_contrast):
    """Python's table has two products and posteriors if there is a temperature."""
    expected, last = why.lines(), {own["role"]: own for own in shown}
    ends = {line.role: line for line in expected}
    for role in ("prior", "product", "posterior"):
        assert last[role]["cells"] == list(ends[role].cells)
    assert last["prior"]["beside"] == list(ends["prior"].arithmetic)
    assert last["posterior"]["beside"] == list(ends["posterior"].arithmetic)
    if not why.verdict.impossible[0]:
        assert last["posterior"]["caption"].endswith(f"their sum, {ends['evidence'].cells[0]}")
    assert last["likelihood"]["cells"] == [from_log(log) for log in why.total]
    if why.temperature != 1:
        before = next(line for line in expected if line.role == "posterior")
        assert [text.split()[0] for text in last["heat"]["working"]] == list(before.cells)
    if why.model.settings.costs:
        assert last["cost"]["cells"] == list(ends["step"].cells)
    factors = {own["name"]: own for own in shown if own["role"] == "factor"}
    for factor, line in zip(why.factors, expected[1:], strict=False):
        name = line.name.split(" = ")[0].split(", ")[0]
        if name == "remark":  # A text with no words has no line of its own.
            continue
        own = factors[name]
        assert own["cells"] == list(line.cells)
        # A Poisson rate is shown as its fraction alone.
        fractions = [re.sub(r"(^rate .*?) = \S+", r"\1", how) for how in line.arithmetic]
        if line.role == "factor" and factor.raw is None:
            assert own["beside"] == fractions
        elif line.role == "factor":
            assert own["beside"] == [""] * 3
            ending = [f" → {cell}" if factor.weight != 1 else "" for cell in line.cells]
            assert own["working"] == [how + end for how, end in zip(fractions, ending, strict=True)]
            assert "=" not in own["effect"]
        if same_contrast and line.role == "factor":
            assert own["note"].endswith(line.note)


@pytest.mark.parametrize("costs", [None, {"class 0": {"other": 0.1}}])
def test_a_threshold_decides(mounted, costs):
    y = Y.where(Y == "class 0", "other")
    model = NaiveBayes(kinds=KINDS, threshold={"class 0": 0.02}, costs=costs).fit(X, y)
    page, payload = mounted(model.explain(ROW))
    overruled = 0
    for row, smoothing in wander(page, payload, ROW, 16):
        why, shown = model.with_settings(smoothing=smoothing).explain(row), page.evaluate(READ)
        decided = "class 0" if why.posterior["class 0"] >= 0.02 else "other"
        assert shown["answer"][0].startswith(f"label: {decided},")
        assert shown["answer"][1].startswith(cost_sentence(why))
        assert ["2%", ""] in [own["cells"] for own in shown["lines"] if own["name"] == "Threshold"]
        overruled += decided != why.posterior.idxmax()
    assert overruled


def test_what_has_no_line_still_counts_and_follows_the_smoothing(mounted):
    model = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(X, Y)
    page, payload = mounted(model.explain(ROW), handles=[("height", ""), ("visits", "")])
    for row, smoothing in wander(page, payload, ROW, 6):
        expected = model.with_settings(smoothing=smoothing).explain(row).posterior
        assert page.evaluate(READ)["posterior"] == pytest.approx(expected.tolist(), rel=1e-9)


def test_every_stop_of_every_slider_among_many_features_and_chinese_words(mounted):
    random, y = np.random.default_rng(0), np.arange(60) % 3
    table = pd.DataFrame({f"x{at}": random.poisson(2 + y) + 0.0 for at in range(30)})
    texts = np.array(["好吃 good food", "难吃，bad food", "不好吃 fine"])
    table["t"] = texts[(y + (table.x0 > 3)) % 3]
    kinds = ["gaussian", "parzen", "binned", "categorical", "counts"] * 6 + ["text"]
    model = NaiveBayes(kinds=dict(zip(table, kinds, strict=True)), smoothing=0.1).fit(table, y)
    row = table.iloc[0].to_dict() | {"t": "Good, good 不好吃!"}
    page, payload = mounted(model.explain(row))
    # Ten columns show, of which one is the text.
    assert payload["rest"]["label"] == "21 others"
    assert {"good", "不好", "好吃"} < {factor["word"] for factor in payload["factors"]}
    for own in payload["controls"]:
        values = own["values"]
        steps = [[own["label"], at] for at in [*range(len(values)), own["at"]]]
        found = page.evaluate(POSTERIOR_AFTER_EACH, steps)
        if own["word"]:
            values = [with_count(row["t"], {own["word"]: times}, Splitter()) for times in values]
        expected = model.predict_proba(pd.DataFrame(row | {own["column"]: values}))
        assert np.array(found[:-1]) == pytest.approx(expected)


@pytest.mark.parametrize("weighting", [{}, {"weights": {"t": 0.6}, "cap": 2}])
def test_pairs_of_words_follow_their_words_sliders_with_or_without_a_line(mounted, weighting):
    random, names = np.random.default_rng(0), np.array(["not", "good", "bad", "very", "so", "好吃"])
    texts = pd.DataFrame({"t": [" ".join(random.choice(names, 6)) for _ in range(120)]})
    model = NaiveBayes(kinds={"t": "phrases"}, **weighting).fit(texts, np.arange(120) % 3)
    feature = TextInput(model.fitted_model(), "t")
    start = "Not good, very very bad and not so 好吃"
    text = feature.slid(start, start, "good", 0)
    lines = [("t", word) for word in ("", "not", "good", "very", "not good", "bad and", "好吃")]
    page, payload = mounted(
        model.explain({"t": text}), before=model.explain({"t": start}), handles=lines
    )
    assert len(payload["controls"]) == 3
    assert payload["rest"]["moving"]
    for _ in range(20):
        control, at, layer = random.choice(payload["controls"]), *random.integers([2, 10]).tolist()
        page.evaluate(MOVE, [control["label"], at])
        page.evaluate(MOVE, ["λ", layer])
        text = feature.slid(text, start, control["word"], at)
        moved = model.with_settings(smoothing=payload["smoothings"][layer])
        expected = moved.explain({"t": text}).posterior.tolist()
        assert page.evaluate(READ)["posterior"] == pytest.approx(expected, rel=1e-9)


def test_the_sentence_and_the_bars_take_the_same_side_after_the_verdict_turns(mounted):
    table = pd.DataFrame({"sky": ["dull"] * 4 + ["fine"] * 4})
    why = NaiveBayes().fit(table, ["no"] * 4 + ["yes"] * 4).explain({"sky": "dull"})
    page, _ = mounted(why, turning=True)
    page.evaluate(MOVE, ["sky", 1])
    assert "for 'yes' is sky = fine (×5)" in page.evaluate(READ)["answer"][1]  # 5/6 over 1/6
    effects = page.locator(".nb-panel-effect:not(:empty)")
    assert effects.all_inner_texts() == ["1 to 1", "×5", "5 to 1"]
