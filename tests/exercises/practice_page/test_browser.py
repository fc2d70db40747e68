"""The practice page in headless Chromium, at a phone's size."""

import pytest

from ceskevety_tui.exercises.classes.marking import mark_class
from tests.exercises.practice_page.pages import create_item, write_page

ITEMS = [
    create_item(1, "fish / eat / often / we / .", "We often eat fish.", also=["Often, we eat fish."]),
    create_item(2, "the / followed / baker / goat / the / .", "The goat followed the baker."),
    create_item(5, "Where (your brother / live / does)?", "Where does your brother live?"),
]
KEYS = [item.key for item in ITEMS]
MARKUP = "</script><img src=x onerror=alert(1)>&amp;{count}$&"
BLOCK_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"


@pytest.fixture(scope="module")
def page_path(phone, tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("page") / "unit.practice.html", ITEMS, "Unit 3")


@pytest.fixture
def driver(open_page, page_path):
    return open_page(page_path)


def test_tapping_adds_and_removes_tiles(driver):
    driver.tap_tiles("we eat often")
    driver.get_button("eat").tap()
    assert driver.get_sentence() == "We often"
    assert driver.get_text("announcement") == "We often"
    assert driver.get_button("Check").is_disabled()
    driver.tap_tiles("eat fish")
    driver.get_button("Check").tap()
    assert driver.get_text("feedback").split("\n")[:2] == ["✓", "Correct"]


def test_a_touch_drags_a_placed_tile(driver):
    driver.tap_tiles("we eat often")
    start, end = (driver.get_button(name).bounding_box() for name in ("often", "eat"))
    session = driver.page.context.new_cdp_session(driver.page)
    for event, x in [("touchStart", start["x"] + 30), ("touchMove", start["x"]), ("touchMove", end["x"] + 5)]:
        session.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": [{"x": x, "y": start["y"] + 20}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    driver.page.wait_for_selector(".dragged", state="detached")
    assert driver.get_sentence() == "We often eat"


def test_typing_places_completes_and_removes_tiles(driver):
    keyboard = driver.page.keyboard
    keyboard.type("we eat ")
    keyboard.press("Backspace")
    keyboard.type("of\nham")
    assert driver.get_sentence() == "We often"
    assert driver.get_text("typing-error") == "No remaining tile has this word."


def test_tab_space_and_the_arrows_build_a_sentence(driver):
    for key in ["Tab", "Space", "Space", "ArrowLeft", "Shift+ArrowLeft"]:
        driver.page.keyboard.press(key)
    assert driver.get_sentence() == "Eat fish"


def test_a_double_click_on_check_keeps_the_feedback(driver):
    driver.tap_tiles("we often eat fish")
    driver.get_button("Check").dblclick()
    assert driver.get_heading() == "Sentence 1 of 3"


def test_each_kind_of_answer_gets_its_feedback(driver):
    assert "“often” stands before the main verb “eat”" in driver.type_answer("we eat often fish")
    driver.press_buttons("Continue")
    feedback = driver.type_answer("the baker followed the goat")
    assert "Not in the key" in feedback
    assert "wrong" not in feedback.lower()
    driver.press_buttons("Continue", "I don’t know")
    assert KEYS[2] in driver.get_text("feedback")
    driver.press_buttons("Continue")
    assert driver.get_heading() == "Sentence 1, once more"
    assert driver.type_answer("often we eat fish").split("\n")[:3] == ["✓", "Correct", ""]


def test_a_missed_item_comes_three_times_at_most(driver):
    driver.complete_items(None, *KEYS[1:], None)
    assert driver.get_heading() == "Sentence 1, once more"
    driver.complete_items(None)
    assert driver.get_text("score") == "2 / 3"


def test_the_given_first_tile_cannot_be_removed(driver):
    driver.complete_items(*KEYS[:2])
    driver.page.keyboard.press("Backspace")
    assert driver.get_sentence() == "Where"
    assert driver.get_button("Where").is_disabled()


def test_progress_survives_a_reload(driver):
    driver.complete_items(KEYS[0])
    driver.tap_tiles("the goat")
    driver.page.reload()
    assert (driver.get_heading(), driver.get_sentence()) == ("Sentence 2 of 3", "The goat")


def test_a_second_tab_follows_the_first(driver, open_page, page_path):
    second = open_page(page_path, name="", init_script="")
    driver.complete_items(KEYS[0])
    second.page.get_by_text("Sentence 2 of 3").wait_for()


@pytest.mark.parametrize("stored", ["{", '{"name": "Ava", "queue": [9]}', '{"name": "Ava", "order": 1}'])
def test_damaged_storage_starts_a_new_round(driver, stored):
    driver.page.evaluate("stored => localStorage.setItem(page.storageKey, stored)", stored)
    driver.page.reload()
    assert driver.get_button("Start").is_visible()


def test_the_page_works_and_warns_where_storage_is_blocked(open_page, page_path):
    driver = open_page(page_path, init_script=BLOCK_STORAGE)
    driver.complete_items(*KEYS)
    assert driver.get_text("score") == "3 / 3"
    assert driver.page.get_by_text("does not keep your progress").is_visible()


def test_another_page_at_the_same_address_has_its_own_progress(open_page, tmp_path):
    open_page(write_page(tmp_path / "unit.html", ITEMS[:1]))
    driver = open_page(write_page(tmp_path / "unit.html", ITEMS[2:]), name="")
    assert driver.get_button("Start").is_visible()


def test_a_new_pupil_starts_afresh_only_after_confirming(driver):
    driver.complete_items(KEYS[0])
    driver.press_buttons("New pupil", "Cancel")
    assert driver.get_heading() == "Sentence 2 of 3"
    driver.press_buttons("New pupil", "Delete and start afresh")
    driver.enter_name("Ben")
    driver.press_buttons("Results")
    assert driver.page.locator("#answers-text").input_value() == "Name: Ben\n1.\n2.\n5.\n"


def test_early_results_do_not_reveal_the_remaining_keys(driver):
    driver.press_buttons("Results")
    assert "goat" not in driver.get_text("results")


def test_saved_first_answers_get_the_same_verdicts_from_mark(driver, page_path, tmp_path):
    driver.complete_items("we eat often fish", KEYS[1], None, KEYS[0], KEYS[2])
    driver.press_buttons("Practise again")
    driver.complete_items(*KEYS)
    verdicts = [row.get_attribute("data-verdict") for row in driver.page.get_by_role("listitem").all()]
    assert verdicts == ["wrong", "accepted", "skipped"]
    path = driver.save_answers(tmp_path)
    assert path.name == "Unit 3 - Ava.txt"
    marks = [(response.name, response.item, mark.verdict) for response, mark in mark_class(path, page_path)]
    assert marks == [("Ava", 1, "wrong"), ("Ava", 2, "exact"), ("Ava", 5, "other-words")]


def test_pasted_messages_of_czech_pupils_are_a_class(open_page, tmp_path, write_file):
    item = create_item(3, "máš / vím / pravdu / že / .", "Vím, že máš pravdu.", language="cs")
    page_path = write_page(tmp_path / "unit.practice.html", [item])
    driver, messages = open_page(page_path, name=""), []
    for name, answers in [("Žofie Křížová", ["vim ze mas pravdu"]), ("Jan, 2.B", [None] * 3)]:
        driver.enter_name(name)
        driver.complete_items(*answers)
        messages.append(driver.page.locator("#answers-text").input_value())
        driver.press_buttons("Nový žák", "Smazat a začít znovu")
    marked_responses = mark_class(write_file("\n".join(messages)), page_path)
    marks = [(response.name, mark.verdict) for response, mark in marked_responses]
    assert marks == [("Žofie Křížová", "exact"), ("Jan, 2.B", "other-words")]


def test_copying_puts_the_answers_on_the_clipboard(driver):
    driver.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    driver.complete_items(*KEYS)
    driver.press_buttons("Copy")
    driver.page.get_by_text("Copied.").wait_for()
    expected = f"Name: Ava\n1. {KEYS[0]}\n2. {KEYS[1]}\n5. {KEYS[2]}\n"
    assert driver.page.evaluate("navigator.clipboard.readText()") == expected


def test_without_a_clipboard_the_answers_are_selected(open_page, page_path):
    driver = open_page(page_path, init_script="delete Navigator.prototype.clipboard")
    driver.press_buttons("Results", "Copy")
    assert driver.page.evaluate("String(getSelection())").startswith("Name: Ava\n1.\n2.")


def test_the_page_loads_nothing_and_its_policy_blocks_loading(driver, page_path):
    assert driver.requests == [page_path.as_uri()]
    directive = driver.page.evaluate("""() => new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      Object.assign(new Image(), { src: "missing.png", onerror: () => setTimeout(resolve, 2000) });
    })""")
    assert directive == "img-src"
    driver.errors.clear()


def test_markup_in_the_title_tiles_and_name_stays_text(open_page, tmp_path):
    item = create_item(1, f"saw / {MARKUP} / we / <!--<script> here / .", f"We saw {MARKUP} <!--<script> here.")
    driver = open_page(write_page(tmp_path / "unit.html", [item], MARKUP), name=MARKUP)
    assert driver.get_tiles("Tiles").all_inner_texts() == list(item.tiles)
    assert item.key in driver.type_answer(item.key)
    assert (driver.page.title(), driver.get_text("pupil")) == (MARKUP, MARKUP)
    assert driver.page.locator("img").count() == 0


def test_long_tiles_fit_a_phone_and_controls_are_large_enough(open_page, tmp_path):
    words = ["nejneobhospodařovávatelnějšími" * 2, "a", "poli"]
    item = create_item(1, " / ".join(reversed(words)), " ".join(words), language="cs")
    page = open_page(write_page(tmp_path / "unit.html", [item]), name="Anna Marie " * 7).page
    assert page.get_by_role("button", name="Zkontrolovat").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    boxes = [button.bounding_box() for button in page.get_by_role("button").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44


def test_twelve_tiles_are_visible_without_scrolling(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr("ceskevety_tui.exercises.export.usual_mistakes.MAX_MARKED_ORDERS", 0)
    key = "Her parents wanted her to study law but she had other plans"
    driver = open_page(write_page(tmp_path / "unit.html", [create_item(1, " / ".join(sorted(key.split())), key)]))
    last_tile = driver.get_tiles("Tiles").last.bounding_box()
    assert last_tile["y"] + last_tile["height"] <= min(640, driver.page.locator("footer").bounding_box()["y"])


def test_the_item_screen_is_labelled_for_screen_readers(driver):
    driver.tap_tiles("we often")
    assert driver.page.get_by_role("progressbar", name="Progress").count() == 1
    assert driver.get_tiles("Your sentence").all_inner_texts() == ["We", "often"]
    session = driver.page.context.new_cdp_session(driver.page)
    nodes = [node for node in session.send("Accessibility.getFullAXTree")["nodes"] if not node["ignored"]]
    descriptions = {
        node["name"]["value"]: node.get("description", {}).get("value")
        for node in nodes
        if node["role"]["value"] in ("button", "textbox")
    }
    assert descriptions["often"] == "Removes the tile from the sentence"
    assert descriptions["fish"] == "Adds the tile to the sentence"
    assert "" not in descriptions


def test_the_page_follows_the_dark_scheme(driver):
    def get_background_red():
        return int(driver.page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"))

    driver.page.emulate_media(color_scheme="dark")
    assert get_background_red() < 50
    driver.page.emulate_media(color_scheme="light")
    assert get_background_red() > 200
