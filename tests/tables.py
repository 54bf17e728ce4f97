"""Generated tables for the tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from nbviz.model.keywords import DEFAULTS, keywords_of
from nbviz.model.saved import Saved
from nbviz.storage import saved_model

KINDS = {
    "colour": "categorical",
    "height": "gaussian",
    "weight": "parzen",
    "age": "binned",
    "faults": "poisson",
    "dose": "lognormal",
    "visits": "counts",
    "calls": "counts",
    "remark": "text",
}

# Every way to weight: a pair of each sort, a weight of 0, and counts that differ within one bag.
WEIGHTED = {
    "pairs": {
        ("colour", "height"): (None, [0, 1.5]),
        ("age", "visits"): ([30, 40], [1]),
        ("height", "age"): ([0.5], [35]),
    },
    "weights": {
        "colour": 0.6, "height": 1.4, "weight": 0, "visits": 0.3, "calls": 0, "remark": 0.5,
        "faults": 0.8, ("colour", "height"): 0.7, "height (gap)": 1.5,
    },
    "cap": 4,
    "gaps": ["height", "colour", "calls", "remark"],
}  # fmt: skip


def with_codes(rows=600, seed=0):
    """Ages, of which a tenth are -999 and mostly bad, and a tenth are 999 and mostly good."""
    random = np.random.default_rng(seed)
    bad = random.random(rows) < 0.4
    age = random.normal(np.where(bad, 35, 48), 8).round().clip(18)
    chance = random.random(rows)
    age[chance < np.where(bad, 0.2, 0.03)] = -999
    age[chance > np.where(bad, 0.97, 0.85)] = 999
    age[::50] = np.nan
    X = pd.DataFrame({"age": age, "home": random.choice(["own", "rent"], rows)})
    return X, pd.Series(np.where(bad, "bad", "good"), name="outcome")


def mixed(seed=0, rows=60, classes=3, gaps=0.1):
    """A column of every kind, each of which depends on the class, with missing values."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) % classes)
    words = np.array(["good", "bad", "slow", "quick", "好吃", "太慢了", "dear", "cheap", "rare"])
    table = pd.DataFrame(
        {
            "colour": np.array(list("rgbcmyk"))[(y + random.geometric(0.5, rows)) % 7],
            "height": random.normal(y, 1 + y / 2),
            "weight": random.gamma(2 + y).round(2),
            "age": random.integers(20, 50, rows) + 5.0 * y,
            "visits": random.poisson(1 + y).astype(float),
            "calls": random.poisson(2, rows) / 2,
            "remark": [" ".join(words[(2 * k + random.geometric(0.4, 3)) % 9]) for k in y],
            "faults": random.poisson(0.3 + y).astype(float),
            "dose": random.lognormal(y / 2, 1),
        }
    )
    labels = pd.Series([f"class {k}" for k in y], name="label")
    return table.mask(random.random(table.shape) < gaps), labels


tables = st.builds(
    mixed,
    seed=st.integers(0, 10_000),
    rows=st.integers(8, 60),
    classes=st.integers(2, 4),
    gaps=st.sampled_from([0, 0.1, 0.5]),
)
weightings = st.sampled_from([{}, WEIGHTED, WEIGHTED | {"cap": None}])
smoothings = st.sampled_from([0, 0.01, 1, 7.5])


def saved_bytes(model, everything=False):
    return saved_model.dumps(Saved(model.fitted_model()), everything)


def summary():
    """Six rows that stand for 300 cases."""
    columns = {"dept": [*"aabbcc"], "admit": ["yes", "no"] * 3, "Freq": [80, 20, 45, 55, 10, 90]}
    return pd.DataFrame(columns)


def customers(count=60):
    """Each customer has one label and 8 rows, so knowing the customer gives the label away."""
    random = np.random.default_rng(0)
    who = np.arange(count).repeat(8)
    x = random.normal(who % 2 / 2).round(3)
    return pd.DataFrame({"customer": [f"c{at}" for at in who], "x": x, "label": who % 2})


def drifting(rows=600):
    """`x` tells the label less and less as the days go by."""
    random = np.random.default_rng(0)
    y, days = random.integers(2, size=rows), random.permutation(rows)
    x = random.normal(4 * y * (1 - days / rows) ** 2).round(3)
    day = pd.Timestamp("2022-01-01") + pd.to_timedelta(days, "D")
    return pd.DataFrame({"day": day, "x": x, "kind": random.choice([*"abc"], rows), "label": y})


def keywords(recipe):
    """The estimator's keywords for a recipe, where they are not the default."""
    return {
        name: value for name, value in keywords_of(recipe.spec).items() if value != DEFAULTS[name]
    }


def months():
    """Generated customers. After the first 400, those on the gold plan leave far more often."""
    random, rows = np.random.default_rng(0), 600
    plan = random.choice(["basic", "gold", "plus"], rows, p=[0.5, 0.2, 0.3])
    tenure, charge = random.integers(1, 70, rows), random.normal(60, 20, rows).round(2)
    gold = np.where(np.arange(rows) < 400, -2, 3) * (plan == "gold")
    odds = np.exp(gold + (20 - tenure) / 20 + (charge - 60) / 30)
    churn = np.where(random.random(rows) < odds / (1 + odds), "yes", "no")
    return pd.DataFrame({"plan": plan, "tenure": tenure, "charge": charge, "churn": churn})


def subscribers(rows=400, seed=0):
    """Those without internet have "no internet" for support, and seldom leave."""
    random = np.random.default_rng(seed)
    internet = random.choice(["fibre", "dsl", "none"], rows)
    support = np.where(internet == "none", "no internet", random.choice(["yes", "no"], rows))
    monthly, charge = random.random(rows) < 0.6, random.normal(60, 15, rows).round(2)
    odds = (internet == "fibre") - 2.0 * (internet == "none") + 1.5 * (support == "no")
    odds += 1.5 * monthly + (charge - 60) / 12 - 2.5 + random.logistic(size=rows)
    contract = np.where(monthly, "monthly", "yearly")
    columns = {"internet": internet, "support": support, "contract": contract, "charge": charge}
    return pd.DataFrame(columns), pd.Series(np.where(odds > 0, "leaves", "stays"), name="outcome")


INCOMES = [
    "lt $1000", "$1000 to 2999", "$3000 to 3999", "$4000 to 4999", "$5000 to 9999",
    "$10000 - 14999", "$15000 - 24999", "$25000 or more",
]  # fmt: skip
HAPPINESS = ["not too happy", "pretty happy", "very happy"]


def survey(rows=600):
    """Generated. Income tells a little, and so does leaving 'divorced' blank, but not its value."""
    random = np.random.default_rng(0)
    income = random.choice(8, rows, p=[0.03, 0.03, 0.04, 0.05, 0.1, 0.15, 0.2, 0.4])
    happy = np.digitize(income / 6 + random.normal(size=rows), [0, 1.5])
    blank = random.random(rows) < np.take([0.85, 0.4, 0.1], happy)
    return pd.DataFrame({
        "respondent_id": [f"R{at:04}" for at in random.permutation(rows)],
        "age": random.integers(18, 90, rows),
        "income": np.take(INCOMES, income),
        "employment_status": random.choice(["working full time", "retired", "keeping house"], rows),
        "divorced": np.where(blank, None, random.choice(["no", "yes"], rows)),
        "happy": np.take(HAPPINESS, happy),
    })  # fmt: skip


def read_number(written):
    """From 1,234 or 6.9 × 10⁻⁵."""
    plain = written.replace(",", "").replace(" × 10", "e")
    return float(plain.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))
