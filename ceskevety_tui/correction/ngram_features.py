"""Candidate edits from the 5-gram model, with features of words and tags, for a pack without a syntax network."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.candidates import Candidate, EditableSentence
from ceskevety_tui.correction.rule_features import compute_rule_features
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.decoding.swaps import swap_adjacent_spans
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.log_linear import Features
from ceskevety_tui.models.ngram import NgramScorer
from ceskevety_tui.models.tagger import Tagger
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.pack import Pack

MAX_CANDIDATES, MAX_EDITS_CHECKED_BY_RULES = 8, 80
MAX_MOVE_DISTANCES = {1: 20, 2: 6, 3: 6}
"""By span length, the maximum number of words across which the span moves."""
DISTANCE_PENALTY, RULE_BONUS = 3.0, 5.0
"""Edits are ranked by 5-gram score, minus the penalty times log distance, plus the bonus if a rule matches."""
FREQUENT_WORD_COUNT = 80
"""A word with a frequency rank below this is a word class, in addition to the class of its tag."""


def parse_without_network(words: Sequence[str], pack: Pack, is_correct_order: bool = False) -> Parse:
    """Return `words` with the pack's tags, if it has a tagger, and with no dependencies."""
    tags: tuple[str, ...] = ("",) * len(words)
    if pack.source_count:
        tags = (
            pack.get_component(Tagger).tag_sequence(words)
            if is_correct_order
            else pack.get_component(Tagger).tag_bag(words)
        )
    return Parse(tuple(words), tags, (ROOT,) * len(words), ("",) * len(words))


def propose_ngram_candidates(sentence: EditableSentence, method: SearchMethod) -> list[Candidate]:
    """Return up to `MAX_CANDIDATES` candidates, with their rule, word class and tag bigram features."""
    pack, bag = method.pack, method.create_scoring_bag(sentence.request)
    rules, slots, edits = pack.get_component(RuleSet), np.array(bag.input_slots), _enumerate_edits(len(bag.words))
    edits = edits[sentence.allowed_spans[edits[:, 0], edits[:, 2]] & sentence.is_token_boundary[edits[:, 1]]]
    orders = swap_adjacent_spans(edits, len(slots))
    scores = NgramScorer([bag], pack).score_orders(slots[orders][None])[0]
    scores -= DISTANCE_PENALTY * np.log1p(np.diff(edits).prod(1))
    parse = parse_without_network([bag.words[slot] for slot in slots], pack)
    best = np.argsort(-scores, kind="stable")[:MAX_EDITS_CHECKED_BY_RULES].tolist()
    for index in best:
        scores[index] += RULE_BONUS * any(
            match.strength for match in rules.match_corrections(parse, orders[index].tolist())
        )
    best.sort(key=lambda index: -scores[index])
    candidates = sentence.create_candidates([Edit(*edits[index].tolist()) for index in best], MAX_CANDIDATES)
    for candidate in candidates:
        order = candidate.edit.apply(range(len(slots)))
        candidate.features = compute_rule_features(parse, order, rules) | _compute_class_features(
            parse, candidate.edit, pack
        )
        if pack.source_count:
            before, after = (
                pack.get_component(Tagger).score_tag_orders(parse.tags, np.array([range(len(slots)), order])).tolist()
            )
            candidate.features["tag bigram gain"] = (after - before) / 2
    return candidates


@lru_cache(maxsize=64)
def _enumerate_edits(word_count: int) -> np.ndarray:
    """Return the edits of a sentence of `word_count` words, with shape (edits, 3)."""
    lengths = {(first, second) for first, limit in MAX_MOVE_DISTANCES.items() for second in range(1, limit + 1)}
    lengths |= {(second, first) for first, second in lengths}
    edits = [
        (start, start + first, start + first + second)
        for first, second in sorted(lengths)
        for start in range(word_count - first - second + 1)
    ]
    return np.array(edits, np.int16).reshape(-1, 3)


def _compute_class_features(parse: Parse, edit: Edit, pack: Pack) -> Features:
    """Return features of the word classes that move, that exchange their order, and that gain or lose adjacency."""
    (start, middle, end), lexicon, features = edit, pack.get_component(Lexicon), defaultdict[str, float](float)
    keys = lexicon.normalize_words(parse.words)

    def get_classes(index: int) -> list[str]:
        """Return the tag prefix and, for a frequent word, `'` plus its key. `^` is the sentence boundary."""
        if not 0 <= index < len(keys):
            return ["^"]
        rank = lexicon.get_rank(keys[index])
        return [parse.tags[index][:2], *[f"'{keys[index]}"] * (rank is not None and rank < FREQUENT_WORD_COUNT)]

    first_span, second_span = (
        [name for index in range(*bounds) for name in get_classes(index)] for bounds in ((start, middle), (middle, end))
    )
    for names, length, direction in ((first_span, middle - start, "later"), (second_span, end - middle, "earlier")):
        for name in names:
            features[f"{name} {direction}"] += 1 / length
    for first, second in product(first_span, second_span):
        features[f"{second} before {first}"] += 1 / math.sqrt((middle - start) * (end - middle))
    for left, old_right, new_right in ((start - 1, start, middle), (middle - 1, middle, end), (end - 1, end, start)):
        for right, value in ((old_right, -0.5), (new_right, 0.5)):
            for first, second in product(get_classes(left), get_classes(right)):
                features[f"{first} meets {second}"] += value
    return features
