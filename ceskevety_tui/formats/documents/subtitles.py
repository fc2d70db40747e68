"""SubRip and WebVTT subtitles. A sentence is read across the lines of a cue, and across cues that follow closely."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ceskevety_tui.formats.documents.builder import BlockBuilder
from ceskevety_tui.formats.documents.model import BlockRole, Document
from ceskevety_tui.text.markup import MarkupKind

MAX_PAUSE_SECONDS = 3.0
"""A longer pause between two cues ends the sentence."""
MAX_SENTENCE_CUES = 10
"""Speech without a final mark in so many cues has no punctuation, as in automatic captions, so each cue is a block."""

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_TIMING = re.compile(
    r"\s*((?:\d{1,4}:){1,2}\d{1,2}(?:[.,]\d{1,6})?)\s*-->\s*((?:\d{1,4}:){1,2}\d{1,2}(?:[.,]\d{1,6})?)"
)
_TAG = re.compile(r"<(?P<slash>/?)(?P<name>[a-zA-Z]+|\d)[^<>]*>|\{\\[^{}]*\}")
_PAIRED_TAGS = frozenset(["b", "c", "font", "i", "lang", "u"])
_NEW_SPEAKER = re.compile(r"\s*(?:[-–—]|>>|&gt;&gt;)\s*")
_NOT_SPEECH = re.compile(r"\W*[\[(][^\[\]()]*[\])]\W*$|.*[♪♫]")
"""A description of a sound, or a song's lyrics."""
_FINAL_MARK = re.compile(r"[.?!…]")

type _Lines = Sequence[re.Match[str]]


def parse_subtitles(text: str) -> Document:
    builder = BlockBuilder(text, role=BlockRole.CAPTION)
    previous_end_time, unpunctuated_count = 0.0, 0
    for lines in _iter_line_groups(text):
        if re.match(r"NOTE\b", lines[0][1]):
            start, end = lines[0].start(), lines[-1].end(1)
            builder.add_comment(start, end, text[start:end].removeprefix("NOTE"))
            continue
        for timing, payload in _iter_cues(lines):
            pause = _parse_time(timing[1]) - previous_end_time
            if pause > MAX_PAUSE_SECONDS or unpunctuated_count >= MAX_SENTENCE_CUES:
                builder.end_block()
            previous_end_time = _parse_time(timing[2])
            has_final_mark = any(_FINAL_MARK.search(line[1]) for line in payload)
            unpunctuated_count = 0 if has_final_mark else unpunctuated_count + 1
            _read_payload(builder, payload)
    builder.end_block()
    return Document(text, builder.blocks, builder.comments, get_structure=count_open_tags)


def count_open_tags(source: str) -> list[int]:
    """Return the number of unclosed tags in each cue of a sentence's `source`. It changes if a pair is torn."""
    return [cue.count("<") - 2 * cue.count("</") for cue in source.split("-->")]


def _iter_line_groups(text: str) -> Iterator[_Lines]:
    """Yield the runs of non-blank lines."""
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):  # The last match is always empty.
        if line[1].strip():
            lines.append(line)
        elif lines:
            yield lines
            lines = []


def _iter_cues(lines: _Lines) -> Iterator[tuple[re.Match[str], _Lines]]:
    """Yield the timing and the text lines of each cue. There are several if blank lines between cues are missing."""
    timings = {index: timing for index, line in enumerate(lines) if (timing := _TIMING.match(line[1]))}
    for index, next_index in pairwise([*timings, len(lines)]):
        has_next_number = next_index < len(lines) and lines[next_index - 1][1].strip().isdigit()
        yield timings[index], lines[index + 1 : next_index - has_next_number]


def _parse_time(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))


def _read_payload(builder: BlockBuilder, lines: _Lines) -> None:
    open_tags: list[str] = []
    for line in lines:
        (start, end), speech = line.span(1), _TAG.sub("", line[1])
        if _NOT_SPEECH.match(speech):
            builder.end_block()
            continue
        if _NEW_SPEAKER.match(speech):
            builder.end_block()
        if dash := _NEW_SPEAKER.match(builder.text, start, end):
            start = dash.end()
        for tag in _TAG.finditer(builder.text, start, end):
            builder.add_escaped_prose(start, tag.start())
            start, name = tag.end(), (tag["name"] or "").lower()
            if name == "v":
                builder.end_block()
            elif name in _PAIRED_TAGS and not tag["slash"]:
                open_tags.append(name)
                builder.add_markup(*tag.span(), MarkupKind.OPEN)
            elif tag["slash"] and open_tags[-1:] == [name]:
                open_tags.pop()
                builder.add_markup(*tag.span(), MarkupKind.CLOSE)
            else:
                builder.add_markup(*tag.span(), MarkupKind.BARRIER)
        builder.add_escaped_prose(start, end)
        builder.add_markup(end, line.end(), MarkupKind.TEXT, " ")
