"""External systems, the report and the table by relation in the Compare view."""

import pytest

PAIRS = "barks dog The .\tThe dog barks .\nlate is It .\tIt is late .\nhome went We .\tWe went home .\n"
OUTPUT = "Dog the barks.\nIt is late.\nWe went.\n"


@pytest.fixture
def open_compare(open_app, write_file):
    write_file(OUTPUT, "[b]mine.txt")
    return lambda: open_app(PAIRS, (80, 24), language="en", compared=("ngram",))


async def add_system(driver, file_name):
    await driver.press("a")
    await driver.set_value("Input", file_name)
    await driver.press("enter")
    await driver.press("enter")


async def test_added_system_is_scored_without_rerunning_the_methods(open_compare):
    async with open_compare() as driver:
        await driver.press("f4")
        view = driver.app.compare
        [method_run] = view.comparison.system_runs
        await add_system(driver, "[b]mine.txt")
        assert view.comparison.system_runs[0] is method_run
        assert view.comparison.labels == ["ngram", "[b]mine"]
        view.select_filter("invalid outputs")
        await driver.wait_for_idle()
        assert driver.visible_numbers == [3]
        assert "lacks 'home'" in driver.app.query_one("#compare-detail LabeledRows").render().plain
        await driver.press("t")
        assert "33.3 (6–79)" in driver.screen_text
        await driver.press("escape", "m", "end", "up", "space", "enter")
        assert view.comparison.labels == ["ngram"]


async def test_cell_of_a_relation_leads_to_its_errors_and_back(open_compare, tmp_path):
    async with open_compare() as driver:
        await driver.press("f4")
        await add_system(driver, "[b]mine.txt")
        await driver.press("b")
        relations = list(driver.app.compare.comparison.trees.relation_counts)
        await driver.press(*["down"] * relations.index("det"), "enter")
        assert driver.visible_numbers == [1]
        await driver.press("escape")
        await driver.wait_until(lambda: "[b]mine: 1 det error in 1 sentence" in driver.screen_text)
        await driver.export_to("relations.tex")
        assert r"\label{tab:input-relation-side}" in (tmp_path / "relations.tex").read_text("utf-8")


async def test_export_never_replaces_a_systems_output(open_compare, tmp_path):
    async with open_compare() as driver:
        await driver.press("f4")
        await add_system(driver, "[b]mine.txt")
        await driver.export_to("[b]mine.txt")
        await driver.press("y")
        assert "is also the input" in driver.screen_text
        assert (tmp_path / "[b]mine.txt").read_text("utf-8") == OUTPUT


async def test_output_of_another_test_set_is_dropped(open_compare, write_file):
    write_file("Something else entirely.\n", "other.txt")
    async with open_compare() as driver:
        await driver.press("f4")
        await add_system(driver, "other.txt")
        assert driver.app.compare.system_files.current == ()
        assert any("not an output for input.txt" in toast.message for toast in driver.app._notifications)
