"""`make screenshots`: retakes the manual's pictures from the real dashboard."""

from pathlib import Path

from tests.driving import Dashboard, launch_chromium, serve

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SCREENS = {
    "explain": "/",
    "model": "/model?example=titanic",
    "editor": "/model?example=titanic&model.view=One+feature&model.feature=fare",
    "points": "/tune?example=titanic",
    "tune": "/tune?example=titanic",
    "regions": "/regions?example=regions",
    "compare": "/compare?example=titanic",
    "check": "/check?example=titanic",
    "talk": "/share?example=watermelon&share.view=Talk",
    "decide": "/decide?example=titanic&decide.budget=200&decide.gain=10&decide.price=4",
}


def main():
    IMAGES.mkdir(exist_ok=True)
    with launch_chromium() as browser, serve() as server:
        for name, path in SCREENS.items():
            dashboard = Dashboard(browser, server.url, (1280, 760)).open(path)
            if name == "tune":
                dashboard.click("Run auto-tune")
            elif name == "points":
                dashboard.click("Tune as a scorecard").go("Model").click("Points")
            elif name == "talk":
                dashboard.main.get_by_role("button", name="6. ").first.click()
                stage = dashboard.page.frame_locator(".nb-stage iframe")
                stage.locator(".shown .main-svg").first.wait_for()
            dashboard.page.mouse.move(0, 0)
            dashboard.settle().page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
