"""The CoNLL-U reader. It uses no library, since a corpus has millions of rows and errors need line numbers."""

from collections.abc import Iterable, Iterator

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import ConlluAnnotation, Sentence
from ceskevety_tui.formats.corpora.sentence_builder import SentenceBuilder, split_blocks
from ceskevety_tui.formats.lines import Line


def read_conllu(lines: Iterable[Line]) -> Iterator[Sentence]:
    for block in split_blocks(lines):
        builder = _read_block(block)
        if builder.forms:
            annotation = ConlluAnnotation(tuple([line for _, line in block]), tuple(range(len(builder.forms))))
            yield builder.build_sentence(block[0][0], annotation)


def _read_block(block: Iterable[tuple[int, str]]) -> SentenceBuilder:
    builder = SentenceBuilder()
    range_form, range_end, range_no_space_after = "", 0, False
    for line_number, line in block:
        if line.startswith("#"):
            continue
        columns = line.split("\t")
        if len(columns) != 10:
            raise InputError(f"a CoNLL-U row needs 10 columns separated by tabs, got {len(columns)}", line_number)
        word_id, form, _, universal_tag, tag, _, head_id, relation, _, misc = columns
        no_space_after = "SpaceAfter=No" in misc
        if "." in word_id:  # An empty node.
            continue
        last_id = word_id.rpartition("-")[2]
        if not (last_id.isdecimal() and len(last_id) < 9 and form.strip()):
            raise InputError("a CoNLL-U row must start with a word ID and a form", line_number)
        if last_id != word_id:  # A multiword token, such as `2-3`.
            range_form, range_end, range_no_space_after = form, int(last_id), no_space_after
            continue
        tag = next((name for name in (tag, universal_tag) if name != "_"), "")
        if int(last_id) > range_end:
            builder.add_token(form, tag, word_id, head_id, no_space_after, relation.strip("_"))
        elif range_form:
            builder.add_token(range_form, tag, word_id, head_id, range_no_space_after, relation.strip("_"))
            range_form = ""
        else:
            builder.add_syntactic_word(word_id, head_id, relation.strip("_"))
    return builder
