"""Readers for the output of the Stanford tagger, which is the thesis's English input, and the Stanford parser."""

import re
from collections.abc import Iterable, Iterator

from ceskevety_tui.core.diagnostics import DiagnosticCode
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Segment, Sentence, SkippedLine, VerbatimLine
from ceskevety_tui.formats.corpora.sentence_builder import SentenceBuilder, strip_lines
from ceskevety_tui.formats.lines import Line
from ceskevety_tui.text.tokens import unescape_treebank_token

_LEAF = re.compile(r"\(([^\s()]+)\s+([^\s()][^()]*)\)")
DEPENDENCY = re.compile(r"[\w:.'/&-]+\((\S[^ \t]*)-(\d{1,6})'*, (\S[^ \t]*)-(\d{1,6})'*\)")


def split_tagged_words(line: str, separator: str) -> list[tuple[str, str]]:
    """Return the (word, tag) pairs. A token without `separator` has an empty word; no-break spaces do not split."""
    return [token.rpartition(separator)[::2] for token in re.findall(r"[^ \t\r\n]+", line)]


def read_tagger_output(lines: Iterable[Line], separator: str) -> Iterator[Segment]:
    for line in lines:
        if len(line.stripped) > MAX_CHARACTERS:
            yield SkippedLine.from_long_text(line.text, line.number, overflow=line.overflow)
            continue
        pairs, builder = split_tagged_words(line.stripped, separator), SentenceBuilder()
        if untagged_tokens := [word + tag or separator for word, tag in pairs if not (word.strip() and tag)]:
            token = untagged_tokens[0][:30]
            message = f"{token!r} is not of the form word{separator}TAG (--format plain accepts any words)"
            yield SkippedLine.from_text(line.stripped, line.number, DiagnosticCode.MALFORMED_LINE, message)
            continue
        for word, tag in pairs:
            builder.add_token(unescape_treebank_token(word), tag)
        yield builder.build_sentence(line.number) if pairs else VerbatimLine(line=line.number)


class _ParseBuilder:
    """Collects the constituency tree and the dependencies of one sentence. Either may be absent."""

    def __init__(self, line_number: int) -> None:
        self.line_number, self.depth = line_number, 0
        self.tree_lines: list[str] = []
        self.words_by_id: dict[int, str] = {}
        self.heads: dict[int, int] = {}

    def add_dependency(self, match: re.Match[str]) -> None:
        head, dependent = int(match[2]), int(match[4])
        self.words_by_id |= {head: match[1], dependent: match[3]}
        if head != dependent:
            self.heads.setdefault(dependent, head)

    def build_sentence(self) -> Sentence:
        if self.depth:
            raise InputError("the brackets of this tree do not balance", self.line_number)
        leaves = dict(enumerate(_LEAF.findall(" ".join(self.tree_lines)), 1))
        leaves = leaves or {word_id: ("", word) for word_id, word in sorted(self.words_by_id.items()) if word_id}
        builder = SentenceBuilder()
        for word_id, (tag, word) in leaves.items():
            if tag != "-NONE-":
                builder.add_token(unescape_treebank_token(word), tag, word_id, self.heads.get(word_id))
        return builder.build_sentence(self.line_number)


def read_parser_output(lines: Iterable[Line]) -> Iterator[Sentence]:
    parse: _ParseBuilder | None = None
    for line_number, line in strip_lines(lines):
        dependency = DEPENDENCY.fullmatch(line)
        if parse and not parse.depth and (line.startswith("(") or not line and parse.words_by_id):
            yield parse.build_sentence()
            parse = None
        if not line:
            continue
        parse = parse or _ParseBuilder(line_number)
        if dependency and not parse.depth:
            parse.add_dependency(dependency)
        elif parse.depth or line.startswith("("):
            parse.tree_lines.append(line)
            parse.depth += line.count("(") - line.count(")")
        else:
            raise InputError("this is neither part of a bracketed tree nor a dependency", line_number)
    if parse:
        yield parse.build_sentence()
