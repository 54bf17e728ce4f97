"""Drives the dashboard in Firefox, by Selenium, since Playwright drives only its own build."""

import shutil
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.driving import SETTLING

PROGRAMS = ("firefox-esr", "geckodriver")
_TIMEOUT = 120  # Seconds.
# An icon's name comes on a line before the label.
_FIND = """
const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find((each) =>
  each.checkVisibility({ opacityProperty: true, visibilityProperty: true })
  && (text === null || each.innerText.trim().split("\\n").at(-1) === text));
"""


class FirefoxDashboard:
    """One visitor, with the main verbs of `driving.Dashboard`. Files pass through `folder`."""

    def __init__(self, url, folder):
        self.url, self.folder = url, folder
        options = webdriver.FirefoxOptions()
        options.binary_location, driver = map(shutil.which, PROGRAMS)
        options.add_argument("-headless")
        options.set_preference("browser.download.folderList", 2)  # The one named below.
        options.set_preference("browser.download.dir", str(folder))
        # The panel takes the window's focus, and typing by Selenium does not bring it back.
        options.set_preference("browser.download.alwaysOpenPanel", False)
        self.driver = webdriver.Firefox(options, webdriver.FirefoxService(driver))
        self.driver.set_window_size(1440, 1000)
        self.driver.set_script_timeout(_TIMEOUT)
        self.wait = WebDriverWait(self.driver, _TIMEOUT, 0.1, [StaleElementReferenceException])

    def find(self, selector, text=None):
        """The first such element on show, once there is one."""

        return self.wait.until(
            lambda driver: driver.execute_script(_FIND, selector, text),
            f"no {selector} {text or ''}",
        )

    def settle(self):
        self.driver.execute_script("return settled()")
        assert not self.driver.find_elements(By.CLASS_NAME, "stException"), "the page crashed"
        return self

    def open(self, path="/"):
        self.driver.get(self.url + path)
        self.driver.execute_script(SETTLING)
        self.find(".nb-answer")
        return self.settle()

    def go(self, title):
        self.find('[data-testid="stTopNavLink"]', title).click()
        return self.settle()

    def click(self, text):
        self.find("button", text).click()
        return self.settle()

    def type(self, label, text):
        """Without Enter, and without waiting: it must count before the next click does."""
        box = self.find(f'input[aria-label="{label}"]')
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text)
        return self

    def download(self, button):
        before = set(self.folder.iterdir())
        self.find("button", button).click()

        def finished(_):
            new = list(set(self.folder.iterdir()) - before)
            return len(new) == 1 and new[0].suffix != ".part" and new[0].read_bytes()

        content = self.wait.until(finished, f"{button} gave no file")
        self.settle()
        return content

    def upload(self, file, content=None):
        if content is not None:
            (file := self.folder / file).write_bytes(content)
        self.driver.find_element(By.CSS_SELECTOR, "input[type=file]").send_keys(str(Path(file)))
        self.wait.until(lambda driver: "table=" in driver.current_url)
        return self.settle()

    def answer(self):
        return self.find(".nb-answer").text
