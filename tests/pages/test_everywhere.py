"""Every view of every page, on every example and under every family, and on awkward shapes."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from app import PAGES
from nbviz import NaiveBayes
from nbviz.places import APP
from nbviz.table.examples import examples
from nbviz.table.kinds import FAMILIES
from tests.analysis.heldout.test_together import subjects
from tests.headless import panel_of, run_page, text_of
from tests.tables import KINDS, WEIGHTED, mixed, saved_bytes

# These families leave these examples no column, which the first test checks too.
NO_COLUMN_LEFT = {
    ("sms_spam", "categorical"), ("sms_spam", "gaussian"),
    ("weather_nominal", "gaussian"), ("weather_nominal", "multinomial"),
    ("regions", "multinomial"), ("xor", "multinomial"),
}  # fmt: skip


def walk(source, **values):
    """Opens each page and each of its views. Each must answer, or say why it cannot apply."""
    for page in PAGES:
        app = run_page(page, source, **{"compare.draws": 5} | values)
        key = f"{page}.view"
        views = next((c.options for c in app.segmented_control if c.key == key), [])
        for view in [None, *views[1:]]:
            if view:
                app.segmented_control(key=key).set_value(view).run()
            assert not app.exception, (page, view, app.exception[0].message)
            markup = "".join(element.proto.body for element in app.main.get("html"))
            said = text_of(app.main)
            answered = 'class="nb-answer' in markup or 'class="nb-notice' in markup or panel_of(app)
            assert answered or "needs more rows than classes" in said, (page, view)
            assert "were not used" not in said
            assert not {"nan", "nan%", "inf", "-inf", "None"} & set(said.split()), (
                page,
                view,
                said,
            )


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("example", examples())
def test_every_example_under_every_family(example, family):
    """Each example is walked through under one family, in turn, and opened under the others."""
    usable = [each for each in FAMILIES if (example, each) not in NO_COLUMN_LEFT]
    if family not in usable:
        for page in PAGES:
            assert "Try the family auto" in text_of(run_page(page, example, family=family).main)
    elif family == usable[list(examples()).index(example) % len(usable)]:
        walk(example, family=family)
    else:
        assert panel_of(run_page("explain", example, family=family))


def table(rows, columns, classes, name="feature {}".format):
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    cells = {
        name(at): random.normal(y).round(2)
        if at % 2
        else np.take([*"abc"], random.binomial(2, 0.3 + 0.4 * (y % 2)))
        for at in range(columns)
    }
    return pd.DataFrame(cells | {"label": [f"{name(k)}!" for k in y]})


def every_kind():
    X, y = mixed(rows=80, gaps=0.3)
    return X.assign(label=y)


SHAPES = {
    "long names": lambda: table(60, 4, 3, ("a name that goes on and on, " * 5 + "{}").format),
    "Chinese": lambda: table(60, 4, 3, "这是一个相当长的中文名称第{}号".format),
    "20 classes": lambda: table(300, 4, 20),
    "2,000 features": lambda: table(20, 2000, 2),
    "4 rows": lambda: table(4, 2, 2),
    "a row a class": lambda: table(2, 2, 2),
    "one feature": lambda: table(30, 1, 2),
    "nothing varies": lambda: table(30, 0, 2).assign(x=1.5, word="same"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_awkward_shapes(shape):
    walk(SHAPES[shape](), target="label")


@pytest.mark.parametrize(
    "settings",
    [
        {"smoothing": 0, "variance_floor": 0},
        {
            "priors": {"class 0": 0, "class 1": 0.5, "class 2": 0.5},
            "temperature": 3,
            "costs": {"class 1": {"class 2": 9}},
        },
        {"variance": "shared"},
    ],
    ids=["no smoothing", "a decision rule", "shared variance"],
)
def test_every_kind_with_gaps(settings):
    walk(every_kind(), kinds=KINDS, **settings)


@pytest.mark.parametrize("smoothing", [0, 1])
def test_weights_a_cap_and_pairs(smoothing):
    chosen = WEIGHTED | {name: list(WEIGHTED[name].items()) for name in ("pairs", "weights")}
    walk(every_kind(), kinds=KINDS, smoothing=smoothing, **chosen | {"cap": smoothing * 4 or None})


def test_a_saved_model_without_its_rows():
    walk(saved_bytes(NaiveBayes(kinds=KINDS).fit(*mixed())))
    walk(saved_bytes(NaiveBayes(kinds=KINDS, **WEIGHTED).fit(*mixed())))


IDEAS = (APP / "docs" / "ideas.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("link", re.findall(r"\(http://127\S*?/(\w*\?\S*view=[^)]*)\)", IDEAS))
def test_a_link_in_the_manual_opens_the_view_that_it_names(link):
    page, _, query = link.partition("?")
    page, values = page or "explain", dict(parse_qsl(query))
    app = run_page(page, values.pop("example"), **values)
    assert values[f"{page}.view"] in [own.value for own in app.main.get("button_group")]


@pytest.mark.parametrize("smoothing", [0, 1])
def test_pools_directions_and_dates(smoothing):
    X, y = mixed(rows=120, classes=2)
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(120) * 31, "h")
    shaped = {
        "pool": {"colour": {"warm": ["r", "m"]}, "when (weekday)": {"end": ["Saturday", "Sunday"]}},
        "monotone": {"height": "class 1", "age": "class 0"},
        "dates": ["when"],
        "pairs": [["colour", "when (weekday)"]],
    }
    rows = X[["colour", "height", "age"]].assign(when=when, label=y)
    walk(rows, target="label", smoothing=smoothing, **shaped)
    walk(saved_bytes(NaiveBayes(**shaped).fit(rows.drop(columns="label"), y)))


@pytest.mark.parametrize("smoothing", [0, 1])
def test_phrases(smoothing):
    kinds = {"remark": "phrases"}
    rows = every_kind()[["remark", "colour", "label"]]
    walk(rows, kinds=kinds, smoothing=smoothing)
    walk(saved_bytes(NaiveBayes(kinds=kinds).fit(rows.drop(columns="label"), rows["label"])))


def test_a_table_with_a_unit():
    walk(subjects(count=24, columns=2), target="y")
