"""What an address leads to. Each `Visit` is a tab, in the space that it names."""

import pytest

from nbviz.project.files import File
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive
from nbviz.storage.home import OWNER, Home
from nbviz.ui.hosting import HOSTING
from nbviz.ui.state.visits import Visit

ROWS = b"carrier,class\n" + b"air,x\nsea,y\nair,y\n" * 4


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(HOSTING, "home", Home(tmp_path))
    monkeypatch.setattr(HOSTING, "launch", None)


def tab(space, query=()):
    visit = Visit(space)
    visit.follow(dict(query))
    visit.catch_up()
    return visit


def uploading(space, name="orders.csv"):
    visit = Visit(space)
    visit.add(archive.opened(File(name, ROWS)))
    return visit


def smooth(visit, value):
    take_step(visit.project, f"λ {value}", visit.project.recipe.but(smoothing=value))
    visit.catch_up()
    return visit


def smoothings(visit):
    steps = visit.project.history.trail()
    return [build(visit.project, step.recipe).model.settings.smoothing for step in steps]


def test_an_address_means_nothing_in_another_space():
    mine = uploading("mine")
    assert tab("mine", mine.link()).project == tab("mine").project == mine.project
    for key in (mine.key, f"../mine/{mine.key}"):
        theirs = tab("theirs", {"table": key})
        assert "no work at this address" in theirs.lost
        assert theirs.project.example == "penguins"


def test_a_shared_link_gives_one_copy_of_the_work_as_it_was_until_it_is_withdrawn():
    uploading("mine", "private.csv")
    mine = smooth(uploading("mine"), 2)
    assert mine.shared_link() is None
    mine.share()
    link = smooth(mine, 3).shared_link()
    theirs = smooth(tab("theirs", link), 4)
    assert smoothings(tab("theirs", link)) == [4, 2, 1]
    assert [entry.name for entry in theirs.space.entries().values()] == ["orders.csv"]
    assert smoothings(tab("mine", mine.link())) == [3, 2, 1]

    for wrong in (link["shared"][:-1], f"mine.{mine.key}.", "é"):
        assert "withdrawn" in tab("third", {"shared": wrong}).lost
    mine.withdraw()
    assert "withdrawn" in tab("third", link).lost
    mine.share()
    assert "withdrawn" in tab("third", link).lost
    link = mine.shared_link()
    mine.forget(mine.key)
    assert "withdrawn" in tab("third", link).lost
    assert smoothings(tab("theirs", theirs.link())) == [4, 2, 1]


def test_only_the_owner_gets_the_launch_file_and_finds_it_as_it_was_left():
    def launch(rows):
        HOSTING.launch = settle(archive.opened(File("orders.csv", rows))).project

    launch(ROWS)
    assert tab("theirs").project.example == "penguins"
    smooth(tab(OWNER), 2)
    launch(ROWS)
    again = tab(OWNER)
    assert smoothings(again) == [2, 1]
    assert "as you left it" in again.notice
    launch(ROWS + b"sea,x\n")
    changed = tab(OWNER)
    assert smoothings(changed) == [1]
    assert len(changed.space.entries()) == 2


def test_looking_at_an_example_writes_nothing(tmp_path):
    visit = tab("mine", {"example": "wine", "smoothing": "3"})
    visit.project.views["tune"] = "Weights"
    visit.switch("titanic")
    assert list(tmp_path.iterdir()) == []


def test_a_link_to_an_example_that_was_worked_on_is_a_step_and_keeps_its_scenarios():
    first = smooth(tab("mine", {"example": "wine", "explain.scenarios": '{"a": {"hue": 1}}'}), 3)
    assert tab("mine", first.link()).project == first.project
    link = {"example": "wine", "smoothing": "0", "explain.scenarios": '{"b": {"hue": 2}}'}
    second = tab("mine", link)
    assert smoothings(second) == [0, 3, 1]
    assert list(second.project.pages.explain.scenarios) == ["a", "b"]
    first.catch_up()
    assert smoothings(first) == [3, 1]
    second.forget("wine")
    assert (second.key, smoothings(second)) == ("wine", [1])


def test_a_tab_follows_another_and_says_when_its_work_is_forgotten():
    first = uploading("mine")
    second = smooth(tab("mine", first.link()), 2)
    first.catch_up()
    assert smoothings(first) == [2, 1]
    assert "changed in another tab" in first.notice
    second.forget(second.key)
    first.catch_up()
    assert "forgotten in another tab" in first.lost


def test_damaged_work_is_named_and_an_example_opens(tmp_path):
    uploading("mine")
    next(tmp_path.rglob("*.file")).unlink()
    visit = tab("mine")
    assert visit.told == ["'orders.csv' was not opened. One of its files is missing."]
    assert visit.project.example == "penguins"
