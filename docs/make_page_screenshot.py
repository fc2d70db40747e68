"""Saves phone-size screenshots of a practice page, side by side, to docs/images/practice-page.png.

Requires the extra `browser`, and `chromium` on the PATH. Usage: python docs/make_page_screenshot.py
"""

import base64
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

OUTPUT_PATH = Path(__file__).parent / "images" / "practice-page.png"
TEXT = "Where did you buy that old bicycle? We often eat fish on Fridays. She has never been to London."
PHONE_SIZE = {"width": 360, "height": 640}


def submit_answer(page: Page, text: str) -> None:
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def capture_screens(browser: Browser, path: Path) -> list[bytes]:
    """Return PNG images of a partial answer, of a mistake's feedback, and of the results in the dark scheme."""
    page = browser.new_page(
        viewport=PHONE_SIZE, device_scale_factor=2, has_touch=True, is_mobile=True, reduced_motion="reduce"
    )
    page.goto(path.as_uri())
    submit_answer(page, "Ava")
    for tile in ("where", "did", "you"):
        page.get_by_role("button", name=tile, exact=True).tap()
    images = [capture_screen(page)]
    submit_answer(page, "buy that old bicycle")
    page.keyboard.press("Enter")
    submit_answer(page, "we eat often fish on Fridays")
    images.append(capture_screen(page))
    page.get_by_role("button", name="Continue").tap()
    for answer in ("she has never been to London", "we often eat fish on Fridays"):
        submit_answer(page, answer)
        page.keyboard.press("Enter")
    page.emulate_media(color_scheme="dark")
    return [*images, capture_screen(page)]


def capture_screen(page: Page) -> bytes:
    page.evaluate("document.activeElement.blur()")
    return page.screenshot(animations="disabled")


def save_side_by_side(browser: Browser, images: list[bytes]) -> None:
    style = f"width: {PHONE_SIZE['width']}px; border: 4px solid #555b6b; border-radius: 24px"
    elements = (
        f'<img style="{style}" src="data:image/png;base64,{base64.b64encode(image).decode()}">' for image in images
    )
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(f'<div style="display: inline-flex; gap: 24px">{"".join(elements)}</div>')
    page.locator("div").screenshot(path=OUTPUT_PATH, omit_background=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        page_path = Path(directory) / "unit.practice.html"
        subprocess.run([sys.executable, "-m", "ceskevety_tui", "worksheet", TEXT, "-o", page_path], check=True)
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        save_side_by_side(chromium, capture_screens(chromium, page_path))
