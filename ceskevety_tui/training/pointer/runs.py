"""Starts a training run from its checkpoint, from a parent pack, or from random weights."""

from pathlib import Path
from zlib import crc32

import numpy as np
import torch

from ceskevety_tui.core.errors import MessageHandler, SettingError
from ceskevety_tui.training.config import PointerTrainingConfig
from ceskevety_tui.training.corpus import Corpus
from ceskevety_tui.training.held_out import HELD_OUT_FILE, select_held_out_hashes
from ceskevety_tui.training.pointer.batches import find_frequent_keys
from ceskevety_tui.training.pointer.checkpoint import TrainingRun
from ceskevety_tui.training.pointer.initialization import create_weights, extend_weights
from ceskevety_tui.training.pointer.restore import load_pointer_weights

VOCABULARY_SIZE = 70_000
"""This many of the corpus's most frequent words get a table row, in addition to the words that already have one."""
MIN_VOCABULARY_OVERLAP = 0.9
"""An unfinished run resumes on an edited corpus if its vocabulary has this ratio of the corpus's frequent words."""


def start_run(
    corpus: Corpus, roles: np.ndarray, config: PointerTrainingConfig, checkpoint_path: Path, report: MessageHandler
) -> TrainingRun:
    """Return the run in the checkpoint, or a new one. Resuming renumbers the tags of `corpus` in place.

    If the checkpoint's run is finished and the corpus has changed, its weights initialize the new run.
    """
    torch.manual_seed(0)
    saved_run = TrainingRun.from_checkpoint(checkpoint_path) if checkpoint_path.exists() else None
    corpus_fingerprint = crc32(corpus.compute_bag_hashes().tobytes())
    parent_fingerprint = f"{crc32(config.parent.read_file('network.npz')):08x}" if config.parent else ""
    words = find_frequent_keys(corpus, roles, VOCABULARY_SIZE)
    if saved_run:
        has_same_parent = saved_run.parent_fingerprint == parent_fingerprint
        if not saved_run.is_finished or (has_same_parent and saved_run.corpus_fingerprint == corpus_fingerprint):
            known_word_count = len(set(words) & set(saved_run.weights.vocabulary))
            if not has_same_parent or known_word_count < MIN_VOCABULARY_OVERLAP * len(words):
                raise SettingError(
                    f"{checkpoint_path} is a run on another corpus or pack; delete it, or name another --checkpoint"
                )
            _renumber_tags(corpus, saved_run.tag_names)
            return saved_run
    trained_weights, inherited_hashes, has_trained_tagger = None, None, False
    if saved_run and (has_same_parent or not config.parent):
        report(f"The corpus has changed, so a new run starts from the network in {checkpoint_path}")
        trained_weights, inherited_hashes = saved_run.weights, saved_run.held_out_hashes
        has_trained_tagger = saved_run.tag_names == corpus.tag_names
    elif config.parent:
        trained_weights = load_pointer_weights(config.parent)
        inherited_hashes = config.parent.read_arrays(HELD_OUT_FILE)["hashes"]
    if trained_weights:
        weights = extend_weights(trained_weights, words, config.seed_model, config.encoder_layer_count)
    else:
        weights = create_weights(words, config.seed_model, config.encoder_layer_count)
    if not has_trained_tagger:
        weights.network.tagger = torch.nn.Linear(weights.dimensions.width, len(corpus.tag_names))
    return TrainingRun(
        weights=weights,
        held_out_hashes=select_held_out_hashes(corpus, roles, inherited_hashes),
        corpus_fingerprint=corpus_fingerprint,
        parent_fingerprint=parent_fingerprint,
        tag_names=corpus.tag_names,
        is_fine_tuning=trained_weights is not None,
    )


def _renumber_tags(corpus: Corpus, tag_names: list[str]) -> None:
    """Make `corpus.tags` index `tag_names`. A tag that is not in that list is removed."""
    tag_ids = {name: index for index, name in enumerate(tag_names)}
    corpus.tags = np.array([tag_ids.get(name, 0) for name in corpus.tag_names], np.int32)[corpus.tags]
    corpus.tag_names = tag_names
