"""`make screenshots`: retakes the manual's pictures from the real dashboard."""

from pathlib import Path

from tests.driving import Dashboard, launch_chromium, serve

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SCREENS = {
    "explain": "/",
    "model": "/model?example=titanic&model.view=One+feature&model.feature=age",
    "tune": "/tune?example=sms_spam",
    "regions": "/regions?example=regions",
    "compare": "/compare?example=titanic",
    "check": "/check?example=titanic",
}


def main():
    IMAGES.mkdir(exist_ok=True)
    with launch_chromium() as browser, serve() as server:
        dashboard = Dashboard(browser, server.url)
        for name, path in SCREENS.items():
            dashboard.open(path).settle().page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
