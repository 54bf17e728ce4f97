"""What the compared models are called. A chart can ask without loading scikit-learn."""

BAYES, LOGISTIC, TREE, MAJORITY = "naive Bayes", "logistic regression", "decision tree", "majority"
BOOSTING, TUNED_BAYES = "gradient boosting", "tuned naive Bayes"
FIXED = "cheapest fixed decision"
