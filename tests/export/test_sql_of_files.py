"""Load a training file with a database's own loader: the query answers as `predict` does, or fails.

Each file is generated, and has one messy column that tells much about the class.
"""

import csv
import json
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from nbviz import NaiveBayes, read_table
from nbviz.cli import main

EVERYWHERE = ("duckdb", "postgres", "sqlite", "mysql")
TEXT_LOADERS = EVERYWHERE[1:]  # DuckDB guesses types, and the others are given text.
AGES = [str(age) for age in range(20, 80, 3)]
TENTHS = [f"{tenth / 10}" for tenth in range(1, 30)]
DAYS = pd.date_range("2023-12-20", periods=24, freq="71h")


@dataclass
class Messy:
    cells: list[str]
    flags: str = ""  # For `nbviz fit`.
    stops: tuple[str, ...] = ()  # Where the query must fail, and not answer.
    declared: str = "TEXT"  # The column's type, where the user must give one.
    separator: str = ","
    beside: list[str] = field(default_factory=lambda: TENTHS)  # The cells of another column.


def dates(pattern, *others, **how):
    return Messy([*DAYS.strftime(pattern), *others], "--dates x", **how)


FILES = {
    "yes and no": Messy(["Yes", "No", ""]),
    "t and f": Messy(["T", "F"]),
    "a tick box": Messy(["Yes", ""]),
    "true beside yes": Messy(["Yes", "No", "true", "false"], stops=("duckdb",)),
    "no is missing": Messy(["Yes", "No"], "--missing-in x=No"),
    "true among 0 and 1": Messy(["0", "1"] * 150 + ["TRUE"]),
    "case and spaces": Messy(["Basic", "basic", "Basic ", " BASIC", "Gold plan", "Gold  plan"]),
    "odd spaces": Messy(["Gold plan", "Gold\xa0plan", "Basic\t", "Basic", "北京\u3000", "北京"]),
    "accents": Messy(["Peña", "Pena", "PEÑA", "pen\u0303a", "École", "ÉCOLE", "Ecole", "Да", "ДА"]),
    "full width": Messy(["Basic", "Basic", "Ｂasic", "Gold"], stops=EVERYWHERE),
    "only case differs": Messy(["AA", "Aa", "aa", "Aa "]),
    "case is kept": Messy(["Basic", "basic", "Gold"], "--keep-case"),
    "a code among words": Messy(["a", "b", "unknown", "?", ""], "--missing-in x=unknown"),
    "NA as in the numbers": Messy(["a", "b", "NA", "na", "na"], beside=[*TENTHS, "NA"]),
    "Namibia": Messy(["NA", "ZA", "BW", ""]),
    "leading zeros": Messy(["007", "012", "120"]),
    "guarded words": Messy(['="a"', "'-b", "c"], stops=EVERYWHERE),
    "guarded numbers": Messy([*AGES, "'-5"], stops=EVERYWHERE),
    "zeros lost": Messy(["007", "012", "120"], declared="INTEGER"),
    "zeros that matter": Messy(["01", "1", "2"], declared="INTEGER", stops=TEXT_LOADERS),
    "long codes": Messy(
        [str(10**22 + at) for at in range(3)], declared="DOUBLE PRECISION", stops=TEXT_LOADERS
    ),
    "decimals": Messy(["1", "2.5", "10"], "--kind x=categorical", declared="DECIMAL(6, 2)"),
    "decimals and a word": Messy(["1", "1.0", "2.5", "many", "few", "some", "lots"]),
    "gaps in numbers": Messy([*AGES, "", "NA", "n/a", "?", "-", " 33 ", "unknown"]),
    "a code in numbers": Messy([*AGES, "-999", "-999.0"], "--missing-in x=-999"),
    "a code everywhere": Messy([*AGES, "99"], "--missing 99", beside=[*TENTHS, "99.0"]),
    "infinite": Messy([*TENTHS, "inf", "-inf", "NaN", "1e2", "+.5"]),
    "32 bits": Messy(TENTHS, "--kind x=binned", declared="FLOAT(24)"),
    "7 digits in 32 bits": Messy(
        [f"1234.{age}1" for age in AGES], "--kind x=binned", declared="FLOAT(24)"
    ),
    "money": Messy([f"${age},000" for age in AGES], stops=EVERYWHERE),
    "a unit": Messy([*AGES, "41 kg"], stops=EVERYWHERE),
    "percentages": Messy([f"{age}%" for age in AGES], stops=EVERYWHERE),
    "decimal commas": Messy(["1,5", "2,25", "3"], separator=";", beside=AGES, stops=EVERYWHERE),
    "points between thousands": Messy(
        [f"{age}.125" for age in AGES], "--decimal ,", EVERYWHERE, separator=";", beside=AGES
    ),
    "dates": dates("%Y-%m-%d", ""),
    "times": dates("%Y-%m-%dT%H:%M", "NA"),
    "times in UTC": dates("%Y-%m-%dT%H:%M:%SZ"),
    "times in Lima": dates("%Y-%m-%d %H:%M:%S-05:00"),
    "a code in dates": Messy(
        [*DAYS.strftime("%Y-%m-%d"), "1900-01-01"],
        "--dates x --missing-in x=1900-01-01",
        declared="DATE",
    ),
    "30 February": dates("%Y-%m-%d", "2024-02-30", stops=EVERYWHERE),
    "the day first": dates("%d/%m/%Y", stops=TEXT_LOADERS),
    "quarters": Messy(["2023 Q4", "2024 Q1", "2024-Q2", "Q3 2024"], "--dates x"),
    "months by name": Messy(["Dec-2023", "Jan-2024"], "--dates x", stops=EVERYWHERE),
    "clocks": Messy([f"{hour:02}:{hour + 7:02}:00" for hour in range(24)]),
    "long durations": Messy([f"{age}:30" for age in AGES]),
    "a slip in durations": Messy([*(f"{age}:30:00" for age in AGES), "0"], stops=EVERYWHERE),
}


def write(messy, path, rows=300):
    random = np.random.default_rng(0)
    picks = np.resize(np.arange(len(messy.cells)), max(rows, len(messy.cells)))
    chances = random.permutation(np.linspace(0.1, 0.9, len(messy.cells)))
    labels = np.where(random.random(len(picks)) < chances[picks], "stays", "leaves")
    beside = random.choice(messy.beside, len(picks))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=messy.separator, lineterminator="\n")
        writer.writerow(["id", "x", "other", "outcome"])
        cells = [messy.cells[pick] for pick in picks]
        writer.writerows(zip(range(len(picks)), cells, beside, labels, strict=True))


def count_gaps(path, file):
    """So that a missing value and an unseen one get different answers. No flag asks for that."""
    reading = json.loads(path.read_text())["reading"]
    options = {name: reading.get(name) for name in ("missing", "missing_in", "keep_case")}
    X = read_table(file, decimal=reading["notation"].get("decimal"), **options)
    y = X.pop("outcome")
    clone(NaiveBayes.load(path)).set_params(gaps=["x"]).fit(X, y).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"reading": reading}))


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """By a file's name: its path, its saved model, and what `nbviz predict` says of it."""
    done = {}

    def train(name):
        if name not in done:
            messy, folder = FILES[name], tmp_path_factory.mktemp("messy")
            file, model, scored = (str(folder / each) for each in ("x.csv", "x.json", "out.csv"))
            write(messy, folder / "x.csv")
            flags = messy.flags.split()
            assert not main(["fit", file, "--target", "outcome", "-o", model, *flags])
            count_gaps(folder / "x.json", file)
            how = flags if "--decimal" in flags else []
            assert not main(["predict", model, file, "-o", scored, *how])
            done[name] = folder / "x.csv", NaiveBayes.load(model), pd.read_csv(scored)
        return done[name]

    return train


@pytest.mark.parametrize("name", FILES)
def test_a_training_file_gets_the_answers_of_predict_or_an_error(database, trained, name):
    messy, (file, model, expected) = FILES[name], trained(name)
    database.load(file, messy.separator, {"x": messy.declared})
    if database.dialect in messy.stops:
        with pytest.raises(Exception, match=r"nbviz: x |out of range: .2024-02-30"):
            database.answers(model)
        return
    predictions, probabilities = database.answers(model)
    np.testing.assert_allclose(probabilities, expected[["P(leaves)", "P(stays)"]], atol=1e-9)
    assert predictions == expected["prediction"].tolist()
