import pytest
from streamlit.runtime.scriptrunner import StopException, get_script_run_ctx

from nbviz.ui.state import opening
from tests.headless import project_of, run_page, text_of

ROWS = b"colour,size,y\n" + b"red,1,a\nblue,2,b\n" * 10


@pytest.mark.parametrize("is_cut_off", [True, False])
def test_an_upload_is_released_once_it_is_taken_and_no_sooner(monkeypatch, is_cut_off):
    managers = []

    def take(file):
        managers.append(get_script_run_ctx().uploaded_file_mgr)
        if is_cut_off:
            raise StopException

    monkeypatch.setattr(opening, "open_file", take)
    run_page("data").sidebar.file_uploader[0].upload("rows.csv", ROWS).run()
    held = [file.data for files in managers[0].file_storage.values() for file in files.values()]
    assert held == ([ROWS] if is_cut_off else [])


def test_a_file_that_replaces_another_needs_room_only_for_itself(monkeypatch):
    app = run_page("decide", ROWS, **{"decide.view": "Score a file"})
    monkeypatch.setattr("nbviz.project.project.MAX_BYTES", 2 * len(ROWS))
    for name, content in {"first": ROWS, "second": ROWS[:-9], "third": ROWS + b"red,1,a\n"}.items():
        app.main.file_uploader[0].upload(f"{name}.csv", content).run()
    assert project_of(app).new.name == "second.csv"
    assert "third.csv was not opened. A project holds up to" in text_of(app.main)
