"""From labelled rows to a model, one way: training, kinds, statistics, scorer."""
