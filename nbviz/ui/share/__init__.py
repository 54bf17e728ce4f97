"""The views of the Share page."""
