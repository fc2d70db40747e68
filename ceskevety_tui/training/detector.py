"""Reads files of real errors, and writes a pack's fitted error detectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ceskevety_tui.core.alignment import iter_comparable_pairs
from ceskevety_tui.core.errors import InputError, MessageHandler
from ceskevety_tui.correction.detector import get_default_weights
from ceskevety_tui.ordering.registry import METHODS, list_methods_with
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.detector import DETECTOR_FILE, DetectorParameters, encode_detectors
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.pipeline.inputs import open_input
from ceskevety_tui.pipeline.orderer import Orderer
from ceskevety_tui.text.tokens import normalize_token
from ceskevety_tui.training.detector_fitting import (
    FalsePositiveRates,
    SentencePair,
    Words,
    collect_examples,
    fit_detector,
)

MIN_ERROR_COUNT = 30


def read_error_pairs(files: Sequence[Path], pack: Pack, report: MessageHandler) -> list[SentencePair]:
    pairs = list(read_sentence_pairs(files, pack, report))
    error_count = sum(
        list(map(normalize_token, written)) != list(map(normalize_token, correct)) for written, correct in pairs
    )
    if error_count < MIN_ERROR_COUNT:
        raise InputError(
            f"--errors needs at least {MIN_ERROR_COUNT} sentences beside their corrections, and has {error_count}"
        )
    return pairs


def read_sentence_pairs(files: Sequence[Path], pack: Pack, report: MessageHandler) -> Iterator[SentencePair]:
    """Yield the (written, correct) pairs of `files`. The two are equal for a sentence without a correction."""
    for file in files:
        source = open_input(file, pack, shuffled=False, notify=report)
        for sentence in (part for passage in source.sentences for part in passage.sentences):
            if diagnostic := sentence.diagnostic:
                report(f"{diagnostic.with_file(source.name)}, so left out")
            elif sentence.words and (sentence.reference or source.format != "pairs"):
                sides = next(iter_comparable_pairs(sentence.words, sentence.original or sentence.words))
                written, correct = (tuple(" ".join(side).split()) for side in sides)
                if written:
                    yield written, correct


def write_detectors(
    pairs: Sequence[SentencePair],
    edited: Sequence[Words],
    rates: FalsePositiveRates,
    fit_external_model: bool,
    writer: PackWriter,
    report: MessageHandler,
) -> None:
    """Fit a detector for each method of the complete pack in the writer's directory."""
    pack, detectors = Pack(writer.directory, ""), dict[str, DetectorParameters]()
    for name in list_methods_with("searches"):
        if METHODS[name].required_method in pack.methods and (fit_external_model or not METHODS[name].external_model):
            report(f"Fitting the error detector of {name} on {len(pairs) + len(edited):,} sentences")
            method = Orderer(pack, name).get_engine().method
            assert isinstance(method, SearchMethod)
            examples = collect_examples(method, pairs, edited)
            detectors[name], (sure_recall, total_recall) = fit_detector(examples, get_default_weights(method), rates)
            report(
                f"Cross-validated, its first change is right for {sure_recall:.0%} of the errors, "
                f"and {total_recall:.0%} with --all"
            )
    writer.write_file(DETECTOR_FILE, encode_detectors(detectors))
    writer.write_manifest(pack.methods, pack.source_count)
