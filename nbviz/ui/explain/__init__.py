"""The controls and the views of the Explain page."""
