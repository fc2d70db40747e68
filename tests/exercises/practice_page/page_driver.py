"""Operates a practice page as a pupil does. Controls are found by their accessible role and name."""

from pathlib import Path


class PageDriver:
    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.on("pageerror", self.errors.append)
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def get_button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def get_tiles(self, group):
        return self.page.get_by_role("group", name=group).get_by_role("button")

    def get_text(self, element_id):
        return self.page.locator(f"#{element_id}").inner_text()

    def get_heading(self):
        return self.page.get_by_role("heading", level=2).inner_text()

    def get_sentence(self):
        return " ".join(self.get_tiles("Your sentence").all_inner_texts())

    def press_buttons(self, *names):
        """Press each with the Enter key. Taps in quick succession on one spot would be a double tap."""
        for name in names:
            self.get_button(name).press("Enter")

    def enter_name(self, name):
        self.page.get_by_role("textbox").fill(name)
        self.page.keyboard.press("Enter")

    def tap_tiles(self, text):
        for tile in text.split():
            self.page.get_by_role("group", name="Tiles").get_by_role("button", name=tile, exact=True).first.tap()

    def type_answer(self, text):
        """Submit `text`, and return the feedback."""
        self.page.get_by_role("textbox").fill(text)
        self.page.keyboard.press("Enter")
        return self.get_text("feedback")

    def complete_items(self, *answers):
        """Submit each answer, and continue. None skips the item."""
        for answer in answers:
            if answer is None:
                self.page.locator("#skip").press("Enter")
            else:
                self.type_answer(answer)
            self.page.keyboard.press("Enter")

    def save_answers(self, directory):
        with self.page.expect_download() as download:
            self.page.locator("#save").tap()
        path = Path(directory, download.value.suggested_filename)
        download.value.save_as(path)
        return path
