"""The estimator: counting, estimating, scoring, explaining and saving."""
