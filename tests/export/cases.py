"""Generated models and new rows for them, which every export must score as the model does."""

import numpy as np
import pandas as pd

from nbviz import NaiveBayes
from tests.tables import KINDS, WEIGHTED, mixed

EXACT_KINDS = {name: kind for name, kind in KINDS.items() if kind not in ("text", "parzen")}
AWKWARD = [
    "it's", 'say "hi"', "back\\slash", "ends\\", "two\nlines", "好瓜", "*/ x /*", "-- x", "%s", "*",
    "?", "a*", "a?c", "abc", "~*", ">5", "=1+1", "007", "<r>x</r>", "a,b", "#N/A", "TRUE",
]  # fmt: skip


def every_kind(seed=0, rows=80, classes=3, missing=0.1, **settings):
    """A model with every kind that is exported exactly, and other rows with some surprises."""
    X, y = mixed(seed, rows, classes, missing)
    new = mixed(seed + 1, 30, classes, 0.2)[0]
    new.loc[0, ["colour", "height", "faults", "dose"]] = ["unseen", 25.0, 1.5, -1.0]
    new.loc[1] = np.nan
    new = pd.concat([new, X.head(20)], ignore_index=True)  # Those lie on the edges of bins.
    kinds = EXACT_KINDS | {"weight": "ignore", "remark": "ignore"} | settings.pop("kinds", {})
    return NaiveBayes(kinds=kinds, **settings).fit(X, y), new.drop(columns="remark")


def everything_set():
    costs = [[0, 1, 4], [2, 0, 1], [6, 1, 0]]
    pool = {"colour": {"dark": ["b", "k", "unseen"]}}
    return every_kind(**WEIGHTED, temperature=1.7, priors=[0.5, 0.3, 0.2], costs=costs, pool=pool)


def codes_in_numbers():
    """Codes in a column of every kind, among gaps and pairs. One is an edge, and one is unseen."""
    X, y = mixed(rows=120)
    new = mixed(1, 40, gaps=0.2)[0].drop(columns="remark")
    codes = {"height": [-99.9], "age": [-9, 30, 999], "faults": [-1], "dose": [0], "visits": [-7]}
    for at, (name, values) in enumerate(codes.items()):
        X.loc[at :: 5 + at, name], new.loc[at % 3 :: 3 + at, name] = values[0], values[0]
    new.loc[[0, 3], "age"] = [30, 999]
    kinds = EXACT_KINDS | {"weight": "ignore", "remark": "ignore"}
    return NaiveBayes(kinds=kinds, codes=codes, **WEIGHTED).fit(X, y), new


def threshold_and_direction():
    return every_kind(classes=2, threshold={"class 1": 0.2}, monotone={"age": "class 1"}, bins=12)


def rare_categories():
    """In "colour" the rare values are evidence together, and in "floor" they are too few."""
    random = np.random.default_rng(0)
    colours = [*["red", "blue"] * 40, *"abcdefghij" * 2]
    X = pd.DataFrame({"colour": colours, "floor": [1, 2] * 48 + [3, 3, 4, None]})
    y = (random.random(100) < 0.3) | X["colour"].isin([*"abcdef"])
    model = NaiveBayes(min_rows=20, kinds={"floor": "categorical"}, gaps=["floor"]).fit(X, y)
    new = {"colour": ["red", "a", "unseen", None, "j"], "floor": [3, 1, 9, None, 2]}
    return model, pd.DataFrame(new)


def no_smoothing():
    """Row 0 rules out one class, row 1 both, and row 2 one by a Poisson rate of 0."""
    X = pd.DataFrame({"a": [*"xxxyy"], "b": [*"pppqq"], "n": [0, 0, 0, 2, 3], "c": [0, 0, 0, 1, 1]})
    X["d"] = 1
    kinds = {"n": "poisson", "c": "counts", "d": "counts"}
    model = NaiveBayes(kinds=kinds, smoothing=0).fit(X, [0, 0, 0, 1, 1])
    new = {"a": ["x", "x", None, None], "b": ["p", "q", None, None], "n": [0, 0, 4, 0]}
    return model, pd.DataFrame(new).assign(c=[0, 0, 0, 2], d=1)


def dated():
    random = np.random.default_rng(0)
    minutes = pd.to_timedelta(random.integers(-2_000_000, 2_000_000, 120), "min")
    when = pd.Series(pd.Timestamp("1971-01-01") + minutes)  # Some are before 1970.
    X = pd.DataFrame(
        {
            "when": when,
            "day": pd.Timestamp("2024-02-27") + pd.to_timedelta(random.integers(5, size=120), "D"),
            "written": (when + pd.Timedelta(days=45)).dt.strftime("%Y-%m-%d"),
            "period": random.choice(["2023 Q4", "Q1 2024", "2024-q2", "2024-08"], 120),
            "wait": pd.to_timedelta(random.integers(1, 5000, 120), "s"),
            "shift": pd.to_timedelta(random.integers(1, 4, 120) * 8, "h"),
            "member": random.random(120) < 0.5,
            "paid": random.random(120) < 0.7,
            "floor": random.integers(1, 5, 120),
            "account": random.integers(3, size=120) + 2**60,
        }
    )
    X.loc[[3, 110], ["when", "written", "period", "wait"]] = None
    kinds = {"when": "binned", "written": "gaussian", "period": "gaussian", "wait": "binned"}
    kinds |= dict.fromkeys(["day", "shift", "floor", "account"], "categorical")
    model = NaiveBayes(
        kinds=kinds,
        dates=["when", "written", "period"],
        pool={"when (weekday)": {"weekend": ["Saturday", "Sunday"]}, "floor": {"low": [1, 2]}},
        pairs={("when (weekday)", "member"): None, ("shift", "member"): ([0.5], None)},
        gaps=["when"],
    )
    exported = X.assign(paid=X["paid"].map({True: "TRUE", False: "FALSE"}))  # As a CSV has them.
    return model.fit(exported[:100], random.random(100) < 0.4), X


def hours_as_numbers():
    X = dated()[1]
    hourly = NaiveBayes(
        kinds={"written": "ignore", "written (hour)": "gaussian"},
        dates=["when", "written"],
        monotone={"when (hour)": True},
        pairs={("written (hour)", "member"): ([6, 18], None)},
    )
    X = X[["when", "member"]].assign(written=X["when"].dt.strftime("%Y-%m-%d %H:%M"))
    return hourly.fit(X, X["when"].dt.hour + 6 * X["member"] > 14), X


def written_dates_as_numbers():
    """None of them is among the `dates`."""
    X = dated()[1][["written", "period", "member", "when"]]
    X = X.assign(when=X["when"].dt.strftime("%Y-%m"))
    middle = (pd.Timestamp("2024-02-01") - pd.Timestamp(0)).days
    model = NaiveBayes(
        kinds={"written": "gaussian", "period": "categorical"},
        monotone={"when": True},
        pairs={("period", "member"): ([middle], None)},
    )
    return model.fit(X, X["member"] ^ (X["period"] == "2024-08") | (X["when"] > "1973")), X


def stored_as_in_training():
    """Values that a database spells otherwise than Python, and pools whose names mislead."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "paid": random.choice(["TRUE", "FALSE"], 60),
            "member": random.random(60) < 0.5,
            "rooms": random.choice([1, 2, 2.5, 10, np.nan], 60),
            "hours": random.integers(1, 4, 60),
        }
    )
    pool = {"member": {"in": [True]}, "rooms": {"few": [1, 2]}, "hours": {"1h 30m": [1, 2]}}
    model = NaiveBayes(pool=pool, pairs=[("paid", "rooms")], gaps=["paid", "rooms"])
    X.loc[:4, "paid"] = None
    return model.fit(X.astype({"rooms": "category"}), random.random(60) < 0.4), X


def awkward():
    random = np.random.default_rng(0)
    names = ["a\"b'c\\", "two\nlines */", "色泽" * 15 + "一", "=SUM(1)*?", "sum", "source"]
    X = pd.DataFrame({name: random.choice(AWKWARD, 300) for name in names})
    y = pd.Series(random.choice(["it's", "=1\n是", "a*\\"], 300), name="*/ DROP TABLE x; /*")
    new = X[:60].copy()
    new.iloc[:4, 0] = ["a?", "6", "ab*", "00?"]  # Unseen, unless something is taken as a pattern.
    pool = {"sum": {"*/ 池": ["*", "?"]}}
    return NaiveBayes(family="categorical", pool=pool, pairs=[names[:2]]).fit(X, y), new


def stated():
    model = NaiveBayes.from_parameters(
        priors={"real": 0.89, "fake": 0.11},
        categorical={"photo": {"real": {"no": 0.2, "yes": 0.8}, "fake": {"no": 0.9, "yes": 0.1}}},
        gaussian={"posts": {"real": (0.2, 0.01), "fake": (0.05, 0.01)}},
    )
    return model, pd.DataFrame({"photo": ["no", "yes"], "posts": [0.1, None]})


def classes_that_cannot_win():
    """One has no rows, and one a prior of 0, though it would be the cheapest decision."""
    X, y = mixed(rows=60)
    model = NaiveBayes(priors=[0.5, 0.5, 0, 0], costs=[[0, 9, 1, 1], [9, 0, 1, 1], *[[1] * 4] * 2])
    model.set_params(cap=3).partial_fit(X[["colour", "height"]], y, classes=[*set(y), "class 9"])
    return model, X[["colour", "height"]]


CASES = [
    every_kind, everything_set, threshold_and_direction, no_smoothing, dated, awkward, stated,
    classes_that_cannot_win, hours_as_numbers, stored_as_in_training, written_dates_as_numbers,
    rare_categories,
    codes_in_numbers,
]  # fmt: skip


def assert_scored_alike(model, new, predictions, probabilities, within=1e-9):
    expected = model.predict_proba(new)
    np.testing.assert_allclose(np.array(probabilities, float), expected, rtol=0, atol=within)
    # Where two decisions tie, the last digit of a sum picks one.
    merit = expected if model.costs is None else -expected @ np.array(model.costs)
    possible = np.isfinite(model.fitted_model().log_prior)
    best_two = np.sort(merit[:, possible])[:, -2:]
    margin = best_two[:, -1] - best_two[:, 0]
    if model.threshold:
        ((name, least),) = model.threshold.items()
        margin = np.abs(expected[:, list(model.classes_).index(name)] - least)
    clear = margin > 100 * within
    assert np.array(predictions, object)[clear].tolist() == model.predict(new)[clear].tolist()
