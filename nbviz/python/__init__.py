"""The estimator, and what only Python's users meet. It lies above `project/`, which it opens."""
