"""Builds a pack's lexicon, its list of proper names and its language detection profile."""

import json
import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ceskevety_tui.models.language_detection import list_character_bigrams
from ceskevety_tui.models.lexicon import CONFIDENT_NAME_RATE
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.text.tokens import strip_accents
from ceskevety_tui.training.corpus import Corpus
from ceskevety_tui.training.word_statistics import WordStatistics

MAX_LEXICON_SIZE = 130_000
MIN_NAME_COUNT = 8
MIN_TWO_WORD_NAME_RATE = 0.9
"""A bigram is a name if at least this ratio of its mid-sentence occurrences has both words capitalized."""
PROFILE_WORD_COUNT, PROFILE_BIGRAM_WORD_COUNT = 2_000, 20_000
"""How many of the most frequent words the profile lists, and how many it takes character bigrams from."""
ORIGINAL_SPELLING_WEIGHT = 4
"""The weight of a word's spelling in the corpus, relative to its spelling without accents."""
BIGRAM_SMOOTHING = 20


def write_lexicon(corpus: Corpus, statistics: WordStatistics, writer: PackWriter) -> None:
    keys = statistics.keys[:MAX_LEXICON_SIZE]
    best_ranks: dict[str, int] = {}
    for rank, key in enumerate(keys):
        best_ranks.setdefault(strip_accents(key), rank)
    accented_ranks = {word: rank for word, rank in best_ranks.items() if word != keys[rank] and word.isascii()}
    writer.write_lines("words.txt", keys)
    writer.write_lines("unaccented.txt", accented_ranks)
    writer.write_arrays(
        "words.npz",
        capitals=_quantize_rates(statistics.capitalization_rates[: len(keys)]),
        accented=np.array(list(accented_ranks.values()), np.int32),
    )
    names = [*_find_mixed_case_names(corpus, statistics), *_iter_two_word_names(corpus, statistics)]
    writer.write_lines("names.txt", names)
    profile = _build_detection_profile(statistics)
    writer.write_file("recognition.json", json.dumps(profile, ensure_ascii=False).encode())


def extend_lexicon(parent: Pack, statistics: WordStatistics, writer: PackWriter) -> None:
    """Write the lexicon of `parent`, with the words that it lacks appended."""
    parent_keys, arrays = parent.read_index("words.txt"), parent.read_arrays("words.npz")
    new_key_ids = [key_id for key_id, key in enumerate(statistics.keys) if key not in parent_keys]
    arrays["capitals"] = np.append(arrays["capitals"], _quantize_rates(statistics.capitalization_rates[new_key_ids]))
    writer.write_lines("words.txt", [*parent_keys, *(statistics.keys[key_id] for key_id in new_key_ids)])
    writer.write_arrays("words.npz", **arrays)
    writer.copy_files(parent, "unaccented.txt", "names.txt", "recognition.json")


def _quantize_rates(capitalization_rates: np.ndarray) -> np.ndarray:
    return np.rint(np.sqrt(capitalization_rates) * 255).astype(np.uint8)


def _find_mixed_case_names(corpus: Corpus, statistics: WordStatistics) -> list[str]:
    """Return the words whose usual spelling has an uppercase letter after the first, such as `USA`."""
    form_counts = np.bincount(corpus.words, minlength=len(corpus.forms))
    key_counts = statistics.counts[statistics.form_key_ids]
    is_usual_spelling = (form_counts >= MIN_NAME_COUNT) & (form_counts >= CONFIDENT_NAME_RATE * key_counts)
    forms = (corpus.forms[form_id] for form_id in np.flatnonzero(is_usual_spelling))
    return sorted(form for form in forms if form[1:] != form[1:].lower() and " " not in form)


def _iter_two_word_names(corpus: Corpus, statistics: WordStatistics) -> Iterator[str]:
    """Yield the usually capitalized bigrams that contain a usually lowercase word, such as `New York`."""
    is_mid_sentence, key_count = statistics.is_mid_sentence, len(statistics.keys)
    is_titled = np.array([form.isalpha() and form.istitle() for form in corpus.forms])[corpus.words] & is_mid_sentence
    key_ids = statistics.form_key_ids[corpus.words]
    is_common = (statistics.capitalization_rates < CONFIDENT_NAME_RATE)[key_ids]
    bigrams = key_ids[:-1].astype(np.int64) * key_count + key_ids[1:]
    is_candidate = is_titled[:-1] & is_titled[1:] & (is_common[:-1] | is_common[1:])
    candidates, titled_counts = np.unique(bigrams[is_candidate], return_counts=True)
    is_frequent = titled_counts >= MIN_NAME_COUNT
    candidates, titled_counts = candidates[is_frequent], titled_counts[is_frequent]
    _, total_counts = np.unique(bigrams[np.isin(bigrams, candidates) & is_mid_sentence[:-1]], return_counts=True)
    for bigram in candidates[titled_counts >= MIN_TWO_WORD_NAME_RATE * total_counts].tolist():
        yield " ".join(statistics.keys[key_id].capitalize() for key_id in divmod(bigram, key_count))


def _build_detection_profile(statistics: WordStatistics) -> dict[str, dict[str, float]]:
    """Return the log probabilities of frequent words and of character bigrams, with and without accents."""
    word_counts: Counter[str] = Counter()
    for key, count in zip(statistics.keys[:PROFILE_BIGRAM_WORD_COUNT], statistics.counts.tolist(), strict=False):
        if key.isalpha():
            word_counts[key] += ORIGINAL_SPELLING_WEIGHT * count
            word_counts[strip_accents(key)] += count
    bigram_counts = Counter(bigram for word in word_counts for bigram in list_character_bigrams(word))
    context_counts = Counter(bigram[0] for bigram in bigram_counts.elements())
    total = word_counts.total()
    return {
        "words": {
            word: round(math.log(count / total), 1) for word, count in word_counts.most_common(PROFILE_WORD_COUNT)
        },
        "letters": {
            bigram: round(math.log(count / (context_counts[bigram[0]] + BIGRAM_SMOOTHING)), 1)
            for bigram, count in bigram_counts.items()
        },
    }
