"""The views of the Tune page, one for each lever."""
