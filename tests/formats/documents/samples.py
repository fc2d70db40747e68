"""Helpers that build and open documents."""

from ceskevety_tui import open_input


def open_document(format_name, source):
    return open_input(source, "en", format=format_name, as_document=True)


def build_cues(*texts, interval=1):
    """Return SubRip cues of one second, which start every `interval` seconds."""
    return "".join(
        f"{number}\n00:00:{number * interval:02},000 --> 00:00:{number * interval + 1:02},000\n{text}\n\n"
        for number, text in enumerate(texts, 1)
    )
