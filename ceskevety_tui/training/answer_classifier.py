"""Fits the answer classifier, which marks exercises, on labeled answers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.errors import InputError, MessageHandler
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.exercises.grading.analyzed_key import analyze_keys
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier, CandidateFeatures
from ceskevety_tui.exercises.grading.defaults import get_default_parameters
from ceskevety_tui.exercises.grading.parameters import (
    CLASSIFIER_FILE,
    ClassifierParameters,
    encode_classifier_parameters,
)
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.matching import find_word_order
from ceskevety_tui.formats.tables.reading import load_lines, read_table
from ceskevety_tui.models.log_linear import Features, LogLinearModel
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.training.fitting import FOLD_COUNT, fit_log_linear, get_fold

LABELS = {"valid": True, "invalid": False, "wrong": False}
MIN_ANSWERS_PER_LABEL = 20
BIAS_L2_PENALTY, DENSE_L2_PENALTY, SPARSE_L2_PENALTY = 0.01, 3.0, 6.0
MIN_SPARSE_COUNT = 5
"""A sparse feature, whose name has a colon, needs this many examples to get a weight."""
MAX_FALSE_ACCEPT_RATE = 0.045
"""The cross-validated ratio of each file's invalid answers that may be classified as valid."""
MAX_FALSE_REJECT_RATE = 0.015
"""The cross-validated ratio of all valid answers that may be classified as wrong."""


class LabeledAnswer(NamedTuple):
    key: str
    answer: str
    is_valid: bool
    file: Path


class AnswerExample(NamedTuple):
    features: CandidateFeatures
    row: LabeledAnswer
    fold: int


def read_labeled_answers(files: Sequence[Path], report: MessageHandler) -> list[LabeledAnswer]:
    """Read tables whose columns are a key, an answer, and `valid` or `invalid`. The first row may be a header."""
    answers = []
    for file in files:
        for index, row in enumerate(read_table(load_lines(file, None, report)).sample):
            if (label := row.get_cell(2).lower()) in LABELS:
                answers.append(LabeledAnswer(row.get_cell(0), row.get_cell(1), LABELS[label], file))
            elif index > 0:
                raise InputError("a row needs a key, an answer, and valid or invalid", row.line.number, str(file))
    valid_count = sum(answer.is_valid for answer in answers)
    if min(valid_count, len(answers) - valid_count) < MIN_ANSWERS_PER_LABEL:
        raise InputError(f"--answers needs at least {MIN_ANSWERS_PER_LABEL} valid answers and as many invalid ones")
    return answers


def create_examples(classifier: AnswerClassifier, rows: Sequence[LabeledAnswer]) -> list[AnswerExample]:
    """Return an example for each row whose answer is another order of its key's words."""
    answers_by_key: dict[Key, list[tuple[Order, LabeledAnswer]]] = {}
    for row in rows:
        key = Key.from_text(row.key, classifier.pack)
        order = find_word_order(row.answer, key)
        if order and order != key.identity_order:
            answers_by_key.setdefault(key, []).append((order, row))
    requests = [
        (analyzed_key, analyzed_key.create_candidates([order for order, _ in answers_by_key[analyzed_key.key]]))
        for analyzed_key in analyze_keys(list(answers_by_key), classifier.pack)
    ]
    features_by_key = classifier.extract_features(requests, never_cancelled)
    return [
        AnswerExample(features, row, get_fold(key.words))
        for (key, answers), key_features in zip(answers_by_key.items(), features_by_key, strict=True)
        for (_, row), features in zip(answers, key_features, strict=True)
    ]


def fit_classifier(examples: Sequence[AnswerExample], prior: Features) -> tuple[ClassifierParameters, np.ndarray]:
    """Return the parameters and each example's log odds, cross-validated by key, which determine the thresholds."""
    labels = np.array([example.row.is_valid for example in examples])
    if labels.all() or not labels.any():
        raise InputError("--answers needs valid and invalid answers that have their keys' words")
    models = [_fit_model([other for other in examples if other.fold != fold], prior) for fold in range(FOLD_COUNT)]
    scores = np.array([models[example.fold].compute_score(example.features.values) for example in examples])
    files = np.array([str(example.row.file) for example in examples])
    vetoed_scores = np.where([example.features.breaks_rule for example in examples], scores.min(), scores)
    valid_threshold = max(
        np.quantile(vetoed_scores[~labels & (files == file)], 1 - MAX_FALSE_ACCEPT_RATE) for file in set(files[~labels])
    )
    wrong_threshold = np.quantile(scores[labels], MAX_FALSE_REJECT_RATE)
    # Even on separable examples, `valid` requires positive log odds and `wrong` negative ones.
    thresholds = round(max(0.0, float(valid_threshold)), 3), round(min(0.0, float(wrong_threshold)), 3)
    return ClassifierParameters(dict(_fit_model(examples, prior).weights), *thresholds), scores


def _fit_model(examples: Sequence[AnswerExample], prior: Features) -> LogLinearModel:
    if not examples:
        return LogLinearModel(prior)
    counts = Counter(name for example in examples for name in example.features.values)
    names = {name for name, count in counts.items() if ":" not in name or count >= MIN_SPARSE_COUNT}
    rows = [{name: value for name, value in example.features.values.items() if name in names} for example in examples]
    labels = [int(example.row.is_valid) for example in examples]
    return fit_log_linear([[{}, features] for features in rows], labels, prior, _get_l2_penalty)


def _get_l2_penalty(name: str) -> float:
    if name == "bias":
        return BIAS_L2_PENALTY
    return SPARSE_L2_PENALTY if ":" in name else DENSE_L2_PENALTY


def write_answer_classifiers(
    answers: Sequence[LabeledAnswer], writer: PackWriter, report: MessageHandler, pretrained: bool = False
) -> None:
    """Fit the classifier of the complete pack in `writer` and, with `pretrained`, that of the `pretrained` method."""
    pack, parameters_by_variant = Pack(writer.directory, ""), dict[str, ClassifierParameters]()
    configs = [OrdererConfig(), OrdererConfig("pretrained")] if pretrained else [OrdererConfig()]
    for config in configs:
        classifier = AnswerClassifier(pack, config)
        report(f"Fitting the answer classifier on {len(answers):,} answers, with the models {classifier.variant}")
        examples = create_examples(classifier, answers)
        parameters, scores = fit_classifier(examples, get_default_parameters(classifier.model_names).weights)
        parameters_by_variant[classifier.variant] = parameters
        _report_verdict_rates(examples, scores, parameters, report)
    writer.write_file(CLASSIFIER_FILE, encode_classifier_parameters(parameters_by_variant))
    writer.write_manifest(pack.methods, pack.source_count)


def _report_verdict_rates(
    examples: Sequence[AnswerExample], scores: np.ndarray, parameters: ClassifierParameters, report: MessageHandler
) -> None:
    verdicts = np.array(
        [example.features.get_verdict(score, parameters) for example, score in zip(examples, scores, strict=True)]
    )
    labels = np.array([example.row.is_valid for example in examples])
    for label, mask in (("valid", labels), ("invalid", ~labels)):
        rates = ", ".join(f"{np.mean(verdicts[mask] == name):.0%} {name}" for name in ("valid", "unsure", "wrong"))
        report(f"Verdicts on the {label} answers, cross-validated by key and without repair's veto: {rates}")
