"""The practice page: one HTML file that holds its items, answers, script and style, and loads nothing."""

import base64
import hashlib
import io
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import NamedTuple, TextIO

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.exercises.export.key_files import write_json_lines
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.templating import render_template
from ceskevety_tui.exercises.export.usual_mistakes import Mistake, find_usual_mistakes
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.exercises.matching import split_spellings
from ceskevety_tui.exercises.practice import MAX_ATTEMPTS
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.casing import capitalize_word

PRACTICE_PAGE_NOTICE = (
    "A practice page holds its answers, and pupils can read them in its source; do not use it as a test"
)
SCRIPT_NAMES = ("answers.js", "round.js", "board.js", "main.js")
"""The files in `templates/practice/` that form the page's one script. Each uses only those before it."""


class InlineAsset(NamedTuple):
    source: str
    hash: str
    """The hash by which the Content Security Policy allows `source`."""


def write_practice_page(
    items: Sequence[Item],
    labels: WorksheetLabels,
    stream: TextIO,
    config: OrdererConfig | None,
    check_cancelled: CancellationCheck,
    on_progress: Callable[[int, int], None],
) -> None:
    """Write the page. `config` selects the models that mark the usual mistakes, as in `mark_attempts`."""
    encoded_items = []
    for completed_count, item in enumerate(items):
        on_progress(completed_count, len(items))
        encoded_items.append(
            _encode_item(item, find_usual_mistakes(item, labels.wording.code, config, check_cancelled))
        )
    messages = labels.wording.get_messages("practice")
    content = repr((labels.title, [(item.number, item.prompt, item.keys) for item in items]))
    data = {
        # All local files may share one storage, so the key depends on the content.
        "storageKey": f"ceskevety-practice-{_compute_hash(content)}",
        "maxAttempts": MAX_ATTEMPTS,
        "nameLabel": labels.name,
        "messages": messages,
        "items": encoded_items,
    }
    assets = {"script": _load_asset(*SCRIPT_NAMES), "style": _load_asset("style.css"), "key": _encode_key(items)}
    stream.write(render_template("practice/page.html", labels=labels, messages=messages, data=data, **assets))


def _encode_item(item: Item, mistakes: Sequence[Mistake]) -> dict[str, object]:
    """Return the script's view of `item`. An order equals a text if its tiles' spellings concatenate to the text's."""
    return {
        "number": item.number,
        "language": open_pack(item.language).conventions.code,
        "hasFixedStart": bool(item.first),
        "mark": item.mark,
        "tiles": [
            {"text": tile, "capitalized": capitalize_word(tile), "spelling": _get_spelling(tile)} for tile in item.tiles
        ],
        "accepted": [{"text": text, "spelling": _get_spelling(text)} for text in item.keys],
        "mistakes": [
            {"spelling": _get_spelling(answer), "better": better, "reasons": reasons}
            for answer, better, reasons in mistakes
        ],
    }


def _encode_key(items: Sequence[Item]) -> str:
    """Return the key as JSON Lines in which no text can end a script element."""
    stream = io.StringIO()
    write_json_lines(items, stream)
    return stream.getvalue().replace("<", r"\u003c")


def _get_spelling(text: str) -> str:
    return "".join(split_spellings(text))


def _load_asset(*names: str) -> InlineAsset:
    source = "".join("\n" + files().joinpath("templates", "practice", name).read_text("utf-8") for name in names)
    return InlineAsset(source, _compute_hash(source))


def _compute_hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
