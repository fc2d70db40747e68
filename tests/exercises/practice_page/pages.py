"""Builds items and practice pages without running worksheet generation."""

from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.writer import write_worksheet
from ceskevety_tui.exercises.generation.tiling import arrange_tiles
from ceskevety_tui.exercises.items import Item, Prompt
from ceskevety_tui.packs.pack import open_pack


def create_item(number, prompt, key, also=(), rejected=(), language="en"):
    prompt = Prompt.from_text(prompt)
    solution = arrange_tiles(prompt, key.split())
    return Item(number, *prompt, key, tuple(also), solution, language, number, tuple(rejected))


def write_page(path, items, title="", wording_code=None):
    labels = WorksheetLabels.from_language(open_pack(items[0].language).conventions, title, wording_code)
    with path.open("w", encoding="utf-8") as stream:
        write_worksheet(items, labels, stream, "practice")
    return path
