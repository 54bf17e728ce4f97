"""Auto-tune beside logistic regression and two black boxes, on a folder of tables.

    python -m benchmarks.suite FOLDER

Each Parquet file in FOLDER has its target in `class`. All models get the same 5 folds.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import nbviz
from benchmarks.folder import given_tables
from nbviz.analysis.compare.names import BAYES, BOOSTING, LOGISTIC, TUNED_BAYES
from nbviz.errors import NoteWarning

MODELS = [BAYES, TUNED_BAYES, LOGISTIC, BOOSTING]


def scored(table: pd.DataFrame) -> pd.DataFrame:
    X, y = table.drop(columns="class"), table["class"]
    found = nbviz.compare(nbviz.NaiveBayes(), X, y, folds=5, also=(TUNED_BAYES, BOOSTING))
    scores = found.scores.loc[MODELS, ["accuracy", "log_loss"]]
    forest = RandomForestClassifier(300, random_state=0)
    folds, design = PredefinedSplit(found.folds.fold_of), pd.get_dummies(X).to_numpy(float)
    shares = cross_val_predict(forest, design, y, cv=folds, method="predict_proba")
    right = np.unique(y)[shares.argmax(axis=1)] == y
    scores.loc["random forest"] = [right.mean(), log_loss(y, shares)]
    return scores.assign(two_classes=y.nunique() == 2)


def main() -> None:
    warnings.simplefilter("ignore", NoteWarning)
    every = pd.concat({name: scored(table) for name, table in given_tables(__doc__)})
    print(every["accuracy"].unstack(sort=False).round(3).to_string())
    for title, some in (("All", every), ("With two classes", every[every["two_classes"]])):
        means = some[["accuracy", "log_loss"]].groupby(level=1, sort=False).mean()
        print(f"\n{title}, mean of {len(some) // len(means)}\n{means.round(4).to_string()}")


if __name__ == "__main__":
    main()
