"""A model as an Excel workbook that calculates, with formulas and no macros.

Users' text goes only into cells of its own. No formula holds any, and none takes it as a pattern.
"""
