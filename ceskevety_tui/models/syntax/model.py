"""The exported syntax network, run by ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.models.inference import EmbeddingTable, open_session
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.pointer.features import CAPITALIZED_ROW, LOWERCASE_ROW, SHAPE_COLUMN
from ceskevety_tui.models.syntax.distances import compute_distances
from ceskevety_tui.models.syntax.edits import compute_error_logits, get_allowed_spans
from ceskevety_tui.models.syntax.trees import decode_heads
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.casing import is_casing_uninformative
from ceskevety_tui.text.tokens import is_punctuation, is_word

EMBEDDINGS_NAME, GRAPH_FILE, LABELS_FILE = "syntax", "syntax.onnx", "syntax.json"
SYNTAX_FILES = (f"{EMBEDDINGS_NAME}.txt", f"{EMBEDDINGS_NAME}.npz", GRAPH_FILE, LABELS_FILE)
BATCH_TOKEN_COUNT = 500


def has_syntax_network(pack: Pack) -> bool:
    return pack.has_file(GRAPH_FILE)


@dataclass(frozen=True, eq=False)
class SyntaxAnalysis:
    """The network's output for one sentence."""

    words: tuple[str, ...]
    error_logit: float
    """The log odds that the sentence needs an edit, under a prior error probability of 0.5."""
    gap_scores: np.ndarray
    """Shape (3, gaps, gaps); see `models.syntax.edits`."""
    arc_log_probabilities: np.ndarray
    """Shape (tokens, tokens + 1). Column 0 is the root, and column `h + 1` is token `h`."""
    tags: np.ndarray
    relations: np.ndarray

    @property
    def has_one_root(self) -> bool:
        """Whether exactly one token's likeliest head is the root.

        Otherwise the parser has not found the clauses, and a rule violation in `parse` is no evidence of an error.
        """
        return bool(np.count_nonzero(self.arc_log_probabilities.argmax(1) == 0) == 1)

    @cached_property
    def parse(self) -> Parse:
        heads = decode_heads(self.arc_log_probabilities)
        relations = [
            "root" if head == ROOT else "dep" if relation == "root" else relation
            for head, relation in zip(heads, self.relations.tolist(), strict=True)
        ]
        return Parse(self.words, tuple(self.tags.tolist()), tuple(heads), tuple(relations))


class SyntaxModel:
    def __init__(self, pack: Pack) -> None:
        self._session, self._embeddings = open_session(pack, GRAPH_FILE), EmbeddingTable(pack, EMBEDDINGS_NAME)
        self._lexicon, labels = pack.get_component(Lexicon), json.loads(pack.read_file(LABELS_FILE))
        self._tags, self._relations = np.array(labels["tags"], object), np.array(labels["relations"], object)
        self._live_analyses = WeakValueDictionary[tuple[str, ...], SyntaxAnalysis]()

    def analyze(self, sentences: Sequence[Sequence[str]]) -> list[SyntaxAnalysis]:
        """Analyze non-empty token sequences of any lengths. No result depends on the other sentences.

        An analysis is not computed again while any caller holds a reference to it.
        """
        keys = list(map(tuple, sentences))
        analyses = {words: cached for words in keys if (cached := self._live_analyses.get(words))}
        missing = dict.fromkeys(words for words in keys if words not in analyses)
        for batch in group_by_size(missing, len, BATCH_TOKEN_COUNT):
            for analysis in self._analyze_batch(batch):
                analyses[analysis.words] = self._live_analyses[analysis.words] = analysis
        return [analyses[words] for words in keys]

    def _analyze_batch(self, batch: Sequence[tuple[str, ...]]) -> Iterator[SyntaxAnalysis]:
        spellings = [list(map(str.lower, words)) if is_casing_uninformative(words) else words for words in batch]
        rows = self._embeddings.get_rows(spellings, list(map(self._lexicon.normalize_words, batch)))
        # Any first word is capitalized, so its capital is no evidence about the order. Training removes it too.
        for words, shape_rows in zip(batch, rows[:, :, SHAPE_COLUMN], strict=True):
            first_word_index = next((index for index, word in enumerate(words) if is_word(word)), 0)
            shape_rows[first_word_index] = (
                LOWERCASE_ROW if shape_rows[first_word_index] == CAPITALIZED_ROW else shape_rows[first_word_index]
            )
        distances = compute_distances(np.arange(rows.shape[1] + 2, dtype=np.int64))
        inputs = {"vectors": self._embeddings.compute_vectors(rows), "distances": distances}
        gap_scores, arcs, tags, relations = self._session.run(None, inputs)
        allowed_spans = get_allowed_spans(np.array([list(map(is_punctuation, words)) for words in batch]))
        error_logits = compute_error_logits(gap_scores, allowed_spans).tolist()
        columns = batch, error_logits, gap_scores, arcs, self._tags[tags], self._relations[relations]
        return map(SyntaxAnalysis, *columns, strict=True)
