"""Widgets and text that several pages share."""
