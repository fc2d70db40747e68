"""A corpus stored as flat arrays, which hold millions of tokens in little memory."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from hashlib import blake2b

import numpy as np

from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.text.tokens import is_word, normalize_token


class SentenceRole(IntEnum):
    """How training uses a sentence. The lexicon and the n-gram model use the roles below `BACKGROUND`."""

    FINISH = 0
    """In-domain text (`--finish-on`), which is oversampled at the end of the network's training."""
    GENERAL = 1
    BACKGROUND = 2
    """Out-of-domain text (`--background`), which only the pointer network trains on."""
    HELD_OUT = 3
    """Reserved for tuning."""


@dataclass
class Corpus:
    forms: list[str]
    """The distinct token strings."""
    tag_names: list[str]
    """The distinct tags. Index 0 is the empty string, which means no tag."""
    words: np.ndarray
    """Indices into `forms`, with shape (tokens,)."""
    tags: np.ndarray
    """Indices into `tag_names`, with shape (tokens,)."""
    heads: np.ndarray
    """The index of each token's head within its sentence, or -1, with shape (tokens,)."""
    starts: np.ndarray
    """The offset of each sentence's first token and then the token count, with shape (sentences + 1,)."""

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> Corpus:
        form_ids: dict[str, int] = {}
        tag_ids = {"": 0}
        words, tags, heads, starts = array("i"), array("i"), array("i"), array("i", [0])
        for sentence in sentences:
            length = len(sentence.words)
            words.extend([form_ids.setdefault(word, len(form_ids)) for word in sentence.words])
            tags.extend([tag_ids.setdefault(tag, len(tag_ids)) for tag in sentence.tags] or [0] * length)
            heads.extend(sentence.heads or [-1] * length)
            starts.append(len(words))
        return cls(list(form_ids), list(tag_ids), *(np.array(column) for column in (words, tags, heads, starts)))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[Sentence]:
        for start, end in zip(self.starts[:-1].tolist(), self.starts[1:].tolist(), strict=True):
            yield Sentence(
                words=tuple([self.forms[word] for word in self.words[start:end].tolist()]),
                tags=tuple([self.tag_names[tag] for tag in self.tags[start:end].tolist()]),
                heads=tuple(self.heads[start:end].tolist()),
            )

    @property
    def lengths(self) -> np.ndarray:
        """The token count of each sentence."""
        return np.diff(self.starts)

    def select_sentences(self, mask: np.ndarray) -> Corpus:
        """Return the sentences where the boolean `mask` is true. Forms that no longer occur are dropped."""
        token_mask = np.repeat(mask, self.lengths)
        form_mask = np.bincount(self.words[token_mask], minlength=len(self.forms)) > 0
        return replace(
            self,
            forms=[self.forms[form_id] for form_id in np.flatnonzero(form_mask).tolist()],
            words=(form_mask.cumsum(dtype=np.int32) - 1)[self.words[token_mask]],
            tags=self.tags[token_mask],
            heads=self.heads[token_mask],
            starts=np.concatenate([[0], self.lengths[mask].cumsum()]),
        )

    def compute_bag_hashes(self) -> np.ndarray:
        """Return a 64-bit hash of each sentence that ignores word order, letter case and punctuation."""
        digests = (
            blake2b(normalize_token(form).encode(), digest_size=8).digest() if is_word(form) else bytes(8)
            for form in self.forms
        )
        return np.add.reduceat(np.frombuffer(b"".join(digests), "<u8")[self.words], self.starts[:-1])
