"""Putting the model's answers to use."""
