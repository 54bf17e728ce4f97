"""Tune."""

from nbviz.ui import blocks, work

blocks.answer(work.current().title)
