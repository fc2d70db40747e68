"""Builds a language pack from corpus files, by running the trainer of each model."""

import os
from collections.abc import Sequence
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from ceskevety_tui.core.errors import InputError, MessageHandler, SettingError
from ceskevety_tui.packs.locations import CONVENTIONS_FILE, MANIFEST_FILE, RESOURCES_DIRECTORY, read_conventions
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.writer import PackWriter, open_pack_writer
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.training.augmentation import augment_sentence
from ceskevety_tui.training.config import PointerTrainingConfig
from ceskevety_tui.training.corpus import Corpus, SentenceRole
from ceskevety_tui.training.corpus_reader import CorpusReader
from ceskevety_tui.training.dependencies import require_train_extra
from ceskevety_tui.training.held_out import HELD_OUT_FILE, select_held_out_hashes
from ceskevety_tui.training.lexicon import extend_lexicon, write_lexicon
from ceskevety_tui.training.ngrams import count_stored_ngrams, write_ngram_model
from ceskevety_tui.training.parent import require_trainable_network
from ceskevety_tui.training.sources import write_sources
from ceskevety_tui.training.tagger import write_tag_names, write_tagger
from ceskevety_tui.training.tuning import write_tunings
from ceskevety_tui.training.verdicts import VerdictConfig, VerdictTrainer
from ceskevety_tui.training.word_statistics import WordStatistics

THESIS_METHODS = ("morphological", "syntactic")
TRAINABLE_METHODS = (*THESIS_METHODS, "ngram", "neural")
MAX_TAG_COUNT = 60_000
MIN_TOKENS_PER_PARENT_NGRAM = 0.1
"""A smaller corpus would give a worse 5-gram model than the parent pack has, so that one is kept."""


def train_pack(
    corpora: Sequence[Path],
    output_directory: Path,
    *,
    conventions_source: str | Path | None = None,
    max_source_count: int | None = None,
    in_domain_corpora: Sequence[Path] = (),
    network: PointerTrainingConfig | None = None,
    verdicts: VerdictConfig | None = None,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    report: MessageHandler = lambda message: None,
) -> list[str]:
    """Build every method that the corpora's annotation allows, and return the methods' names.

    `conventions_source` is a bundled language, a pack directory or a JSON file. Without `network`, no pointer
    network is trained.
    """
    parent = network.parent if network else None
    if parent:
        require_trainable_network(parent)
    if network:
        require_train_extra("the network", "torch", "onnx", "transformers")
    pack_directory = Path(os.path.realpath(output_directory))
    conventions, template_directory = _resolve_conventions(conventions_source, pack_directory, parent)
    with open_pack_writer(output_directory) as writer:
        writer.write_editable_files(conventions, template_directory)
        writer.write_manifest([], 0)
        reader = CorpusReader(conventions, format, encoding, columns, report)
        verdict_trainer = VerdictTrainer(verdicts or VerdictConfig(), writer, reader, pack_directory)
        corpus, roles = reader.read_corpus(corpora, in_domain_corpora, network.background_corpora if network else ())
        if not (roles < SentenceRole.BACKGROUND).any():
            raise InputError("the corpus contains no sentence to train on")
        skip_reasons, source_count = _write_thesis_models(corpus, roles, max_source_count, parent, writer, report)
        if network:
            from ceskevety_tui.training.pointer.runs import start_run

            checkpoint_path = network.checkpoint_path or Path(f"{pack_directory}.checkpoint")
            run = start_run(corpus, roles, network, checkpoint_path, report)
            held_out_hashes = run.held_out_hashes
        else:
            skip_reasons["neural"] = "it is trained only with --neural"
            held_out_hashes = select_held_out_hashes(corpus, roles, None)
        roles[np.isin(corpus.compute_bag_hashes(), held_out_hashes)] = SentenceRole.HELD_OUT
        writer.write_arrays(HELD_OUT_FILE, hashes=held_out_hashes)
        held_out_sentences = [sentence.words for sentence in corpus.select_sentences(roles == SentenceRole.HELD_OUT)]
        random = Random(0)
        corpus = Corpus.from_sentences(augment_sentence(sentence, conventions, random) for sentence in corpus)
        _write_word_models(corpus, roles, parent, writer, report)
        if network:
            from ceskevety_tui.training.pointer.export import write_pointer_network
            from ceskevety_tui.training.pointer.trainer import PointerTrainer

            PointerTrainer(run, corpus, roles, network).train_network(checkpoint_path, report)
            write_pointer_network(run.weights, writer)
        methods = [method for method in TRAINABLE_METHODS if method not in skip_reasons]
        writer.write_manifest(methods, source_count)
        write_tunings(random.sample(held_out_sentences, len(held_out_sentences)), writer, report)
        verdict_trainer.write_models(parent, (corpus, roles))
    for method in TRAINABLE_METHODS:
        report(f"Not built: {method}, because {skip_reasons[method]}" if method in skip_reasons else f"Built: {method}")
    return methods


def _resolve_conventions(
    source: str | Path | None, pack_directory: Path, parent: Pack | None
) -> tuple[LanguageConfig, Path | None]:
    """Return the new pack's conventions, and the directory from which its other editable files are copied.

    They come from `source`, or else from the pack that is being replaced, or else from `parent`.
    """
    if not source and all(os.path.isfile(pack_directory / name) for name in (MANIFEST_FILE, CONVENTIONS_FILE)):
        source = pack_directory
    if source:
        path = _find_conventions_file(source)
        return read_conventions(path), path.parent
    if parent:
        return msgspec.structs.replace(parent.conventions, name=pack_directory.name), parent.directory
    return msgspec.structs.replace(LanguageConfig(), name=pack_directory.name), None


def _find_conventions_file(source: str | Path) -> Path:
    for path in (RESOURCES_DIRECTORY / source / CONVENTIONS_FILE, Path(source) / CONVENTIONS_FILE, Path(source)):
        if os.path.isfile(path):
            return path
    raise SettingError(f"--conventions must be a JSON file, a pack or a bundled language, got {str(source)!r}")


def _write_thesis_models(
    corpus: Corpus,
    roles: np.ndarray,
    max_source_count: int | None,
    parent: Pack | None,
    writer: PackWriter,
    report: MessageHandler,
) -> tuple[dict[str, str], int]:
    """Build the tagger and the source sentences, or copy those of `parent`.

    Return the reason for each thesis method that cannot be built, and the number of source sentences.
    """
    if len(corpus.tag_names) > MAX_TAG_COUNT:
        raise InputError(f"the corpus has over {MAX_TAG_COUNT:,} distinct tags; is the tag in another column?")
    is_tagged = np.maximum.reduceat(corpus.tags, corpus.starts[:-1]) > 0
    corpus = corpus.select_sentences(is_tagged & (roles < SentenceRole.BACKGROUND))
    if len(corpus) and (max_source_count or not parent or not parent.source_count):
        report("Building the tagger and the source sentences")
        tag_ids = write_tag_names(corpus, writer)
        write_tagger(corpus, tag_ids, writer)
        source_count = write_sources(corpus, tag_ids, max_source_count, writer)
        has_dependencies = (corpus.heads[corpus.tags > 0] >= 0).any()
        return {} if has_dependencies else {"syntactic": "the corpus has no dependencies"}, source_count
    skip_reasons = dict.fromkeys(THESIS_METHODS, "the corpus has no tags")
    if not parent:
        return skip_reasons, 0
    writer.copy_files(parent, "tags.txt", "tagger.txt", "tagger.npz", "sources.npz")
    return {name: reason for name, reason in skip_reasons.items() if name not in parent.methods}, parent.source_count


def _write_word_models(
    corpus: Corpus, roles: np.ndarray, parent: Pack | None, writer: PackWriter, report: MessageHandler
) -> None:
    """Build the lexicon and the 5-gram model, or reuse those of `parent` if the corpus is small."""
    mask = roles < SentenceRole.BACKGROUND
    corpus = corpus.select_sentences(mask)
    statistics = WordStatistics.from_corpus(corpus)
    if parent and len(corpus.words) < MIN_TOKENS_PER_PARENT_NGRAM * count_stored_ngrams(parent):
        report(
            f"The corpus is small, so the 5-gram model of {parent.name} is kept, and its lexicon gains the new words"
        )
        writer.copy_files(parent, "ngram.txt", "ngram.npz")
        extend_lexicon(parent, statistics, writer)
    else:
        report("Building the lexicon and the 5-gram model")
        write_lexicon(corpus, statistics, writer)
        write_ngram_model(corpus, statistics, roles[mask] == SentenceRole.FINISH, writer)
