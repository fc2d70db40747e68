"""The syntax network's losses and parameter updates."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ceskevety_tui.models.pointer.features import compute_feature_rows
from ceskevety_tui.training.corpus import Corpus, SentenceRole
from ceskevety_tui.training.loop import RunCounters, Trainer
from ceskevety_tui.training.pointer.mixed_precision import MixedPrecision
from ceskevety_tui.training.pointer.muon import Muon
from ceskevety_tui.training.pointer.sampling import SentenceSampler
from ceskevety_tui.training.pointer.schedule import compute_rate_scale
from ceskevety_tui.training.syntax.edit_distribution import EditDistribution
from ceskevety_tui.training.syntax.error_model import fit_error_model
from ceskevety_tui.training.syntax.examples import Batch, ExampleGenerator
from ceskevety_tui.training.syntax.network import SyntaxNetwork
from ceskevety_tui.training.syntax.rule_errors import RuleErrors, RuleErrorSampler
from ceskevety_tui.training.syntax.treebank import Treebank
from ceskevety_tui.training.syntax.word_classes import WordClasses

MATRIX_LEARNING_RATE, VECTOR_LEARNING_RATE, BIAS_LEARNING_RATE, TABLE_LEARNING_RATE = 2.5e-3, 2e-3, 1.5e-2, 4e-3
WEIGHT_DECAY, DROPOUT, LABEL_SMOOTHING = 0.1, 0.05, 0.05
WARM_UP_STEPS = 30
GPU_STEP_TOKENS, CPU_STEP_TOKENS = 64_000, 5_000
PARSE_LOSS_WEIGHT, TEXT_BATCHES_PER_STEP = 0.3, 3
TREEBANK_TOKEN_RATIO, RULE_ERROR_TOKEN_RATIO = 0.15, 0.15
"""The fractions of a step's tokens that are treebank sentences with random errors, and with errors against rules."""
DELETION_RATE, MIN_LENGTH_FOR_DELETION = 0.04, 5
"""The fraction of text batches whose sentences each lose a token, so that omissions are not flagged as order errors."""
EVALUATION_BATCH_TOKENS = 20_000
IGNORED_LABEL = -1


@dataclass(frozen=True)
class SyntaxTrainingData:
    text: Corpus
    roles: np.ndarray
    """The `SentenceRole` of each sentence of `text`."""
    treebank: Treebank
    treebank_mask: np.ndarray
    """Whether each sentence of `treebank` is trained on."""
    rule_errors: RuleErrors
    error_pairs: Sequence[tuple[Sequence[str], Sequence[str]]] = ()
    """The (written, correct) pairs of --errors."""
    fingerprint: int = 0
    """A checksum of the sentences and the network's shape. A checkpoint with another one is ignored."""


def _compute_losses(network: SyntaxNetwork, vectors: Tensor, batch: Batch, labels: Tensor | None) -> Tensor:
    """Return the summed edit loss and parse loss. `labels` stacks the uncorrupted tags, relations and heads."""
    states, gap_scores = network(vectors)
    distribution = EditDistribution(gap_scores, batch.is_punctuation)
    scores = distribution.get_scores(batch.corrections) * (batch.corrections[:, :, 2] > 0)
    are_distinct = (batch.corrections[:, 0] != batch.corrections[:, 1]).any(1)
    correct_scores = torch.where(are_distinct, scores.logsumexp(1), scores[:, 0])
    edit_loss = (distribution.total_weight.log1p() - correct_scores).sum()
    parse_loss = torch.zeros_like(edit_loss)
    if labels is not None:
        tags, relations, heads = labels.gather(2, batch.permutations.expand_as(labels))
        heads = functional.pad(batch.permutations.argsort(1) + 1, (1, 0)).gather(1, heads)
        for logits, targets in (
            (network.score_tags(states), tags),
            (network.score_arcs(states), heads),
            (network.score_relations(states, heads), relations),
        ):
            parse_loss = parse_loss + functional.cross_entropy(
                logits.flatten(0, 1).float(),
                targets.flatten(),
                ignore_index=IGNORED_LABEL,
                reduction="sum",
                label_smoothing=LABEL_SMOOTHING,
            )
    return torch.stack([edit_loss, parse_loss])


class SyntaxTrainer(Trainer):
    """Trains `network` and, with `train_table`, its embedding `table` in place."""

    def __init__(self, network: SyntaxNetwork, table: Tensor, data: SyntaxTrainingData, train_table: bool) -> None:
        self._model, self._fingerprint = MixedPrecision(network), data.fingerprint
        self.device, self.counters = self._model.device, RunCounters()
        self.network, self.table = network, table.to(self.device).requires_grad_(train_table)
        self._random = np.random.default_rng(torch.initial_seed())
        word_classes = WordClasses(data.treebank)
        errors = list(word_classes.extract_errors(data.error_pairs))
        error_model = fit_error_model(errors, word_classes.class_count).to(self.device)
        vocabulary = {key: index for index, key in enumerate(network.labels.vocabulary)}
        get_feature_rows = partial(compute_feature_rows, vocabulary=vocabulary, bucket_count=network.dimensions.buckets)
        self._text, self._treebank = (
            ExampleGenerator(corpus, get_feature_rows, word_classes, error_model, self.device)
            for corpus in (data.text, data.treebank.corpus)
        )
        # The network must work on every domain, so in-domain text gets no fine-tuning phase and counts as `GENERAL`.
        text_roles = np.maximum(data.roles, SentenceRole.GENERAL)
        treebank_roles = np.where(data.treebank_mask, SentenceRole.GENERAL, SentenceRole.HELD_OUT)
        self._text_sampler, self._treebank_sampler = (
            SentenceSampler(lengths, lengths, roles, self._random)
            for lengths, roles in ((data.text.lengths, text_roles), (data.treebank.corpus.lengths, treebank_roles))
        )
        self._rule_error_sampler = None
        if len(data.rule_errors.sentences):
            self._rule_error_sampler = RuleErrorSampler(data.rule_errors, data.treebank.corpus.lengths, self._random)
        self._labels = self._index_labels(data.treebank)
        self._optimizers = self._create_optimizers()

    def _index_labels(self, treebank: Treebank) -> Tensor:
        """Return each token's tag, relation and head as indices, with shape (3, tokens)."""
        labels, columns = self.network.labels, []
        for names, column in zip((labels.tags, labels.relations), zip(*treebank.label_pairs, strict=True), strict=True):
            indices = {name: index for index, name in enumerate(names)}
            columns.append(np.array([indices.get(name, IGNORED_LABEL) for name in column])[treebank.corpus.tags])
        return torch.from_numpy(np.stack([*columns, treebank.corpus.heads + 1])).to(self.device)

    def _create_optimizers(self) -> list[torch.optim.Optimizer]:
        matrices, biases, vectors = list[Tensor](), list[Tensor](), list[Tensor]()
        for name, parameter in self.network.named_parameters():
            is_matrix = name.endswith(".weight") and parameter.ndim == 2 and "_output" not in name
            (matrices if is_matrix else biases if name.endswith("distance_bias") else vectors).append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": vectors, "base_rate": VECTOR_LEARNING_RATE, "weight_decay": 0.0},
            {"params": biases, "base_rate": BIAS_LEARNING_RATE, "weight_decay": 0.0},
            {"params": [self.table], "base_rate": TABLE_LEARNING_RATE, "weight_decay": WEIGHT_DECAY / 4},
        ]
        muon = Muon(matrices, WEIGHT_DECAY, self._model.dtype)
        muon.param_groups[0]["base_rate"] = MATRIX_LEARNING_RATE
        return [muon, torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)]

    def _sample_batches(self, token_count: int, progress: float) -> Iterator[tuple[Batch, Tensor | None]]:
        """Yield batches of about `token_count` tokens in total, each with its labels if it comes from the treebank."""
        for ratio, sampler in ((TREEBANK_TOKEN_RATIO, None), (RULE_ERROR_TOKEN_RATIO, self._rule_error_sampler)):
            edits = None
            if sampler:
                sentences, edit_array = sampler.sample_errors(int(token_count * ratio))
                edits = torch.from_numpy(edit_array).long().to(self.device)
            else:
                sentences = self._treebank_sampler.sample_sentences(int(token_count * ratio), progress)
            indices = self._treebank.get_token_indices(sentences)
            yield self._treebank.create_batch(indices, edits=edits), self._labels[:, indices]
        batch_size = int(token_count * (1 - TREEBANK_TOKEN_RATIO - RULE_ERROR_TOKEN_RATIO) / TEXT_BATCHES_PER_STEP)
        for _ in range(TEXT_BATCHES_PER_STEP):
            indices = self._text.get_token_indices(self._text_sampler.sample_sentences(batch_size, progress))
            delete_token = indices.shape[1] >= MIN_LENGTH_FOR_DELETION and self._random.random() < DELETION_RATE
            yield self._text.create_batch(indices, delete_token), None

    def run_step(self, progress: float) -> int:
        token_count = GPU_STEP_TOKENS if self.device.type == "cuda" else CPU_STEP_TOKENS
        batches = list(self._sample_batches(token_count, progress))
        rows = torch.cat([batch.rows.flatten(0, 1) for batch, _ in batches])
        vectors = functional.dropout(functional.embedding_bag(rows, self.table, mode="sum"), DROPOUT)
        parts = vectors.split([batch.permutations.numel() for batch, _ in batches])
        losses = torch.zeros(2, device=self.device)
        for part, (batch, labels) in zip(parts, batches, strict=True):
            inputs = part.unflatten(0, batch.permutations.shape).to(self._model.dtype)
            losses = losses + _compute_losses(self._model.working, inputs, batch, labels)
        torch.autograd.backward((losses[0] + PARSE_LOSS_WEIGHT * losses[1]) / token_count)
        self._model.move_gradients_to_master()
        nn.utils.clip_grad_norm_([*self.network.parameters(), self.table], 1.0)
        rate_scale = compute_rate_scale(self.counters.step_count, WARM_UP_STEPS, progress)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["base_rate"] * rate_scale
            optimizer.step()
            optimizer.zero_grad()
        self._model.update_working_copy()
        return len(rows)

    @torch.no_grad()
    def compute_held_out_loss(self) -> float | None:
        """Return the edit loss per held-out sentence, or None without any. The same errors are drawn at each call."""
        losses, sentence_count = [], 0
        with torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(0)
            for sentences in self._text_sampler.iterate_sentences(SentenceRole.HELD_OUT, EVALUATION_BATCH_TOKENS):
                batch = self._text.create_batch(self._text.get_token_indices(sentences), add_noise=False)
                losses.append(_compute_losses(self.network, self.table[batch.rows].sum(2), batch, None)[0])
                sentence_count += len(sentences)
        return float(torch.stack(losses).sum()) / sentence_count if losses else None

    def get_state(self) -> dict[str, Any]:
        return {
            "table": self.table.detach(),
            "network": self.network.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
            "counters": astuple(self.counters),
            "fingerprint": self._fingerprint,
        }

    @torch.no_grad()
    def load_state(self, state: dict[str, Any]) -> None:
        """Resume from a `state` of `get_state`, unless it belongs to other data."""
        if state["fingerprint"] != self._fingerprint:
            return
        self.network.load_state_dict(state["network"])
        self._model.update_working_copy()
        self.table.copy_(state["table"])
        for optimizer, optimizer_state in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(optimizer_state)
        self.counters = RunCounters(*state["counters"])
        self._random.bit_generator.state = np.random.default_rng(self.counters.step_count).bit_generator.state
