"""A model in the language of another tool."""
