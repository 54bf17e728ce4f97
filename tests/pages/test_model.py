import pytest

from tests.headless import run_page, text_of


def test_the_graph_counts_parameters():
    page = run_page("model", "weather_nominal", smoothing=0)
    assert "outlook tells most about play" in text_of(page.main)
    assert "0.25 bits, out of 0.94" in text_of(
        run_page("model", "weather_nominal", smoothing=9).main
    )
    assert "0.25 bits, out of 0.94" in text_of(page.main)  # Quinlan's 0.246 and 0.940.
    assert "learns 13 numbers, where a table of every combination would need 71." in text_of(
        page.main
    )


def test_an_examples_english_stands_beside_its_names():
    page = run_page("model", "watermelon", **{"model.view": "One feature"})
    assert "清晰 clear" in text_of(page.main)
    assert "纹理 pattern tells most about 好瓜 good melon" in text_of(
        run_page("model", "watermelon").main
    )


def test_a_features_table_shows_counts_and_smoothed_probabilities():
    view = {"model.view": "One feature", "model.feature": "outlook"}
    page = run_page("model", "weather_nominal", smoothing=1, **view)
    assert "overcast 0 seen → 0.125 4 seen → 0.417" in text_of(page.main)  # 1/8 and 5/12


def test_one_click_chooses_a_kind_and_edges_can_be_typed():
    page = run_page("model", **{"model.view": "One feature", "model.feature": "body_mass_g"})
    next(button for button in page.button if button.label == "Use parzen").click().run()
    assert "151 kernels" in text_of(page.main)
    page.text_input(key="model.edges").set_value("5000, 4000").run()
    assert "[4,000, 5,000)" in text_of(page.main)
    page.text_input(key="model.edges").set_value("heavy").run()
    assert "Edges must be numbers" in text_of(page.main)
    assert page.text_input(key="model.edges").value == "heavy"
    assert "[4,000, 5,000)" in text_of(page.main)


def test_weights_need_a_feature_that_is_not_a_curve():
    view = {"model.view": "Weights"}
    assert "Pick the Categorical family" in text_of(run_page("model", "wine", **view).main)
    page = run_page("model", "manning", smooth_prior=False, **view)
    assert "Intercept: −1.1" in text_of(page.main)  # log 1/3


def test_stated_parameters_become_the_model():
    page = run_page("model", **{"model.view": "State parameters"})
    page.main.button[0].click().run()
    assert "humidity tells most about class" in text_of(page.main)


@pytest.mark.parametrize("page", ["data", "tune", "regions", "compare", "check"])
def test_pages_that_need_rows_say_so(page):
    assert "stated" in text_of(run_page(page, "own_model").main)


def test_a_family_that_leaves_nothing_is_refused_and_nothing_changes():
    page = run_page("data", "weather_nominal")
    page.segmented_control(key="family").set_value("gaussian").run()
    assert "Try the family auto or categorical" in text_of(page.main)
    assert page.segmented_control(key="family").value == "auto"
