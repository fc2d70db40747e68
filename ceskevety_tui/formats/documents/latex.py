"""LaTeX, read from pylatexenc's tokens.

Its node tree is not used: a verbatim environment or a definition that it does not know unbalances the rest of the file.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.latexwalker import LatexWalker

from ceskevety_tui.formats.documents.builder import BlockBuilder
from ceskevety_tui.formats.documents.latex_commands import (
    COMMANDS,
    COMMANDS_WITH_LEADING_ARGUMENT,
    ENVIRONMENT_ROLES,
    LIGATURES,
    OPAQUE_ENVIRONMENT,
    SPACES,
    VERBATIM_DEFINITION,
    Command,
)
from ceskevety_tui.formats.documents.model import BlockRole, Document
from ceskevety_tui.text.markup import MarkupKind
from ceskevety_tui.text.tokens import is_punctuation

MAX_LOOKAHEAD = 1_000
"""The maximum length of an optional or a verbatim argument."""
_BLANK_LINE = r"(?>\r\n?|\n)[ \t]*(?>\r\n?|\n)"
_TOKEN_START = re.compile(rf"(?P<blank>{_BLANK_LINE})|[\\{{}}$%~&`|]|''|--")
"""Everything else is literal text, which pylatexenc would return a character at a time."""
_COMMENT_END = re.compile(rf"(?!{_BLANK_LINE})\s*?(?=\S)|")
_OPTIONAL_ARGUMENT = re.compile(r"\*|\[(?:[^\[\]{}]|\{[^{}]*+\})*+\]")
_ENVIRONMENT_NAME = re.compile(r"\s*\{([\w* .@-]{1,60})\}")
_ACCENTED_LETTER = re.compile(r"\{(?:\w|\\[ij] ?)\}| ?[^\W\d_]|\\[ij](?:\{\}| |\b)")
_DELIMITED_TEXT = re.compile(r"\{(?:[^{}]|\{[^{}]*+\})*+\}|([^\w\s{])[^\r\n]*?\1")
_DEFINITION_HEAD = re.compile(r"[^{\r\n]{0,200}")
_ARGUMENT_GAP = re.compile(rf"(?!{_BLANK_LINE})(?:[ \t]*(?:%[^\r\n]*)?(?:\r\n?|\n))?[ \t]*(?=\{{)")
_JOINED_WORD = re.compile(r" +\w+")
"""TeX drops the space after a control word, which Czech uses for endings: `\\LaTeX u`."""
_MACRO = re.compile(r"\\([a-zA-Z]+)[ \t]*")
_MONOSPACE_DECLARATION = re.compile(r"\\(?:tt|ttfamily)\b")
_MATH_DELIMITERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}


class _Token(NamedTuple):
    kind: str
    """One of pylatexenc's token types, or `blank` for a blank line."""
    value: str
    start: int
    end: int


class _Scope(NamedTuple):
    """An open group or environment."""

    environment: str
    """Empty for a group."""
    close: Callable[[int, int], None]
    """Receives the span of the closing delimiter."""


def parse_latex(text: str) -> Document:
    builder = BlockBuilder(text)
    _LatexReader(builder).read_document()
    return Document(text, builder.blocks, builder.comments)


@lru_cache(maxsize=1024)
def _convert_to_text(source: str) -> str:
    return LatexNodes2Text().latex_to_text(source)


class _LatexReader:
    def __init__(self, builder: BlockBuilder) -> None:
        self._builder, self._text = builder, builder.text
        self._walker = LatexWalker(self._text + " ")  # A final backslash then is a token too.
        self._parsing_state: Any = self._walker.make_parsing_state()
        self._verbatim_environments = set(VERBATIM_DEFINITION.findall(self._text))
        self._position = 0
        self._scopes: list[_Scope] = []
        self._has_unclosed_group = False
        """Once set, a skipped group ends with its paragraph, so that the file is searched to its end only once."""

    def read_document(self) -> None:
        end = 0
        for token in self._iter_tokens():
            self._builder.add_prose(end, token.start)
            self._read_token(token)
            end = self._position
        self._builder.add_prose(end, len(self._text))
        self._close_scopes(0, len(self._text), len(self._text))
        self._builder.end_block()

    def _iter_tokens(self) -> Iterator[_Token]:
        """Yield the tokens from `_position` on, which the caller may advance. Comments are collected on the way."""
        while match := _TOKEN_START.search(self._text, self._position):
            start, kind, value = match.start(), "blank", match[0]
            if not match["blank"]:
                token = self._walker.get_token(start, environments=False, parsing_state=self._parsing_state)
                kind, value = token.tok, token.arg.specials_chars if token.tok == "specials" else token.arg
            self._position = min(start + len(value) + (kind in ("macro", "comment")), len(self._text))
            if kind == "comment":
                self._builder.add_comment(start, self._position, value.lstrip("%"))
            yield _Token(kind, value, start, self._position)
        self._position = len(self._text)

    def _skip_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._position, self._position + MAX_LOOKAHEAD):
            self._position = match.end()
        return match

    def _skip_group(self) -> None:
        """Skip to the end of the group whose opening brace has been read, or if it has none, of its paragraph."""
        depth, start, comment_count = 1, self._position, len(self._builder.comments)
        for token in self._iter_tokens():
            depth += (token.kind == "brace_open") - (token.kind == "brace_close")
            self._builder.check_depth(depth, token.start)
            if not depth:
                return
            if token.kind == "blank" and self._has_unclosed_group:
                self._position = token.start
                return
        if not self._has_unclosed_group:
            self._position, self._has_unclosed_group = start, True
            del self._builder.comments[comment_count:]
            self._skip_group()

    def _skip_leading_arguments(self, name: str) -> None:
        """Skip the arguments before the text of the command `name`. They may be addresses, in which `%` is literal."""
        self._skip_arguments(0)
        if name in COMMANDS_WITH_LEADING_ARGUMENT:
            self._skip_pattern(_DELIMITED_TEXT)

    def _skip_arguments(self, max_group_count: int = 9) -> None:
        """Skip a star, and the optional and braced arguments that follow without a space."""
        while self._skip_pattern(_OPTIONAL_ARGUMENT):
            pass
        if max_group_count and self._accept_brace():
            self._skip_group()
            self._skip_arguments(max_group_count - 1)

    def _accept_brace(self) -> bool:
        is_brace = self._text.startswith("{", self._position)
        self._position += is_brace
        return is_brace

    def _read_token(self, token: _Token) -> None:
        builder, (kind, value, start, end) = self._builder, token
        if kind == "macro":
            self._read_macro(value, start)
        elif kind == "comment":
            self._skip_pattern(_COMMENT_END)
        elif kind == "brace_open" and self._skip_pattern(_MONOSPACE_DECLARATION):
            self._skip_group()
            builder.add_word(start, self._position)
        elif kind == "brace_open":
            self._open_marker_pair(start)
        elif kind == "brace_close" and self._scopes and not self._scopes[-1].environment:
            self._close_scopes(len(self._scopes) - 1, start, end)
        elif value in _MATH_DELIMITERS:
            self._read_math(token)
        elif value in LIGATURES:
            builder.add_markup(start, end, MarkupKind.TEXT, LIGATURES[value])
        elif value == "|":  # The usual delimiter of short verbatim text.
            self._position = start
            if not self._skip_pattern(_DELIMITED_TEXT):
                self._position = end
            builder.add_word(start, self._position, is_fixed=True)
        else:
            builder.end_block()

    def _read_math(self, opening: _Token) -> None:
        """Read a formula. One that is not closed ends with its paragraph."""
        closing, depth = _MATH_DELIMITERS[opening.value], 0
        for kind, value, start, _ in self._iter_tokens():
            depth += (kind == "brace_open") - (kind == "brace_close")
            if kind == "blank" or depth < 0:
                self._position = start
                break
            if not depth and kind.startswith("mathmode") and value.startswith(closing):
                self._position = start + len(closing)
                if opening.kind == "mathmode_inline":
                    self._builder.add_word(opening.start, self._position)
                    return
                break
        self._builder.end_block()

    def _read_macro(self, name: str, start: int) -> None:
        builder, command = self._builder, COMMANDS.get(name)
        if name in ("begin", "end") and (match := self._skip_pattern(_ENVIRONMENT_NAME)):
            (self._begin_environment if name == "begin" else self._end_environment)(match[1], start)
        elif name in SPACES:
            is_line_break = name in "\r\n"  # It may be half of a blank line.
            self._position -= is_line_break
            builder.add_markup(start, self._position, MarkupKind.TEXT, SPACES[name])
        elif name == "documentclass":
            self._skip_preamble()
        elif name == "iffalse":
            self._skip_conditional()
        elif command in (Command.FORMATTING, Command.QUOTATION, Command.HEADING, Command.CAPTION, Command.FOOTNOTE):
            self._skip_leading_arguments(name)
            self._skip_pattern(_ARGUMENT_GAP)
            if self._accept_brace():
                self._open_argument(command, start)
            else:
                builder.add_word(start, self._position, is_fixed=True)
        elif command in (Command.ACCENT, Command.SYMBOL):
            self._read_character(command, name, start)
        elif command is Command.DECLARATION:
            builder.add_markup(start, self._position, MarkupKind.BARRIER)
        elif command is Command.VERBATIM:
            self._skip_leading_arguments(name)
            is_fixed = not self._skip_pattern(_DELIMITED_TEXT)
            builder.add_word(start, self._position, is_fixed)
        elif command is Command.DEFINITION:
            self._skip_definition()
        else:
            self._read_opaque_macro(command, name, start)

    def _read_opaque_macro(self, command: Command | None, name: str, start: int) -> None:
        """Read a macro whose arguments are not prose, or are not known to be."""
        self._skip_arguments(0 if name in ("item", "\\", "par") else 9)
        if command is Command.BREAK:
            self._builder.end_block()
        elif command is Command.INVISIBLE and self._text[self._position - 1] in "}]":
            self._builder.add_markup(start, self._position, MarkupKind.SUFFIX)
        elif command is Command.WORD:
            self._builder.add_word(start, self._position, is_fixed=self._text[self._position - 1] != "}")
        else:
            if self._text[self._position - 1].isalpha():
                self._skip_pattern(_JOINED_WORD)
            self._builder.add_unknown_markup(start, self._position)

    def _read_character(self, command: Command, name: str, start: int) -> None:
        if command is Command.ACCENT:
            is_complete = bool(self._skip_pattern(_ACCENTED_LETTER))
        else:
            is_complete = not name.isalpha() or self._text.startswith(("{}", "}"), self._position)
            self._position += 2 * self._text.startswith("{}", self._position)
        source = self._text[start : self._position]
        text = _convert_to_text(source)
        # A control word swallows the space after it, so a word that ends in one cannot move.
        if text and (is_complete and not source.endswith(("\\i", "\\j")) or is_punctuation(text)):
            self._builder.add_markup(start, self._position, MarkupKind.TEXT, text)
        else:
            self._builder.add_word(start, self._position, is_fixed=True)

    def _skip_conditional(self) -> None:
        depth = 1
        for kind, name, _, end in self._iter_tokens():
            # `\iff` is a symbol, and a command such as `\ifthenelse{` has no `\fi`.
            is_conditional = name.startswith("if") and name != "iff" and not self._text.startswith("{", end)
            depth += (kind == "macro") * (is_conditional - (name == "fi"))
            if not depth:
                return

    def _skip_preamble(self) -> None:
        self._builder.end_block()
        for token in self._iter_tokens():
            if token.value == "begin" and (match := self._skip_pattern(_ENVIRONMENT_NAME)) and match[1] == "document":
                return

    def _skip_definition(self) -> None:
        self._builder.end_block()
        self._skip_pattern(_DEFINITION_HEAD)
        self._skip_arguments()
        while self._skip_pattern(_ARGUMENT_GAP):
            self._skip_arguments()

    def _open_scope(self, start: int, close: Callable[[int, int], None], environment: str = "") -> None:
        self._builder.check_depth(len(self._scopes) + 1, start)
        self._scopes.append(_Scope(environment, close))

    def _close_scopes(self, index: int, start: int, end: int) -> None:
        while len(self._scopes) > index:
            scope = self._scopes.pop()
            scope.close(start, end if len(self._scopes) == index else start)

    def _open_marker_pair(self, start: int) -> None:
        """Open a group whose brace has been read. Its font declarations belong to the opening marker."""
        while (match := _MACRO.match(self._text, self._position)) and COMMANDS.get(match[1]) is Command.DECLARATION:
            self._position = match.end()
        self._builder.add_markup(start, self._position, MarkupKind.OPEN)
        self._open_scope(start, partial(self._builder.add_markup, kind=MarkupKind.CLOSE))

    def _open_block(self, start: int, role: BlockRole, environment: str = "") -> None:
        builder, outer_role = self._builder, self._builder.role
        builder.end_block(role)
        self._open_scope(start, lambda *span: builder.end_block(outer_role), environment)

    def _open_argument(self, command: Command, start: int) -> None:
        builder = self._builder
        if command is Command.FORMATTING:
            self._open_marker_pair(start)
        elif command is Command.QUOTATION:
            builder.add_markup(start, self._position, MarkupKind.TEXT, "“")
            self._open_scope(start, partial(builder.add_markup, kind=MarkupKind.TEXT, text="”"))
        elif command is Command.FOOTNOTE:

            def close_footnote(_: int, end: int) -> None:
                self._builder.end_block()
                self._builder = builder
                builder.add_markup(start, end, MarkupKind.BARRIER)

            self._open_scope(start, close_footnote)
            self._builder = builder.create_nested_builder()
        else:
            self._open_block(start, BlockRole.HEADING if command is Command.HEADING else BlockRole.CAPTION)

    def _begin_environment(self, name: str, start: int) -> None:
        if name in self._verbatim_environments or OPAQUE_ENVIRONMENT.fullmatch(name):
            self._builder.end_block()
            end = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(self._text, self._position)
            self._position = end.end() if end else len(self._text)
        else:
            self._skip_arguments()
            self._open_block(start, ENVIRONMENT_ROLES.get(name.removesuffix("*"), self._builder.role), name)

    def _end_environment(self, name: str, start: int) -> None:
        indices = (index for index in reversed(range(len(self._scopes))) if self._scopes[index].environment == name)
        self._close_scopes(next(indices, len(self._scopes)), start, self._position)
        self._builder.end_block()
        if name == "document":
            self._position = len(self._text)
