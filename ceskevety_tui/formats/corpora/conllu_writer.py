"""The CoNLL-U writer. A sentence that was read from CoNLL-U keeps every column, with its word IDs renumbered."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import ConlluAnnotation, Segment, Sentence
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import detokenize

ID, FORM, HEAD, DEPS, MISC = 0, 1, 6, 8, 9
_SPACING_ATTRIBUTES = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=")
_COPY_OF = re.compile(r"(?<![^|])CopyOf=[\d.]+")
_TEXT_COMMENT = re.compile(r"#\s*text\s*=")

TokenRows = list[list[str]]
"""The rows of a surface token: a word or a range with its words, followed by any empty nodes."""


def write_conllu(results: Iterable[Result], stream: TextIO) -> None:
    parts = (part for result in results for part in result.parts or [result] if part.sentence.text.strip())
    for sentence_id, result in enumerate(parts, 1):
        annotation = _build_annotation(result.sentence).reorder(result.order or [0])
        lines = _format_block(annotation, sentence_id, result.sentence)
        stream.writelines(unicodedata.normalize("NFC", line) + "\n" for line in [*lines, ""])


def _build_annotation(segment: Segment) -> ConlluAnnotation:
    """Return the stored annotation of `segment`, or build one. A tile or an unparsed line is one token."""
    sentence = segment if isinstance(segment, Sentence) else Sentence((segment.text,))
    if sentence.annotation:
        return sentence.annotation
    words = sentence.words
    tags = sentence.tags or ("",) * len(words)
    heads = [str(head + 1) for head in sentence.heads] or ["_"] * len(words)
    relations = ({"_": "_", "0": "root"}.get(head, "dep") for head in heads)
    rows = (
        f"{word_id}\t{' '.join(word.split())}\t_\t_\t{''.join(tag.split()) or '_'}\t_\t{head}\t{relation}\t_\t_"
        for word_id, (word, tag, head, relation) in enumerate(zip(words, tags, heads, relations, strict=True), 1)
    )
    return ConlluAnnotation(tuple(rows), tuple(range(len(words))))


def _group_token_rows(lines: Iterable[str]) -> tuple[TokenRows, list[TokenRows]]:
    """Return the empty nodes before the first word, and the rows of each surface token."""
    tokens: list[TokenRows] = [[]]
    range_end = 0
    for row in (line.split("\t") for line in lines if not line.startswith("#")):
        if "." not in row[ID] and ("-" in row[ID] or int(row[ID]) > range_end):
            tokens.append([])
            range_end = int(row[ID].rpartition("-")[2])
        tokens[-1].append(row)
    return tokens[0], tokens[1:]


def _format_block(annotation: ConlluAnnotation, sentence_id: int, segment: Segment) -> Iterator[str]:
    """Yield the comments and the rows of `annotation`, with the tokens in its order."""
    leading_rows, tokens = _group_token_rows(annotation.lines)
    is_reordered = annotation.order != tuple(range(len(tokens)))
    if isinstance(segment, Sentence) and segment.annotation and not is_reordered:
        yield from annotation.lines
        return
    tokens = [tokens[index] for index in annotation.order]
    rows = [*leading_rows, *(row for token in tokens for row in token)]
    _renumber_rows(rows)
    conventions = load_bundled_conventions().get(segment.language, LanguageConfig())
    text = _update_spacing([token[0] for token in tokens], conventions)
    comments = [line for line in annotation.lines if line.startswith("#") and not _TEXT_COMMENT.match(line)]
    yield from comments
    if not any("sent_id" in line for line in comments):
        yield f"# sent_id = {sentence_id}"
    yield f"# text = {text}"
    yield from map("\t".join, rows)


def _renumber_rows(rows: Sequence[list[str]]) -> None:
    """Number the words of `rows` from 1, in place, and update every reference to their IDs."""
    old_ids = (row[ID] for row in rows if row[ID].isdecimal())
    new_ids = {old_id: str(new_id) for new_id, old_id in enumerate(old_ids, 1)}

    def replace_ids(text: str) -> str:
        return re.sub(r"(?<![.\d])\d+", lambda match: new_ids.get(match[0], match[0]), text)

    for row in rows:
        row[ID], row[HEAD] = replace_ids(row[ID]), replace_ids(row[HEAD])
        row[MISC] = _COPY_OF.sub(lambda match: replace_ids(match[0]), row[MISC])
        edges = [(replace_ids(edge.partition(":")[0]), edge.partition(":")[2]) for edge in row[DEPS].split("|")]
        edges.sort(key=lambda edge: ([int(part) for part in re.findall(r"\d+", edge[0])], edge[1]))
        row[DEPS] = "|".join(":".join(filter(None, edge)) for edge in edges)


def _update_spacing(rows: Sequence[list[str]], conventions: LanguageConfig) -> str:
    """Set `SpaceAfter` in each token's row by detokenizing the new order, and return the sentence's text."""
    remaining_text, chunks = detokenize([row[FORM] for row in rows], conventions), []
    for row in rows:
        remaining_text = remaining_text.lstrip().removeprefix(row[FORM])
        attributes = [item for item in row[MISC].split("|") if item != "_" and not item.startswith(_SPACING_ATTRIBUTES)]
        chunks.append(row[FORM])
        if remaining_text and remaining_text[0] != " ":
            attributes.append("SpaceAfter=No")
        else:
            chunks.append(" ")
        row[MISC] = "|".join(attributes) or "_"
    return "".join(chunks).rstrip()
