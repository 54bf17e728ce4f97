"""Random visits. Two plain stacks say where Undo and Redo must lead."""

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from hypothesis import settings
from hypothesis import strategies as draw
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from nbviz import NaiveBayes
from nbviz.project import caches, changes, whatif
from nbviz.project.files import File
from nbviz.storage import archive
from nbviz.table.kinds import FAMILIES
from nbviz.ui.state import history, opening, session
from nbviz.ui.state.visits import Visit
from tests.tables import keywords


def orders():
    random, late = np.random.default_rng(0), np.arange(40) % 2
    return pd.DataFrame({
        "weight": random.normal(late).round(3),
        "price": random.gamma(2 + late).round(3),
        "carrier": random.choice(["road", "air", "sea"], 40),
        "status": np.where(late, "late", "on time"),
    })  # fmt: skip


TABLE = orders()
CONTENT = TABLE.to_csv(index=False).encode()
COLUMNS = draw.sampled_from(list(TABLE))
ARGUMENTS = {
    "smoothing": draw.floats(-0.5, 5),  # Some of each are refused.
    "temperature": draw.floats(0, 3),
    "variance": draw.sampled_from(["mle", "sample", "shared"]),
    "priors": draw.sampled_from([None, "uniform", {"late": 1 / 3, "on time": 2 / 3}]),
    "costs": draw.sampled_from([None, {"late": {"on time": 7}}]),
    "kinds": draw.dictionaries(COLUMNS, draw.sampled_from(["parzen", "binned", "ignore"])),
    "weights": draw.dictionaries(COLUMNS, draw.floats(0, 2), max_size=1),
    "pairs": draw.sampled_from([None, [[["weight", "carrier"], [[0.5], None]]]]),
    "cap": draw.floats(0, 20),
    "bins": draw.sampled_from([3, "supervised", {"weight": (0.1, 0.7)}]),
}


def on_screen():
    work = session.current()
    logs = NaiveBayes.holding(work.model).predict_log_proba(work.X)
    return work.recipe, logs.tobytes()


class Visitor(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        st.session_state.clear()
        st.session_state["visit"] = Visit()
        opening.open_file(File("orders.csv", CONTENT))
        self.done, self.undone, self.pinned = [on_screen()], [], {}
        self.seen = {0: self.done[0]}

    def stepped(self):
        if (now := on_screen()) != self.done[-1]:
            self.done.append(now)
            self.undone.clear()
            self.seen[len(self.seen)] = now

    @rule(name=draw.sampled_from(list(ARGUMENTS)), data=draw.data(), optimistic=draw.booleans())
    def set_an_argument(self, name, data, optimistic):
        if history.apply(name, optimistic=optimistic, **{name: data.draw(ARGUMENTS[name])}):
            self.stepped()

    @rule(family=draw.sampled_from(FAMILIES))
    def choose_a_family(self, family):
        target = self.done[-1][0].target
        had = [own for own, _ in self.done if (own.target, own.family) == (target, family)]
        if history.take(family, changes.for_family(session.project(), family)):
            self.stepped()
        if had:
            assert keywords(self.done[-1][0]).get("kinds") == keywords(had[-1]).get("kinds")

    @rule(column=COLUMNS)
    def choose_a_target(self, column):
        had = [own for own in self.done if own[0].target == column]
        if history.take(column, changes.for_target(session.project(), column)):
            self.stepped()
        if had:
            assert self.done[-1] == had[-1]

    @rule(weight=draw.floats(-2, 2))
    def pin(self, weight):
        work = session.current()
        whatif.pin(work, "Mine", {"weight": weight})
        self.pinned.setdefault(work.target, set()).add(weight)

    @rule()
    def undo(self):
        history.undo()
        if len(self.done) > 1:
            self.undone.append(self.done.pop())

    @rule()
    def redo(self):
        history.redo()
        if self.undone:
            self.done.append(self.undone.pop())

    @rule(data=draw.data())
    def restore(self, data):
        number = data.draw(draw.sampled_from(list(self.seen)))
        history.restore(session.project().history.steps[number])
        assert on_screen() == self.seen[number]
        self.stepped()

    @rule()
    def look_at_an_example(self):
        key = session.visit().key
        opening.switch("lihang")
        history.apply("Elsewhere", smoothing=len(self.done))
        opening.switch(key)

    @rule()
    def refresh(self):
        before = session.visit()
        before.keep()
        st.session_state["visit"] = after = Visit()
        after.space = before.space
        after.follow(before.link())
        assert (after.project, after.key) == (before.project, before.key)

    @rule()
    def save_and_reopen(self):
        before = session.project()
        content = archive.dumps(before)
        caches._PARSED.cache.clear()  # As a new server would, it reads and counts again.
        st.session_state["visit"] = Visit()
        opening.open_file(File("orders.nbviz", content))
        assert session.project() == before

    @invariant()
    def nothing_is_lost(self):
        assert on_screen() == self.done[-1]
        work = session.current()
        rows = whatif.scenarios(work).values()
        assert {row["weight"] for row in rows} == self.pinned.get(work.target, set())

    def teardown(self):
        for _ in self.done:
            history.undo()
        assert on_screen() == self.seen[0]


@pytest.fixture(autouse=True)
def plain_session(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})


def test_undoing_everything_restores_the_start_and_a_reopened_project_predicts_the_same():
    run_state_machine_as_test(Visitor, settings=settings(max_examples=30, stateful_step_count=30))
