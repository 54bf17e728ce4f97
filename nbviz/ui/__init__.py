"""The dashboard's state, caches and controls. Pages keep none of their own."""
