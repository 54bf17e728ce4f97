from tests.headless import project_of, run_page
from tests.tables import keywords


def test_typing_whose_callback_was_cut_off_is_taken_by_the_next_run():
    app = run_page("data")
    # As after such a run: Streamlit has the new text, and sees no change in it.
    app.session_state["typed smoothing"] = "4"
    app.run()
    assert keywords(project_of(app).recipe)["smoothing"] == 4
