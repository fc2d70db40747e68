"""The reader of CSTS, the SGML format of the Prague Dependency Treebank and of the thesis's Czech input.

Elements: `f` is a word, `d` punctuation, `D` the absence of a space, `s` a sentence, `t` a tag, `r` a word's ID and `g`
its head's ID. `MDt` and `MDg` are an automatic tag and head, and `MMt` is a tag from morphological analysis.
"""

import html.entities
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Sentence
from ceskevety_tui.formats.corpora.sentence_builder import SentenceBuilder
from ceskevety_tui.formats.lines import Line

_ELEMENT = re.compile(r"(/?[^\s>]*)([^>]*)>(.*)", re.DOTALL)
_ENTITY = re.compile(r"&(\w+;)")
_SENTENCE_ENDS = frozenset(["s", "/s", "p", "/c", "/doc"])
_TOKEN_ENDS = _SENTENCE_ENDS | {"f", "d", "w", "D"}


def _read_elements(lines: Iterable[Line]) -> Iterator[tuple[int, str, str, str]]:
    """Yield the line number, name, attributes and value of each element. A value ends at the next `<`."""
    element_buffer, start_line = "", 0
    for line_number, text, _, overflow in lines:
        for chunk in chain([text], overflow):
            continuation, *element_texts = chunk.split("<")
            element_buffer += continuation
            for element_text in element_texts:
                if start_line:
                    yield _parse_element(start_line, element_buffer)
                element_buffer, start_line = element_text, line_number
            if len(element_buffer.rstrip()) > MAX_CHARACTERS:
                raise InputError(f"a CSTS element is longer than {MAX_CHARACTERS:,} characters", line_number)
        element_buffer = element_buffer.rstrip() + " "
    if start_line:
        yield _parse_element(start_line, element_buffer)


def _parse_element(line_number: int, text: str) -> tuple[int, str, str, str]:
    match = _ELEMENT.match(text)
    if not match:
        raise InputError(f"the CSTS element <{text.strip()[:20]} has no closing >", line_number)
    value = _ENTITY.sub(lambda entity: html.entities.html5.get(entity[1], entity[0]), match[3].strip())
    return line_number, match[1], match[2], value


def read_csts(lines: Iterable[Line]) -> Iterator[Sentence]:
    """Yield the sentences. A contraction (`<w ctcd>`) is one token, made of the `<f gen>` words that follow it."""
    builder, first_line = SentenceBuilder(), 0
    token: dict[str, str] = {}
    contraction, inside_contraction = "", False

    def end_token() -> None:
        nonlocal contraction, inside_contraction
        if token.get("form"):
            is_generated = "gen" in token["attributes"]
            word_id, head_id = token.get("r"), token.get("g", token.get("MDg"))
            if is_generated and inside_contraction:
                builder.add_syntactic_word(word_id, head_id)
            else:
                inside_contraction = is_generated and bool(contraction)
                tag = token.get("t") or token.get("MDt") or token.get("MMt") or ""
                builder.add_token(contraction if inside_contraction else token["form"], tag, word_id, head_id)
            contraction = ""
        token.clear()

    for line_number, name, attributes, value in _read_elements(lines):
        if name not in _TOKEN_ENDS:
            if token:
                token.setdefault(name, value)
            continue
        end_token()
        if name in ("f", "d"):
            token.update(form=value, attributes=attributes)
            first_line = first_line if builder.forms else line_number
        elif name == "w":
            contraction, inside_contraction = value if "ctcd" in attributes else "", False
        elif name == "D":
            builder.set_no_space_after()
        elif builder.forms:
            yield builder.build_sentence(first_line)
            builder, inside_contraction = SentenceBuilder(), False
    end_token()
    if builder.forms:
        yield builder.build_sentence(first_line)
