"""Features that compare another order with its key."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby, pairwise

import numpy as np

from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.exercises.grading.analyzed_key import MAX_LISTED_COST, AnalyzedKey, Candidate
from ceskevety_tui.exercises.moves.move_set import MoveSet
from ceskevety_tui.models.log_linear import Features
from ceskevety_tui.models.syntax.model import SyntaxAnalysis

REFERENCE_LENGTH, MAX_LENGTH, TAG_PREFIX_LENGTH = 7, 14, 2
MAX_ARC_LOSS, MIN_KEY_LOG_PROBABILITY = 5.0, -6.0
MIN_ERROR_LOGIT, MAX_ERROR_LOGIT, ERROR_LOGIT_SCALE = -5.0, 6.0, 2.0
LOG_PROBABILITY_SCALE = 3.0
"""Differences of log probabilities are divided by this, so that one L2 penalty suits all features."""


def count_inversions(order: Sequence[int]) -> int:
    return sum(first > second for first, second in combinations(order, 2))


def compute_shape_features(analyzed_key: AnalyzedKey, candidate: Candidate) -> Features:
    """Return the features that need no tree. A cut is an adjacent pair of the key that the order separates."""
    order, gaps = candidate.order, analyzed_key.key.gaps
    cuts = [first for first, second in pairwise([-1, *order, len(order)]) if second != first + 1]
    segments = [segment for segment, _ in groupby(order, lambda word: sum(gap <= word for gap in gaps))]
    return {
        "bias": 1,
        "cuts": len(cuts) / 3,
        "binding cuts": sum(word >= 0 and analyzed_key.binds_next[word] for word in cuts),
        "split segments": min(2, len(segments) - len(set(segments))),
        "distance": math.log1p(count_inversions(order)),
        "length": math.log(min(len(order), MAX_LENGTH) / REFERENCE_LENGTH),
    }


def compute_tree_features(
    analyzed_key: AnalyzedKey, key_analysis: SyntaxAnalysis, candidate: Candidate, analysis: SyntaxAnalysis
) -> Features:
    """Compare an order with its key by the key's tree and by `analysis`, which is that of the order's tokens."""
    rules, reordered = analyzed_key.key.pack.get_component(RuleSet), analyzed_key.tree.reorder(candidate.token_order)
    # An error that the network sees in the teacher's own sentence does not count against an answer.
    error_logit = min(MAX_ERROR_LOGIT, max(MIN_ERROR_LOGIT, analysis.error_logit - max(0, key_analysis.error_logit)))
    return {
        "built": candidate.cost is not None,
        "built cheaply": candidate.cost is not None and candidate.cost <= MAX_LISTED_COST,
        "error logit": error_logit / ERROR_LOGIT_SCALE,
        "positive error logit": max(0, error_logit) / ERROR_LOGIT_SCALE,
        "violation in own parse": _has_new_violation(rules, analysis.parse, key_analysis.parse),
        "violation in key tree": _has_new_violation(rules, reordered, key_analysis.parse),
        "stranded head": _has_stranded_head(analyzed_key, candidate, analysis.parse),
        **_compare_subtrees(analyzed_key, candidate),
        **_compare_tag_bigrams(analyzed_key, candidate),
        **_compare_arcs(analyzed_key, key_analysis, candidate, analysis),
    }


def _has_new_violation(rules: RuleSet, parse: Parse, key_parse: Parse) -> bool:
    violations = Counter(violation.name for violation in rules.find_violations(parse))
    return bool(violations and violations - Counter(violation.name for violation in rules.find_violations(key_parse)))


def _has_stranded_head(analyzed_key: AnalyzedKey, candidate: Candidate, parse: Parse) -> bool:
    """Return whether an anchored dependent crosses a comma, and no other word takes its relation in `parse`."""
    tree, move_set = analyzed_key.tree, analyzed_key.key.pack.get_component(MoveSet)
    for index, mask in enumerate(move_set.classify_tokens(tree) if "," in parse.words else ()):
        if move_set.is_anchored(mask) and (head := tree.heads[index]) != ROOT:
            new_index, new_head = map(candidate.token_order.index, (index, head))
            crosses = _spans_comma(parse, new_index, new_head) and not _spans_comma(tree, index, head)
            if crosses and all(parse.relations[other] != tree.relations[index] for other in parse.dependents[new_head]):
                return True
    return False


def _spans_comma(parse: Parse, first: int, second: int) -> bool:
    return "," in parse.words[min(first, second) : max(first, second)]


def _compare_subtrees(analyzed_key: AnalyzedKey, candidate: Candidate) -> Features:
    """Return an indicator for each relation whose subtree the order splits, or whose arc it reverses."""
    tree, words, features = analyzed_key.tree, analyzed_key.punctuated.word_indices, dict[str, float]()
    old = {word: position for position, word in enumerate(words)}
    new = {words[word]: position for position, word in enumerate(candidate.order)}
    for word in words:
        subtree, head = tree.get_subtree(word), tree.heads[word]
        if _compute_span_length(subtree, new) > _compute_span_length(subtree, old):
            features[f"split:{tree.relations[word]}"] = 1
        if head != ROOT and (old[word] < old[head]) != (new[word] < new[head]):
            features[f"reversed:{tree.relations[word]}"] = 1
    return features


def _compute_span_length(tokens: Sequence[int], positions: Mapping[int, int]) -> int:
    return max(positions[token] for token in tokens) - min(positions[token] for token in tokens)


def _compare_tag_bigrams(analyzed_key: AnalyzedKey, candidate: Candidate) -> Features:
    """Return an indicator for each tag bigram that the order removes from the key, or creates."""
    tags = [*(analyzed_key.tree.tags[word][:TAG_PREFIX_LENGTH] for word in analyzed_key.punctuated.word_indices), "^"]
    features: Features = {}
    for first, second in pairwise([-1, *candidate.order, len(candidate.order)]):
        if second != first + 1:
            features |= {f"cut:{tags[first]} {tags[first + 1]}": 1, f"joined:{tags[first]} {tags[second]}": 1}
    return features


def _compare_arcs(
    analyzed_key: AnalyzedKey, key_analysis: SyntaxAnalysis, candidate: Candidate, analysis: SyntaxAnalysis
) -> Features:
    """Measure how much less likely the key's arcs are when the order itself is parsed."""
    tree, features, total_loss = analyzed_key.tree, dict[str, float](), 0.0
    positions = {token: index for index, token in enumerate(candidate.token_order)} | {ROOT: ROOT}
    for word in analyzed_key.punctuated.word_indices:
        head = tree.heads[word]
        old = key_analysis.arc_log_probabilities[word, head + 1]
        new = analysis.arc_log_probabilities[positions[word], positions[head] + 1]
        loss = min(1.0, max(0.0, float(old - new) / MAX_ARC_LOSS))
        total_loss += loss
        if loss > 0.5:
            features[f"lost:{tree.relations[word]}"] = 1
    return features | {"arc loss": math.log1p(total_loss)}


def compare_log_probabilities(name: str, terms: np.ndarray, key_terms: np.ndarray) -> Features:
    """Return the differences from the key in a model's total and, if it has several terms, in the two lowest."""
    features = {f"{name} total": float(terms.sum() - key_terms.sum()) / LOG_PROBABILITY_SCALE}
    if len(terms) > 1:
        lowest, key_lowest = (np.sort(values)[:2].sum() for values in (terms, key_terms))
        features[f"{name} lowest"] = float(lowest - key_lowest) / LOG_PROBABILITY_SCALE
    return features


def compute_network_features(terms: np.ndarray, key_terms: np.ndarray) -> Features:
    """Compare the ordering network's log probabilities, each with shape (directions, tokens)."""
    key_log_probability = max(MIN_KEY_LOG_PROBABILITY, float(key_terms.sum(1).mean()))
    return {
        "key log probability": key_log_probability / LOG_PROBABILITY_SCALE,
        **compare_log_probabilities("forward", terms[0], key_terms[0]),
        **compare_log_probabilities("backward", terms[1], key_terms[1]),
    }
