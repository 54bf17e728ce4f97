"""The peer of `nbviz evaluate`: from a CSV file, with its target last, to a 10-fold accuracy.

The words are encoded once, which is quicker than a pipeline that encodes them in each fold.
"""

import sys

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import OneHotEncoder

X = pd.read_csv(sys.argv[1])
y = X.pop(X.columns[-1])
words = list(X.select_dtypes(exclude="number"))
encoder = make_column_transformer(
    (OneHotEncoder(sparse_output=False), words), remainder="passthrough"
)
print(cross_val_score(GaussianNB(), encoder.fit_transform(X), y, cv=10).mean())
