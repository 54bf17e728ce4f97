"""The reader's steps: bytes to a grid of strings (one file a format), then a grid to a table."""
