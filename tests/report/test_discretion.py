"""The first page names nothing that under 20 rows have. The tables are generated."""

import numpy as np
import pandas as pd

from nbviz.project import whatif
from nbviz.views.reporting import rows_held, subject_of
from tests.report.test_conclusion import first_page, loans, work_on


def test_a_rare_word_is_no_driver():
    notes = ["late"] * 20 + ["kowalski"] * 19 + ["paid"] * 60 + ["paid nakamura"]
    table = pd.DataFrame({"note": notes, "y": ["bad"] * 39 + ["good"] * 61})
    said = first_page(work_on(table, kinds={"note": "text"}))
    assert "“late” points to 'bad'" in said
    assert "kowalski" not in said
    assert "nakamura" not in said
    assert "Values with under 20 rows are passed over" in said


def test_a_rare_category_is_not_named_even_if_all_the_others_are_one():
    table = pd.DataFrame({"surname": ["kowalski"] * 19 + ["other"] * 81})
    said = first_page(work_on(table.assign(y=["bad"] * 25 + ["good"] * 75)))
    assert "surname" in said.partition("What drives it")[2]
    assert "kowalski" not in said


def misjudged(rows):
    """The model is wrong about all the rows of one town, which it takes no notice of."""
    bad = np.arange(600) % 2 == 0
    there = np.arange(600) < rows
    return pd.DataFrame({
        "arrears": np.where(bad != there, "some", "clean"),
        "town": np.where(there, "Wick", "Leeds"),
        "y": np.where(bad, "bad", "good"),
    })  # fmt: skip


def test_a_weak_group_is_told_but_named_only_if_it_is_large_and_in_use():
    def weakness(rows, **settings):
        return first_page(work_on(misjudged(rows), **settings), "findings")

    assert "Where town is Wick, the model gets" in weakness(20)
    assert "Where town is a rare value, the model gets" in weakness(18)
    assert "Where town is a certain value, the" in weakness(20, kinds={"town": "ignore"})


def test_the_groups_that_were_compared_leave_out_the_rare_ones():
    work = work_on(misjudged(18))
    work.pages.check.by, work.pages.check.slice = "town", "town\nWick"
    said = first_page(work)
    assert "Leeds 582" in said
    assert "The table leaves out 1 group" in said
    assert "Wick" not in said


def test_it_says_which_rows_it_holds():
    work = work_on(loans())
    whatif.start_from(work, 12)
    whatif.pin(work, "Ms Lee", whatif.current_row(work))
    subject = subject_of(work)
    assert rows_held(subject, ["breakdown", "scenarios", "rows"]) == (
        "It holds the explained row (Row 12), 1 scenario ('Ms Lee') and the table's first 600 rows."
    )
    assert rows_held(subject, ["data"]) == ""
