"""Saves the documentation's screenshots to docs/images. Usage: python docs/make_screenshots.py [NAME...]"""

import asyncio
import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from ceskevety_tui.tui.app import CeskeVetyApp
from ceskevety_tui.tui.options import AppOptions

OUTPUT_DIRECTORY = Path(__file__).parent / "images"
KEY_GROUPS_BY_NAME = {
    "browse": [["ctrl+r"], ["n"]],
    "why": [["f4"], ["down"] * 3, ["w"], ["end"]],
    "repair": [["ctrl+r"], ["n"]],
    "review": [["ctrl+r"], ["v"], ["a", "r", "a"]],
    "try": [["f3"], list("doma / byl / jsem / včera / celý den")],
    "compare": [["f4"], ["m", "down", "down", "space", "down", "space", "enter"], ["f"]],
    "heat-map": [["f4"], ["h"]],
    "practice": [["f5"], list("1234")],
    "teach-key": [["f6"], ["2"], ["down"] * 3 + ["space"]],
    "teach-answers": [["f6"], ["3", "o"], [*"7B.csv", "enter"], ["y"]],
    "teach-pupils": [["f6"], ["4", "o"], [*"7B.csv", "enter"], ["down"]],
}
"""The keys to press before each screenshot. The app's jobs finish after each group."""
OPTIONS_BY_NAME = dict.fromkeys(["repair", "review"], AppOptions(task="repair", language="en"))
TEACH_FILES = {
    "farm.txt": """A Day on the Farm
On Saturday we visited my aunt. The goat followed the baker. She always gets up at five.
Tom: Where does your uncle keep the horses?
My cousin / is / never / late / for dinner.
""",
    "7B.csv": """Name,1,2,3,4,5
Anna,We visited my aunt on Saturday.,The goat followed the baker.,She always gets up at five.,Where does your uncle keep the horses?,For dinner my cousin is never late.
Petr,On Saturday visited we my aunt.,The goat folowed the baker.,She gets always up at five.,Where your uncle does keep the horses?,My cousin never is late for dinner.
Eva,We visited on Saturday my aunt.,The baker followed the goat.,She gets always up at five.,Where does your uncle keep the horses?,For dinner my cousin is never late.
Jan,My aunt we visited on Saturday.,The goat followed the baker.,She gets up always at five.,,My cousin is never late for dinner.
""",  # noqa: E501
}
"""The files that Teach opens, in a temporary working directory."""


async def save_screenshot(name: str) -> None:
    is_teach = name.startswith("teach")
    for file_name, text in TEACH_FILES.items() if is_teach else ():
        Path(file_name).write_text(text, encoding="utf-8")
    app = CeskeVetyApp(Path("farm.txt") if is_teach else None, OPTIONS_BY_NAME.get(name), Path("settings.json"))
    async with app.run_test(size=(80, 24) if is_teach else (132, 36)) as pilot:
        for keys in [[], *KEY_GROUPS_BY_NAME[name]]:
            await pilot.press(*keys)
            await pilot.pause(0.3)
            while app.workers:  # A job's callback can start another job.
                await app.workers.wait_for_complete()
                await pilot.pause(0.3)
        await pilot.pause(1)
        # Remove the web font, so that viewing the SVG makes no network request.
        svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL)
        (OUTPUT_DIRECTORY / f"{name}.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    for screenshot_name in sys.argv[1:] or KEY_GROUPS_BY_NAME:
        with tempfile.TemporaryDirectory() as working_directory, chdir(working_directory):
            asyncio.run(save_screenshot(screenshot_name))
