"""`python -m tests.smoke PYTHON`: that Python's nbviz works outside the checkout."""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from app import PAGES
from tests.driving import Dashboard, launch_chromium, serve


def main(python):
    with tempfile.TemporaryDirectory() as folder:
        find = "import nbviz.places as p; print(p.APP / 'datasets' / 'penguins.csv', end='')"
        penguins = subprocess.check_output([python, "-c", find], cwd=folder, text=True)
        assert "site-packages" in penguins
        report = [Path(python).with_name("nbviz"), "report", penguins, "--target", "species"]
        subprocess.run([*report, "-o", "report.html"], cwd=folder, check=True)
        assert "Adelie" in Path(folder, "report.html").read_text(encoding="utf-8")
        with launch_chromium() as browser, serve(python=python, cwd=folder) as server:
            dashboard = Dashboard(browser, server.url).open()
            expect(dashboard.main.locator(".nb-answer").first).to_contain_text("Adelie")
            for page in PAGES[1:]:
                expect(dashboard.open(f"/{page}").main.locator(".nb-answer").first).to_be_visible()
            assert dashboard.problems == []
    print("The installed package serves every page.")


if __name__ == "__main__":
    main(sys.argv[1])
