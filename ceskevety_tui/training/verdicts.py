"""Trains the models behind correction and marking: the syntax network, the error detector and the answer classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ceskevety_tui.core.errors import InputError, MessageHandler
from ceskevety_tui.exercises.grading.parameters import CLASSIFIER_FILE
from ceskevety_tui.models.syntax.model import SYNTAX_FILES
from ceskevety_tui.packs.detector import DETECTOR_FILE
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.packs.writer import PackWriter, open_pack_writer
from ceskevety_tui.training.answer_classifier import read_labeled_answers, write_answer_classifiers
from ceskevety_tui.training.corpus import Corpus, SentenceRole
from ceskevety_tui.training.corpus_reader import CorpusReader
from ceskevety_tui.training.dependencies import require_train_extra
from ceskevety_tui.training.detector import read_error_pairs, read_sentence_pairs, write_detectors
from ceskevety_tui.training.detector_fitting import FalsePositiveRates
from ceskevety_tui.training.syntax.treebank import Treebank

_VERDICT_FILES = (*SYNTAX_FILES, DETECTOR_FILE, CLASSIFIER_FILE)


@dataclass(frozen=True)
class VerdictConfig:
    """The inputs and settings of these models. A model without input files is not trained."""

    treebanks: Sequence[Path] = ()
    syntax_minutes: float = 60
    syntax_tokens: int | None = None
    """If given, the syntax network trains on this many tokens, and `syntax_minutes` is ignored."""
    error_files: Sequence[Path] = ()
    """Sentences as their authors wrote them, each with its correction if it has an error."""
    edited_files: Sequence[Path] = ()
    """Proofread text, in which every sentence is correct. Default: the syntax network's held-out sentences."""
    suggestion_percentage: float = 3.0
    """The target false positive rate of suggestions on the correct sentences of `error_files`, in percent."""
    sure_percentage: float = 0.5
    """The same for sure changes."""
    answer_files: Sequence[Path] = ()
    """Labeled answers, on which the answer classifier is fitted."""
    fit_external_model: bool = False
    """Whether to fit the method that runs a Hugging Face model too."""


class VerdictTrainer:
    """Reads the input files in its constructor, so that an invalid one raises an error before training starts."""

    def __init__(self, config: VerdictConfig, writer: PackWriter, reader: CorpusReader, pack_directory: Path) -> None:
        self._config, self._writer, self._report = config, writer, reader.report
        self._checkpoint = Path(f"{pack_directory}.syntax.checkpoint")
        pack, report = Pack(writer.directory, ""), reader.report
        self._error_pairs = read_error_pairs(config.error_files, pack, report) if config.error_files else []
        self._edited_sentences = [words for _, words in read_sentence_pairs(config.edited_files, pack, report)]
        self._answers = read_labeled_answers(config.answer_files, report) if config.answer_files else []
        self._treebank = _read_treebank(config.treebanks, reader) if config.treebanks else None

    def write_models(self, parent: Pack | None, text: tuple[Corpus, np.ndarray] | None = None) -> None:
        """Complete the writer's pack. Models that are not trained are copied from `parent`.

        `text` is the corpus that gets synthetic errors, with each sentence's `SentenceRole`. Default: the treebank.
        """
        config, writer, report, edited_sentences = self._config, self._writer, self._report, self._edited_sentences
        pack = Pack(writer.directory, "")
        if self._treebank:
            from ceskevety_tui.training.loop import RunLength
            from ceskevety_tui.training.syntax.run import SyntaxRun

            corpus, roles = text or (self._treebank.corpus, np.full(len(self._treebank.corpus), SentenceRole.GENERAL))
            run = SyntaxRun(corpus, roles, self._treebank, self._error_pairs, pack, parent)
            run.train_network(RunLength(config.syntax_minutes, config.syntax_tokens), self._checkpoint, report)
            run.write_network(writer)
            edited_sentences = edited_sentences or run.held_out_sentences
        elif parent:
            # Fitted weights are valid only for the syntax network that they were fitted with.
            writer.copy_files(
                parent, *(name for name in _VERDICT_FILES if not (self._error_pairs and name == DETECTOR_FILE))
            )
        writer.write_manifest(pack.methods, pack.source_count)
        if self._error_pairs:
            rates = FalsePositiveRates(config.suggestion_percentage / 100, config.sure_percentage / 100)
            write_detectors(self._error_pairs, edited_sentences, rates, config.fit_external_model, writer, report)
        if self._answers:
            write_answer_classifiers(self._answers, writer, report, config.fit_external_model)


def _read_treebank(files: Sequence[Path], reader: CorpusReader) -> Treebank:
    require_train_extra("the syntax network", "torch", "onnx")
    treebank = Treebank.from_sentences(sentence for file in files for sentence in reader.iter_sentences(file))
    if not len(treebank.corpus):
        raise InputError("--treebank needs CoNLL-U sentences with tags, heads and dependency relations, and has none")
    return treebank


def retrain_verdicts(directory: Path, config: VerdictConfig, report: MessageHandler = lambda message: None) -> None:
    """Train the models that `config` has inputs for, in the pack at `directory`. Its other files are kept."""
    pack = open_pack(directory)
    with open_pack_writer(directory) as writer:
        writer.copy_files(pack, *(name for name in pack.file_names if name not in _VERDICT_FILES))
        writer.write_editable_files(pack.conventions, pack.directory)
        writer.write_manifest(pack.methods, pack.source_count)
        reader = CorpusReader(pack.conventions, None, None, None, report)
        VerdictTrainer(config, writer, reader, pack.directory).write_models(pack)
