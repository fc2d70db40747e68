"""Collects each sentence's candidate edits, with all their features."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import regex

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.edits import Edit
from ceskevety_tui.correction.candidates import Candidate, EditableSentence
from ceskevety_tui.correction.ngram_features import propose_ngram_candidates
from ceskevety_tui.correction.syntax_features import propose_syntax_candidates
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.log_linear import Features
from ceskevety_tui.models.syntax.model import SyntaxModel, has_syntax_network
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.text.casing import remove_sentence_case
from ceskevety_tui.text.tokens import is_punctuation

RARE_WORD_RANK = 8_000
LABEL_FEATURE = "moves a label"
"""The feature of an edit that moves a word whose function the models cannot infer from its spelling."""
_ORDINARY_SPELLING = regex.compile(r"(?:\p{L}[\p{Ll}\p{M}]*+(?:[-'’.]|$))+|[\d\p{P}]+|\W")
"""A word with at most an initial capital, a compound of those, a number or a single symbol."""


def collect_candidates(
    requests: Sequence[Request], method: SearchMethod, check_cancelled: CancellationCheck
) -> list[list[Candidate]]:
    """Return each request's candidates. The scorers of `method` run only on those that passed the screening."""
    pack, sentences = method.pack, list(map(EditableSentence, requests))
    if has_syntax_network(pack):
        analyses = pack.get_component(SyntaxModel).analyze([sentence.words for sentence in sentences])
        proposals = propose_syntax_candidates(sentences, analyses, pack)
    else:
        proposals = [propose_ngram_candidates(sentence, method) for sentence in sentences]
    lexicon = pack.get_component(Lexicon)
    shortlist = [
        (sentence, passed)
        for sentence, candidates in zip(sentences, proposals, strict=True)
        if (passed := [candidate for candidate in candidates if candidate.passed_screening])
    ]
    for batch in group_by_size(shortlist, lambda pair: len(pair[0].words), method.batch_token_count):
        check_cancelled()
        orders = [
            [tuple(range(len(sentence.request.tokens))), *(candidate.order for candidate in candidates)]
            for sentence, candidates in batch
        ]
        scores = method.score_by_scorer([sentence.request for sentence, _ in batch], orders, check_cancelled)
        for (sentence, candidates), log_probabilities in zip(batch, scores, strict=True):
            ranks = list(map(lexicon.get_rank, lexicon.normalize_words(sentence.words)))
            is_label = _find_labels(sentence.words, ranks, lexicon)
            for index, candidate in enumerate(candidates, 1):
                features = _compute_edit_features(sentence.words, ranks, candidate.edit)
                features[LABEL_FEATURE] = any(is_label[candidate.edit.start : candidate.edit.end])
                candidate.features |= features | _compute_gain_features(
                    log_probabilities, index, len(ranks), features["unknown words"]
                )
    return proposals


def _find_labels(words: Sequence[str], ranks: Sequence[int | None], lexicon: Lexicon) -> list[bool]:
    """Return whether each word is a label.

    That is a common word with a capital, but neither first nor after punctuation; or a rare word that is spelled like
    an acronym, an identifier, code or math.
    """
    lowered = remove_sentence_case(words, lexicon.get_capitalization_rate)
    return [
        (index > 0 and word != lowered[index] and not is_punctuation(words[index - 1]))
        or ((rank is None or rank > RARE_WORD_RANK) and not _ORDINARY_SPELLING.fullmatch(word))
        for index, (word, rank) in enumerate(zip(words, ranks, strict=True))
    ]


def _compute_edit_features(words: Sequence[str], ranks: Sequence[int | None], edit: Edit) -> Features:
    start, middle, end = edit
    return {
        "bias": 1,
        "distance": math.log1p((middle - start) * (end - middle)),
        "both spans long": min(middle - start, end - middle) > 1,
        "length": math.log(len(words) / 12),
        "at clause start": start == 0 or is_punctuation(words[start - 1]),
        "at clause end": end == len(words) or is_punctuation(words[end]),
        "unknown words": min(2, ranks[max(0, start - 1) : end + 1].count(None)),
        "rare words": sum(rank is None or rank > RARE_WORD_RANK for rank in ranks[start:end]) / 2,
    }


def _compute_gain_features(
    log_probabilities: Mapping[str, np.ndarray], index: int, word_count: int, unknown_count: float
) -> Features:
    """Return features of each scorer's log-likelihood ratio of the order at `index` to the input, at index 0."""
    gains = {f"gain {name}": float(values[index] - values[0]) for name, values in log_probabilities.items()}
    values, minimum = list(gains.values()), min(gains.values())
    mean_log_probability = max(-1.0, float(next(iter(log_probabilities.values()))[index]) / word_count)
    # Interaction terms: a scorer is less reliable next to unknown words, and on a sentence of low probability.
    return gains | {
        "minimum gain": minimum,
        "gain disagreement": abs(values[0] - values[-1]) / 3,
        "log probability": mean_log_probability,
        "unknown words * gain": unknown_count * minimum / 4,
        "log probability * gain": mean_log_probability * minimum / 2,
    }
