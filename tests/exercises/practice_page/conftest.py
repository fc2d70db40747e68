import os
import shutil
from importlib.util import find_spec

import pytest

from tests.exercises.practice_page.page_driver import PageDriver

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def phone():
    """Yield an offline context of headless Chromium, with one tab.

    The scope is the module, since Playwright's event loop would block the asyncio tests of other modules.
    """
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not executable or not find_spec("playwright"):
        end_test = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        end_test("requires the extra `browser`, and Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        context = browser.new_context(**PHONE, offline=True, reduced_motion="reduce")
        context.new_page()
        yield context
        browser.close()


@pytest.fixture
def open_page(phone):
    """Yield a function that opens a file. Storage is empty at first, and a script or policy error fails the test.

    The first tab is reused, since a new one costs a process.
    """
    drivers = []

    def open_page(path, name="Ava", init_script=None):
        """Open `path` and enter `name`. With an `init_script`, which runs before the page's, the tab is new."""
        page = phone.pages[0] if init_script is None else phone.new_page()
        drivers.append(driver := PageDriver(page))
        if init_script:
            page.add_init_script(init_script)
        page.goto(path.as_uri())
        if name:
            driver.enter_name(name)
        return driver

    yield open_page
    errors = [error for driver in drivers for error in driver.errors]
    for page in phone.pages[1:]:
        page.close()
    if phone.pages[0].url != "about:blank":
        phone.pages[0].evaluate("localStorage.clear()")
    assert errors == []
