import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from nbviz import NaiveBayes
from nbviz.analysis.structure.profiles import lone_value, profiles
from nbviz.model.training import Training
from nbviz.table.columns import Column

RANDOM, Y = np.random.default_rng(0), np.arange(1200) % 4 == 0
TABLE = pd.DataFrame({
    "noise": np.where(RANDOM.random(1200) < 0.2, np.nan, RANDOM.normal(size=1200)),
    "reading": RANDOM.lognormal(3 * Y, 2),
    "ward": np.where(RANDOM.random(1200) < 0.3 + 0.2 * Y, "north", "south"),
    "assay": np.where(~Y & (RANDOM.random(1200) < 0.3), np.nan, RANDOM.normal(size=1200)),
})  # fmt: skip


@pytest.fixture(scope="module")
def found():
    model = NaiveBayes().fit(TABLE, Y)
    return {p.column: p for p in profiles(Training.of(TABLE, Y), model.kinds_)}


def test_the_strongest_comes_first(found):
    assert list(found) == ["reading", "assay", "ward", "noise"]
    nats, bits = mutual_info_score(Y, TABLE["ward"]), found["ward"].bits
    assert bits.counted == pytest.approx(nats / np.log(2))
    assert float(bits) == pytest.approx((nats - 1 / (2 * 1200)) / np.log(2))


def test_the_counts_are_the_tables(found):
    np.testing.assert_array_equal(found["ward"].counts, pd.crosstab(Y, TABLE["ward"]))
    by_frequency = pd.crosstab(Y, pd.qcut(TABLE["reading"], 6))
    np.testing.assert_array_equal(found["reading"].counts, by_frequency)
    np.testing.assert_array_equal(found["assay"].gaps, [TABLE["assay"].isna().sum(), 0])


def test_a_remedy_is_offered_only_where_it_helps(found):
    assert [name for name, own in found.items() if own.gaps_tell] == ["assay"]
    assert [name for name, own in found.items() if own.wants_logs] == ["reading"]


@pytest.mark.parametrize(("slip", "lone"), [(455, 455), (-999, -999), (104, None)])
def test_a_lone_value(slip, lone):
    assert lone_value(Column("age", np.array([*range(1, 95), np.nan, slip]))) == lone


def test_a_long_tail_is_seldom_taken_for_a_slip():
    tails = np.random.default_rng(1).lognormal(0, 1.5, (200, 500))
    assert sum(lone_value(Column("x", own)) is not None for own in tails) <= 4
