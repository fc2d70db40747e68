"""The sentence builder and the line iterators that the readers of annotated formats share."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, ConlluAnnotation, Sentence
from ceskevety_tui.formats.lines import Line


def strip_lines(lines: Iterable[Line]) -> Iterator[tuple[int, str]]:
    """Yield the number and the stripped text of each line. Raises InputError for one over MAX_CHARACTERS."""
    for line_number, text, *_ in lines:
        text = text.lstrip("\ufeff").strip()
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"this line is longer than {MAX_CHARACTERS:,} characters", line_number)
        yield line_number, text


def split_blocks(lines: Iterable[Line]) -> Iterator[list[tuple[int, str]]]:
    """Return the runs of non-blank lines, as items of `strip_lines`."""
    return (list(block) for has_text, block in groupby(strip_lines(lines), lambda line: bool(line[1])) if has_text)


class SentenceBuilder:
    """Collects the surface tokens of a sentence, and resolves the file's word IDs to token indices."""

    def __init__(self) -> None:
        self.forms: list[str] = []
        self._tags: list[str] = []
        self._no_space_after: list[bool] = []
        self._indices_by_id: dict[Hashable, int] = {}
        self._arcs: list[tuple[int, Hashable, str]] = []
        """The dependent's token index, the head's ID and the relation."""

    def add_token(
        self,
        form: str,
        tag: str,
        word_id: Hashable = None,
        head_id: Hashable = None,
        no_space_after: bool = False,
        relation: str = "",
    ) -> None:
        self.forms.append(form if form.isalpha() else " ".join(form.split()))
        self._tags.append(tag)
        self._no_space_after.append(no_space_after)
        self.add_syntactic_word(word_id, head_id, relation)

    def add_syntactic_word(self, word_id: Hashable, head_id: Hashable, relation: str = "") -> None:
        """Add a word that is part of the last token, such as `n't` of `don't`."""
        if word_id is not None:
            self._indices_by_id[word_id] = len(self.forms) - 1
            self._arcs.append((len(self.forms) - 1, head_id, relation))

    def set_no_space_after(self) -> None:
        """Record that no space follows the last token."""
        if self._no_space_after:
            self._no_space_after[-1] = True

    def build_sentence(self, line_number: int, annotation: ConlluAnnotation | None = None) -> Sentence:
        """Return the sentence. A token's head is that of its first word whose head is in another token."""
        heads, relations = [-1] * len(self.forms), [""] * len(self.forms)
        for index, head_id, relation in self._arcs:
            if heads[index] < 0 and self._indices_by_id.get(head_id, index) != index:
                heads[index], relations[index] = self._indices_by_id[head_id], relation
        return Sentence(
            words=tuple(self.forms),
            tags=tuple(self._tags) if any(self._tags) else (),
            heads=tuple(heads) if max(heads, default=-1) >= 0 else (),
            no_space_after=tuple(self._no_space_after),
            line=line_number,
            annotation=annotation,
            relations=tuple([relation or "root" for relation in relations]) if any(relations) else (),
        )
