import pytest

from nbviz import InputError
from nbviz.project import changes, links
from nbviz.project.history import MAX_STEPS, History
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import build, take_step
from nbviz.table.examples import examples
from tests.tables import keywords


@pytest.mark.parametrize("name", examples())
def test_every_setting_of_an_example_has_a_field(name):
    project = links.of_example(name)
    values = links.values_of(project) | keywords(project.recipe)
    values.pop("spec", None)
    assert values == examples()[name].settings
    assert links.written(project) == {}


def test_a_link_holds_what_differs_from_its_example_and_gives_it_back():
    values = {"smoothing": 1, "model.view": "Weights", "model.feature": "2", "check.by": "a"}
    project = links.of_example("lihang", values)
    query = links.written(project)
    assert query == {
        "smoothing": "1.0", "model.view": "Weights", "model.feature": '"2"', "check.by": "a",
    }  # fmt: skip
    assert links.of_example("lihang", links.parsed(query)) == project


def test_a_link_carries_the_settings_of_columns_and_pairs():
    chosen = {"kinds": {"year": "ignore"}, "pairs": [["island", "sex"]], "gaps": ["sex"], "cap": 9}
    project = links.of_example("penguins", chosen | {"weights": [[["sex", "island"], 0.5]]})
    assert links.of_example("penguins", links.parsed(links.written(project))) == project


@pytest.mark.parametrize("junk", [{"cut": "x"}, {"read": 3}, {"stated": {"priors": []}}])
def test_a_setting_of_the_wrong_type_is_refused_by_name(junk):
    with pytest.raises(InputError, match=next(iter(junk))):
        links.of_example("wine", junk)


def test_a_long_history_keeps_its_start_and_the_last_of_each_target():
    history = History.of(Recipe(target="a"))
    history.take("Tuned a", tuned := Recipe(target="a").but(smoothing=7))
    for smoothing in range(2 * MAX_STEPS):
        history.take("Tried b", Recipe(target="b").but(smoothing=smoothing))
    assert len(history.steps) == len(list(history.trail())) == MAX_STEPS
    assert history.steps[0].recipe == Recipe(target="a")
    assert history.latest(target="a") == tuned


def test_each_cut_of_a_target_keeps_its_own_costs():
    project = links.of_example("penguins", {"target": "body_mass_g", "cut": 2})
    light, heavy = build(project).model.names
    take_step(project, "Costs", two := project.recipe.but(costs={light: {heavy: 5}}, smoothing=2))
    take_step(project, "Three", changes.for_cut(project, 3))
    assert keywords(project.recipe) == {"smoothing": 2}
    assert changes.for_cut(project, 2) == two


def test_another_header_brings_another_target_and_going_back_brings_the_first():
    project = links.of_example("wine", {"smoothing": 3})
    first = project.recipe
    take_step(project, "No header", changes.for_reading(project, {"header_row": 0}))
    assert project.recipe.target != "cultivar"
    assert changes.for_reading(project, {}) == first
