"""The held-out log loss and AUC of auto-tune's scorecard, on a folder of tables.

    python -m benchmarks.scorecard FOLDER

Each Parquet file in FOLDER has its target, of two classes, in `class`. The folds are
scikit-learn's, so that any other tool can be given the same ones.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import nbviz
from benchmarks.folder import given_tables
from nbviz.errors import NoteWarning

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def scored(table: pd.DataFrame) -> pd.Series:
    X, y = table.drop(columns="class"), table["class"]
    posterior = np.empty((len(table), 2))
    for training, test in FOLDS.split(X, y):
        tuning = nbviz.auto_tune(
            nbviz.NaiveBayes(), X.iloc[training], y.iloc[training], nested=False, scorecard=True
        )
        posterior[test] = tuning.model.predict_proba(X.iloc[test])
    return pd.Series({"log_loss": log_loss(y, posterior), "auc": roc_auc_score(y, posterior[:, 1])})


def main() -> None:
    warnings.simplefilter("ignore", NoteWarning)
    scores = pd.DataFrame({name: scored(table) for name, table in given_tables(__doc__)}).T
    scores.loc["mean"] = scores.mean()
    print(scores.round(3).to_string())


if __name__ == "__main__":
    main()
