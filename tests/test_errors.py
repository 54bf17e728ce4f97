import io

import pytest

from nbviz import InputError, read_table
from nbviz.errors import Note, NoteWarning, remedy


def test_each_surface_words_a_remedy_its_own_way():
    note = Note("x", "is odd.", remedy=remedy("Set the header row", "header_row"))
    assert note.worded("command") == "x: is odd. Set the header row (--header-row)."
    assert note.worded("python") == "x: is odd. Set the header row (header_row=)."
    assert note.worded("page") == "x: is odd. Set the header row under “How the file is read”."
    assert str(note) == "x: is odd. Set the header row."


def test_python_is_told_keywords():
    with pytest.warns(NoteWarning, match=r"\(decimal=\)"):
        read_table(io.BytesIO(b'k,x\na,"1,250"\nb,"2,500"\n'))
    with pytest.raises(InputError, match=r"\(header_row=\)"):
        read_table(io.BytesIO(b"a,b\n"))


def test_a_value_that_looks_like_a_flag_stays_as_it_is():
    assert Note("x (--sheet)", "is odd.").worded("page") == "x (--sheet): is odd."
