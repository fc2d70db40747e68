"""The source sentences of the thesis methods."""

import numpy as np

from ceskevety_tui.packs.pack import Pack

MARKS_BY_ID = ("", ".", "?", "!")
"""The sentence-final punctuation marks. ID 0 is a sentence without one."""


class SourceCorpus:
    """The tags and dependency heads of the source sentences, concatenated. Words are not stored."""

    def __init__(self, pack: Pack) -> None:
        self.tag_names = pack.read_lines("tags.txt")
        self.tag_ids = pack.read_index("tags.txt")
        arrays = pack.read_arrays("sources.npz")
        self.tags = arrays["tags"]
        """Tag IDs, with shape (tokens,)."""
        self.head_offsets = arrays["head_offsets"]
        """The index of each token's head minus its own, or 0 without a head, with shape (tokens,)."""
        self.lengths = arrays["lengths"].astype(np.int32)
        """Token counts, with shape (sentences,)."""
        self.final_mark_ids = arrays["marks"]
        """Indices into `MARKS_BY_ID`, with shape (sentences,)."""
        self.trie_order = arrays["trie_order"]
        """The index of the first sentence with each distinct tag sequence, in depth-first order of the trie.

        Keeping only the indices below N gives the order for the trie of the first N sentences.
        """
        self.starts = np.concatenate([[0], self.lengths.cumsum()])
        """The offset of each sentence's first token, with shape (sentences + 1,)."""

    def get_tag_sequence(self, sentence_index: int) -> list[str]:
        tags = self.tags[self.starts[sentence_index] : self.starts[sentence_index + 1]]
        return [self.tag_names[tag] for tag in tags]
