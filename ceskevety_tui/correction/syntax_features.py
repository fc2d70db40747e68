"""Candidate edits from the syntax network, with features of its scores and of the tree."""

import math
from collections.abc import Sequence
from operator import ne

from ceskevety_tui.core.edits import Edit
from ceskevety_tui.correction.candidates import Candidate, EditableSentence, reorder_tokens
from ceskevety_tui.correction.rule_features import compute_rule_features
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.correction.rules.rule_set import HARD_STRENGTH
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.log_linear import Features
from ceskevety_tui.models.ngram import NgramModel
from ceskevety_tui.models.syntax.edits import find_best_edits, get_edit_logit
from ceskevety_tui.models.syntax.model import SyntaxAnalysis, SyntaxModel
from ceskevety_tui.packs.pack import Pack

MAX_CANDIDATES = 5
MIN_SCREENING_LOGIT, LOGIT_MARGIN = -2.5, 4.0
"""An edit passes the screening if its logit exceeds both `MIN_SCREENING_LOGIT` and the best logit minus the margin."""
NGRAM_GAIN_WEIGHT, MIN_COMBINED_LOGIT = 0.6, -2.0
"""Its logit plus the weighted gain in 5-gram log probability must then exceed `MIN_COMBINED_LOGIT`."""
MIN_RULE_CHECK_LOGIT = -5.0
"""An edit that removes a rule violation passes regardless, if the sentence's best logit exceeds this."""


def propose_syntax_candidates(
    sentences: Sequence[EditableSentence], analyses: Sequence[SyntaxAnalysis], pack: Pack
) -> list[list[Candidate]]:
    """Return each sentence's candidates. Those that pass the screening are parsed again after their edit."""
    rules = pack.get_component(RuleSet)
    proposals = list(map(_propose_edits, sentences, analyses, strict=True))
    _screen_by_ngram_gain(proposals, analyses, pack)
    for candidates, analysis in zip(proposals, analyses, strict=True):
        _admit_rule_corrections(candidates, analysis, rules)
    shortlist = [
        (candidate, analysis)
        for candidates, analysis in zip(proposals, analyses, strict=True)
        for candidate in candidates
        if candidate.passed_screening
    ]
    get_capitalization_rate = pack.get_component(Lexicon).get_capitalization_rate
    edited = pack.get_component(SyntaxModel).analyze(
        [
            reorder_tokens(analysis.words, candidate.edit.apply(range(len(analysis.words))), get_capitalization_rate)
            for candidate, analysis in shortlist
        ]
    )
    for (candidate, analysis), edited_analysis in zip(shortlist, edited, strict=True):
        candidate.features = _compare_analyses(candidate.edit, analysis, edited_analysis, rules)
        candidate.analysis = edited_analysis
    return proposals


def _propose_edits(sentence: EditableSentence, analysis: SyntaxAnalysis) -> list[Candidate]:
    """Return the network's best edits, screened by their logits."""
    edits = find_best_edits(analysis.gap_scores, sentence.allowed_spans, MAX_CANDIDATES + 1)
    candidates = sentence.create_candidates(edits, MAX_CANDIDATES)
    logits = [get_edit_logit(analysis.gap_scores, candidate.edit) for candidate in candidates]
    for candidate, logit in zip(candidates, logits, strict=True):
        candidate.passed_screening = logit > max(MIN_SCREENING_LOGIT, logits[0] - LOGIT_MARGIN)
        candidate.features = {"screened bias": 1, "screened logit": logit}
    return candidates


def _screen_by_ngram_gain(
    proposals: Sequence[Sequence[Candidate]], analyses: Sequence[SyntaxAnalysis], pack: Pack
) -> None:
    """Add the weighted 5-gram gain to the screened logit of each candidate that passed so far, and screen it again."""
    model, lexicon = pack.get_component(NgramModel), pack.get_component(Lexicon)
    shortlist, sequences = [], list[Sequence[int]]()
    for candidates, analysis in zip(proposals, analyses, strict=True):
        if passed := [candidate for candidate in candidates if candidate.passed_screening]:
            word_ids = model.get_word_ids(analysis.words, lexicon.normalize_words(analysis.words))
            shortlist += passed
            sequences += [order for candidate in passed for order in (word_ids, candidate.edit.apply(word_ids))]
    scores = model.score_sentences(sequences)
    for candidate, gain in zip(shortlist, (scores[1::2] - scores[::2]).tolist(), strict=True):
        candidate.features["screened logit"] += NGRAM_GAIN_WEIGHT * gain
        candidate.passed_screening = candidate.features["screened logit"] > MIN_COMBINED_LOGIT


def _admit_rule_corrections(candidates: Sequence[Candidate], analysis: SyntaxAnalysis, rules: RuleSet) -> None:
    """Let the candidates pass that remove a violation of a hard rule, unless even the best edit is implausible."""
    rejected = [candidate for candidate in candidates if not candidate.passed_screening]
    if not rejected or get_edit_logit(analysis.gap_scores, candidates[0].edit) <= MIN_RULE_CHECK_LOGIT:
        return
    if violation_count := len(rules.find_violations(analysis.parse)):
        for candidate in rejected:
            edited_parse = analysis.parse.reorder(candidate.edit.apply(range(len(analysis.words))))
            candidate.passed_screening = len(rules.find_violations(edited_parse)) < violation_count


def _compare_analyses(edit: Edit, before: SyntaxAnalysis, after: SyntaxAnalysis, rules: RuleSet) -> Features:
    word_count = len(before.words)
    order, inverse = edit.apply(range(word_count)), edit.invert().apply(range(word_count))
    # If the edit is a correction, the parse of the edited order is more reliable than that of the input.
    parse = after.parse.reorder(inverse)
    features = compute_rule_features(parse, order, rules)
    violation_counts = [len(rules.find_violations(analysis.parse)) for analysis in (before, after)]
    removes_violation = before.has_one_root and violation_counts[1] < violation_counts[0]
    return features | {
        "bias": 1,
        "edit logit": get_edit_logit(before.gap_scores, edit),
        "reverse logit": get_edit_logit(after.gap_scores, edit.invert()),
        "violations removed": removes_violation,
        "violations left": violation_counts[1] > 0,
        "hard rule confirmed": removes_violation and features["rule strength"] >= HARD_STRENGTH,
        "heads changed": math.log1p(sum(map(ne, parse.heads, before.parse.heads, strict=True))),
    }
