"""The one door for old files.

A migration takes one version's plain JSON to the next one's, and imports nothing else of nbviz.
"""
