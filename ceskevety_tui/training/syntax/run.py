"""One training run of the syntax network, with a checkpoint to resume from."""

from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
import torch

from ceskevety_tui.core.errors import InputError, MessageHandler
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.models.syntax.model import has_syntax_network
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.training.corpus import Corpus, SentenceRole
from ceskevety_tui.training.detector_fitting import SentencePair, Words
from ceskevety_tui.training.loop import RunLength
from ceskevety_tui.training.pointer.batches import find_frequent_keys
from ceskevety_tui.training.pointer.restore import load_pointer_weights
from ceskevety_tui.training.pointer.sampling import MAX_LENGTH, MIN_LENGTH
from ceskevety_tui.training.syntax.export import write_syntax_network
from ceskevety_tui.training.syntax.initialization import create_network, restore_network
from ceskevety_tui.training.syntax.rule_errors import find_rule_errors
from ceskevety_tui.training.syntax.trainer import SyntaxTrainer, SyntaxTrainingData
from ceskevety_tui.training.syntax.treebank import Treebank

VOCABULARY_SIZE = 40_000
HELD_OUT_MODULUS = 100
"""One sentence in this many is held out, in addition to those that the pack's other models hold out."""
MIN_RELATION_COVERAGE = 0.98
"""The fraction of treebank tokens whose relation the parent's network must know for its training to continue."""
MAX_EDITED_SENTENCES = 5_000


class SyntaxRun:
    def __init__(
        self,
        text: Corpus,
        roles: np.ndarray,
        treebank: Treebank,
        error_pairs: Sequence[SentencePair],
        pack: Pack,
        parent: Pack | None,
    ) -> None:
        """Continue the syntax network of `parent` if its labels cover the treebank's relations.

        A new network starts from the pointer network of `pack`, if that has one.
        """
        torch.manual_seed(0)
        is_used = roles != SentenceRole.BACKGROUND
        text, roles = text.select_sentences(is_used), roles[is_used]
        hashes, treebank_hashes = text.compute_bag_hashes(), treebank.corpus.compute_bag_hashes()
        roles = np.where(hashes % HELD_OUT_MODULUS == 0, SentenceRole.HELD_OUT, roles)
        treebank_mask = ~np.isin(treebank_hashes, hashes[roles == SentenceRole.HELD_OUT])
        treebank_mask &= treebank_hashes % HELD_OUT_MODULUS != 0
        for name, lengths in (
            ("corpus", text.lengths[roles != SentenceRole.HELD_OUT]),
            ("treebank", treebank.corpus.lengths[treebank_mask]),
        ):
            if not ((lengths >= MIN_LENGTH) & (lengths <= MAX_LENGTH)).any():
                raise InputError(
                    f"the {name} has no sentence of {MIN_LENGTH} to {MAX_LENGTH} tokens for the syntax network"
                )
        held_out = [sentence.words for sentence in text.select_sentences(roles == SentenceRole.HELD_OUT)]
        self.held_out_sentences: list[Words] = held_out[:: len(held_out) // MAX_EDITED_SENTENCES + 1]
        restored = restore_network(parent) if parent and has_syntax_network(parent) else None
        if restored and treebank.compute_relation_coverage(restored[0].labels.relations) >= MIN_RELATION_COVERAGE:
            network, table = restored
        else:
            pointer_weights = load_pointer_weights(pack) if "neural" in pack.methods else None
            network, table = create_network(find_frequent_keys(text, roles, VOCABULARY_SIZE), treebank, pointer_weights)
        fingerprint = crc32(
            hashes.tobytes() + treebank_hashes.tobytes() + repr((network.labels, network.dimensions)).encode()
        )
        rule_errors = find_rule_errors(treebank, treebank_mask, pack.get_component(RuleSet))
        data = SyntaxTrainingData(text, roles, treebank, treebank_mask, rule_errors, error_pairs, fingerprint)
        # A table that comes from the pointer network is frozen, since it was trained on far more text.
        self._trainer = SyntaxTrainer(network, table, data, train_table="neural" not in pack.methods)

    def train_network(self, length: RunLength, checkpoint_path: Path, report: MessageHandler) -> None:
        """Train for `length`, which includes the progress of a checkpoint of the same data."""
        if checkpoint_path.exists():
            self._trainer.load_state(torch.load(checkpoint_path, map_location="cpu", weights_only=True))
        device_name = self._trainer.device.type.upper()
        report(f"Training the syntax network on the {device_name}; a rerun resumes from {checkpoint_path}")
        self._trainer.run_loop("Syntax network", length, checkpoint_path, report)

    def write_network(self, writer: PackWriter) -> None:
        write_syntax_network(self._trainer.network, self._trainer.table, writer)
