import numpy as np
import pandas as pd
import pytest

from nbviz.project import links
from nbviz.ui.regions.views import VIEWS
from tests.headless import opened, project_of, run_page, text_of
from tests.tables import KINDS, mixed


def generated(rows, features, classes):
    y = np.arange(rows) % classes
    X = np.random.default_rng(0).normal(y[:, None], size=(rows, features)).round(3)
    return pd.DataFrame(X).add_prefix("f").assign(label=[f"class {k}" for k in y])


def rerun(app, **values):
    links.choose(project_of(app), values)
    assert not app.run().exception
    return app


AWKWARD = {
    "every kind": (
        pd.concat(mixed(rows=120, gaps=0.3), axis=1),
        {"kinds": KINDS, "smoothing": 0, "temperature": 2.0, "costs": {"class 0": {"class 1": 5}}},
    ),
    "4 rows": (generated(4, 3, 2), {}),
    "100 classes": (generated(1000, 3, 100), {}),
    "text": ("manning", {"smoothing": 0}),
    "Chinese": ("watermelon", {}),
    "counts": ("wine", {"family": "multinomial"}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_of_regions_draws(name):
    source, values = AWKWARD[name]
    app = run_page("regions", source, **values, **{"regions.points": True})
    app.selectbox(key="regions.cell").set_value((0, 0)).run()
    assert "Posterior" in text_of(app.main)
    for view in VIEWS:
        assert len(rerun(app, **{"regions.view": view}).main.get("plotly_chart")) == 1


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_and_picture_of_check_draws(name):
    source, values = AWKWARD[name]
    app = run_page("check", source, **values)
    for key in [button.key for button in app.main.button if button.key.startswith("picture")]:
        assert len(app.button(key=key).click().run().main.get("plotly_chart")) == 1
    assert len(rerun(app, **{"check.view": "Dependence"}).main.get("plotly_chart")) == 1
    assert " seen of " in text_of(rerun(app, **{"check.view": "Findings"}).main)


def test_pages_that_cannot_apply_say_why():
    assert "need two features" in text_of(run_page("regions", generated(60, 1, 2)).main)
    alone = run_page("check", generated(60, 1, 2), **{"check.view": "Dependence"})
    assert "needs two features" in text_of(alone.main)
    for page in ("regions", "check"):
        assert "needs rows" in text_of(run_page(page, "fake_accounts").main)


def test_the_headline_of_xor():
    said = text_of(run_page("regions", "xor").main)
    assert said.startswith("Guessing gets 50% right, going by the cell 100%, and naive Bayes 5")


def test_typed_edges_count_the_rest_apart_and_bad_ones_are_refused():
    app = run_page("regions", "regions")
    opened(app, "regions.cutting").text_input(key="regions.edges.across").set_value("0, 2, 6")
    opened(app, "regions.cutting")
    assert "270 rows beyond the edges" in text_of(app.main)
    assert "of the 12 cells" in text_of(app.main)
    app.text_input(key="regions.edges.across").set_value("3, 2, 1")
    opened(app, "regions.cutting")
    assert "numbers that increase" in text_of(app.main)
    assert "of the 36 cells" in text_of(app.main)
    assert "numbers that increase" not in text_of(app.main.get("popover")[0])


def test_the_answer_says_which_model_it_is_about():
    said = text_of(run_page("regions", "regions").main)
    assert "just 'x' and 'y', cut into ranges. Any other score is about" in said


def test_one_of_many_classes_is_set_against_the_rest():
    app = run_page("regions", "penguins")
    assert "Overall, Adelie : Chinstrap : Gentoo = 151:68:123" in text_of(app.main)
    app.selectbox(key="regions.order").set_value("Chinstrap").run()
    assert "Chinstrap : the rest = 68:" in text_of(app.main)


@pytest.mark.parametrize("junk", ["nonsense", 99, ["a", {}], {"body_mass_g": [1]}])
def test_choices_from_a_link_are_checked(junk):
    names = ["across", "up", "across_word", "up_word", "cells", "spacing", "edges", "order"]
    names += ["points", "view", "cell"]
    for example in ("penguins", "manning"):
        app = run_page("regions", example, **{f"regions.{name}": junk for name in names})
        assert "going by the cell" in text_of(app.main)


def test_a_remedy_reports_its_effect_and_can_be_undone():
    table = generated(600, 2, 2)
    app = run_page("check", table.assign(copy=table["f0"]))
    assert "'f0' and 'copy' say the same thing twice" in text_of(app.main)
    remedy = next(button for button in app.main.button if button.key.startswith("remedy"))
    said = text_of(remedy.click().run().main)
    assert "All clear" in said
    assert "same thing twice" not in said
    assert "Switched off 'copy'. Held-out accuracy" in said
    assert "same thing twice" in text_of(app.button(key="undo").click().run().main)


@pytest.mark.parametrize("name", AWKWARD)
def test_slices_draw(name):
    source, values = AWKWARD[name]
    assert "slice" in text_of(run_page("check", source, **values, **{"check.view": "Slices"}).main)


def test_a_slice_with_more_of_one_mistake_heads_the_answer():
    # Both regions get 4 in 5 right. The north's mistakes are all misses, the south's all alarms.
    rows = [("north", "up", "yes"), ("north", "down", "no")] * 400
    rows += [("south", "up", "yes"), ("south", "down", "no")] * 400
    rows += [("north", "down", "yes"), ("south", "up", "no")] * 200
    table = pd.DataFrame(rows, columns=["region", "signal", "class"])
    chosen = {"check.view": "Slices", "check.by": "region"}
    said = text_of(run_page("check", table, kinds={"region": "ignore"}, **chosen).main)
    assert "One kind of mistake is clearly commoner in 2 of 2 slices" in said
    assert "north, the model gets 33.3% of the 600 'yes' rows wrong, against 0% elsewhere" in said


def test_slices_whose_shares_are_misjudged_are_counted_beside_the_one_that_is_named():
    # The signal is right 4 times in 5 everywhere. Its errors all lean one way in the north, and
    # the other way in the south, which a model without the region cannot know.
    north = [("north", "up", "yes")] * 400 + [("north", "down", "yes")] * 200
    north += [("north", "down", "no")] * 400
    south = [("south", "down", "no")] * 400 + [("south", "up", "no")] * 200
    south += [("south", "up", "yes")] * 400
    table = pd.DataFrame(north + south, columns=["region", "signal", "class"])
    app = run_page("check", table, kinds={"region": "ignore"}, **{"check.view": "Slices"})
    assert "No slice is predicted clearly worse" in text_of(app.main)
    assert "It also misjudges how common a class is in 1 other slice." in text_of(app.main)
