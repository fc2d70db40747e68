"""The text of the help dialog. Each topic fits on one 80x24 screen."""

from itertools import batched

from textual.content import Content

from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.tui.formatting.grades import GRADE_COLORS
from ceskevety_tui.tui.formatting.text import MUTED, style_text

KEY_WIDTH, DESCRIPTION_WIDTH, METHOD_WIDTH = 11, 26, 15
KEY_STYLE = "bold $text-accent"

GLOBAL_KEYS = {
    "ctrl+r": "run; Esc cancels",
    "F2-F6": "views; ctrl+n the next",
    "ctrl+o": "open a file",
    "ctrl+p": "all commands (or ctrl+y)",
    "Tab": "next pane or setting",
    "ctrl+q": "quit (or ctrl+c)",
}
_TABLE_KEYS = {
    "/": "find words; Esc clears",
    "f": "next filter",
    "s, r": "next sort order; reverse",
    "e, l": "export; full log",
}
_RECONSTRUCTION_KEYS = {"n": "next miss", "w": "why: the method's steps", "x": "shuffle and run"}
VIEW_KEYS = {
    "browse": {
        **_RECONSTRUCTION_KEYS,
        "m": "choose the method",
        **_TABLE_KEYS,
        "1-5, u": "take that order; undo",
        "p, c, t": "pin; copy; repair instead",
    },
    "correction": {
        "v, Enter": "review in context",
        "n, c, u": "next change; copy; undo",
        **_TABLE_KEYS,
        "1-5": "accept or reject one",
        "Space": "all of the row",
    },
    "compare": {
        **_RECONSTRUCTION_KEYS,
        "m, a": "methods; add your system",
        **_TABLE_KEYS,
        "d, Enter": "disagreements; full row",
        "h, p": "heat map; plots",
        "t, b": "report; by relation",
    },
    "try": {"Enter": "copy the best order", "↓, then w": "why: the method's steps", "↓, then p": "pin words"},
    "practice": {
        "1-9": "place a tile, or type",
        "Backspace": "take it back",
        "↓": "hint: place the next tile",
        "Enter": "check, skip or continue",
    },
    "teach": {
        "1-6, ←→": "choose the step",
        "e, u": "export; undo",
        "Space, a": "(1) tick one; all",
        "r, t, n": "(1) random; topic; new",
        "Space": "(2) strike an order",
        "a, w": "(2) add right; add wrong",
        "t, x": "(2) edit tiles; shuffle",
        "o, c": "(3) open answers; columns",
        "y, n": "(3) right; wrong",
        "s": "(3) strict spelling",
    },
}

REVIEW_KEYS = {
    "a, r": "accept; reject",
    "A, R": "the same for all undecided",
    "←, →": "previous; next (or p, n)",
    "↑, ↓": "scroll the text",
    "u": "undo (or ctrl+z)",
    "e": "save (or ctrl+s)",
    "Esc": "back to the table",
}
REVIEW_INTRODUCTION = Content(
    "A sure change (✗) is applied unless you reject it.\n"
    "A suggestion (?) is left out unless you accept it.\n"
    "Saving writes a copy in the document's own format; a Word document gets\n"
    "tracked changes. To replace the original, type its name."
)

_INDEX_INTRODUCTION = Content.assemble(
    ("The similarity index", "bold"),
    " counts the breaks in the original's word order.\n",
    ("ran ┃ The dog", MUTED),
    " has one:   ",
    ("✓ 0 exact  ", GRADE_COLORS["exact"]),
    ("≈ 1-2 partial  ", GRADE_COLORS["partial"]),
    ("≠ 3+ different", GRADE_COLORS["different"]),
    "\nSure is the method's confidence. A miss may still be a valid order.",
)
INTRODUCTIONS = {
    "browse": _INDEX_INTRODUCTION,
    "compare": _INDEX_INTRODUCTION,
    "correction": Content(
        "Score is the probability that a sentence's order is acceptable.\n"
        "Repair applies its sure changes. Suggestions (?) wait until you accept them.\n"
        "Export writes the document with the accepted changes."
    ),
    "try": Content("Type or paste shuffled words, or a sentence to check. Every method answers."),
    "practice": Content("Put ten sentences in order. One that you miss or take a hint on comes again."),
    "teach": Content(
        "Tick sentences (1), edit and export their key (2), then mark a class (3-6).\n"
        "Your work is saved as you go, and your decisions go into the key's file."
    ),
}


def _format_keys(keys: dict[str, str]) -> list[Content]:
    cells = (style_text(key.ljust(KEY_WIDTH), KEY_STYLE) + text.ljust(DESCRIPTION_WIDTH) for key, text in keys.items())
    return [Content("").join(pair).rstrip() for pair in batched(cells, 2, strict=False)]


def _format_method(name: str) -> Content:
    line = style_text(name.ljust(METHOD_WIDTH), "bold") + METHODS[name].summary
    return line + style_text("; uses Sources", MUTED) if METHODS[name].counts_sources else line


def build_help(topic: str) -> Content:
    """Return the help text of `topic`, which is a view's ID, or `correction` for Browse's repair and score tasks."""
    method_lines = [_format_method(name) for name in METHODS if topic != "teach"]
    sections = [[INTRODUCTIONS[topic]], _format_keys(VIEW_KEYS[topic]), _format_keys(GLOBAL_KEYS), method_lines]
    return Content("\n\n").join(Content("\n").join(section) for section in sections if section)


def build_review_help() -> Content:
    return Content("\n").join([REVIEW_INTRODUCTION, Content(""), *_format_keys(REVIEW_KEYS)])
