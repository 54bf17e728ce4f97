"""The fastest peer of `nbviz evaluate` that we know: from a CSV file to a 10-fold accuracy.

polars reads the file, whose target comes last. scikit-learn has one naive Bayes for the words and
one for the numbers, and their logs are added.
"""

import sys

import polars as pl
import polars.selectors as cs
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import CategoricalNB, GaussianNB

table = pl.read_csv(sys.argv[1])
amounts = table.select(cs.numeric()).to_numpy()
ranks = table.select(cs.string().rank("dense") - 1).to_numpy()
categories, y = ranks[:, :-1], ranks[:, -1]
hits = 0
for fitted, scored in StratifiedKFold(10, shuffle=True, random_state=0).split(amounts, y):
    bells = GaussianNB().fit(amounts[fitted], y[fitted])
    shares = CategoricalNB(fit_prior=False).fit(
        categories[fitted], y[fitted]
    )  # One prior is enough.
    logs = bells.predict_joint_log_proba(amounts[scored])
    logs += shares.predict_joint_log_proba(categories[scored])
    hits += int((logs.argmax(axis=1) == y[scored]).sum())
print(hits / len(y))
