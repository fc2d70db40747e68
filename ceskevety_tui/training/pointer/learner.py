"""Computes the pointer network's losses and optimizer steps, on the fastest available device."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ceskevety_tui.training.pointer.batches import Batch
from ceskevety_tui.training.pointer.layers import PointerWeights
from ceskevety_tui.training.pointer.losses import compute_pointer_loss
from ceskevety_tui.training.pointer.mixed_precision import MixedPrecision
from ceskevety_tui.training.pointer.muon import Muon

MATRIX_LEARNING_RATE, VECTOR_LEARNING_RATE, TABLE_LEARNING_RATE = 2.5e-3, 2e-3, 1.2e-2
WEIGHT_DECAY = 0.1
DROPOUT = 0.1
AUXILIARY_LOSS_WEIGHT = 0.4


class Learner:
    def __init__(self, weights: PointerWeights) -> None:
        self._model, self._weights = MixedPrecision(weights.network), weights
        self.device = self._model.device
        # Apple GPUs lack the sparse operations that update the table.
        weights.table = weights.table.detach().to("cpu" if self.device.type == "mps" else self.device).requires_grad_()
        matrices: list[Tensor] = []
        other_parameters: list[Tensor] = []
        for name, parameter in weights.network.named_parameters():
            is_matrix = parameter.ndim == 2 and not name.startswith("tagger") and "count" not in name
            (matrices if is_matrix else other_parameters).append(parameter)
        self.optimizers: list[torch.optim.Optimizer] = [
            Muon(matrices, WEIGHT_DECAY, self._model.dtype),
            torch.optim.AdamW(other_parameters, betas=(0.9, 0.98), weight_decay=0),
            torch.optim.SparseAdam([weights.table], betas=(0.8, 0.99)),
        ]

    def update_weights(self, batches: Sequence[Batch], rate_scale: float, detach_auxiliary: bool = False) -> None:
        """Run one optimizer step. With `detach_auxiliary`, the auxiliary loss does not propagate into the encoder."""
        rows, row_values, vectors = self._embed_batches(batches)
        inputs = [batch_vectors.detach().requires_grad_() for batch_vectors in vectors]
        token_count = sum(batch.tags.size for batch in batches)
        for batch, batch_inputs in zip(batches, inputs, strict=True):
            encoded = self._model.working.encoder(functional.dropout(batch_inputs, DROPOUT).to(self._model.dtype))
            auxiliary_loss = self._compute_auxiliary_loss(encoded.detach() if detach_auxiliary else encoded, batch)
            order_loss = self._compute_order_loss(encoded, batch)
            torch.autograd.backward((order_loss + AUXILIARY_LOSS_WEIGHT * auxiliary_loss) / token_count)
        [gradient] = torch.autograd.grad(vectors, row_values, [batch_inputs.grad for batch_inputs in inputs])
        table = self._weights.table
        table.grad = torch.sparse_coo_tensor(
            rows[None], gradient.to(table.device), table.shape, is_coalesced=True, check_invariants=False
        )
        self._model.move_gradients_to_master()
        for optimizer, rate in zip(
            self.optimizers, (MATRIX_LEARNING_RATE, VECTOR_LEARNING_RATE, TABLE_LEARNING_RATE), strict=True
        ):
            optimizer.param_groups[0]["lr"] = rate * rate_scale
            optimizer.step()
        self._model.update_working_copy()

    @torch.no_grad()
    def evaluate_loss(self, batches: Sequence[Batch]) -> float:
        """Return the loss on the corpus order in nats per token, averaged over both directions."""
        total = 0.0
        for batch, vectors in zip(batches, self._embed_batches(batches)[2], strict=True):
            encoded = self._model.working.encoder(vectors.to(self._model.dtype))
            total += float(self._compute_order_loss(encoded, batch))
        return total / sum(batch.tags.size for batch in batches)

    def _embed_batches(self, batches: Sequence[Batch]) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Return the indices and the values of the table rows that `batches` use, and each batch's word vectors."""
        table = self._weights.table.detach()
        features = np.concatenate([batch.rows.ravel() for batch in batches])
        counts = np.concatenate([np.full(batch.tags.size, batch.rows.shape[2]) for batch in batches])
        rows, inverse = torch.unique(torch.from_numpy(features).to(table.device), return_inverse=True)
        row_values = table[rows].to(self.device).requires_grad_()
        offsets = torch.from_numpy(counts.cumsum() - counts).to(self.device)
        summed = functional.embedding_bag(inverse.to(self.device), row_values, offsets, mode="sum")
        parts = zip(batches, summed.split([batch.tags.size for batch in batches]), strict=True)
        return rows, row_values, [part.unflatten(0, batch.tags.shape) for batch, part in parts]

    def _compute_order_loss(self, encoded: Tensor, batch: Batch) -> Tensor:
        """Return the summed pointer loss, averaged over both directions. The last step has no loss."""
        duplicate_mask = torch.from_numpy(batch.duplicate_mask).to(self.device)
        forward, backward = self._model.working.decoders
        reversed_encoded = torch.cat([encoded[:, :1], encoded[:, 1:].flip(1)], 1)
        forward_loss = compute_pointer_loss(forward(encoded)[:, :, 1:], duplicate_mask[:, :-1])
        backward_loss = compute_pointer_loss(backward(reversed_encoded)[:, :, 1:], duplicate_mask.flip(1, 2)[:, :-1])
        return (forward_loss + backward_loss) / 2

    def _compute_auxiliary_loss(self, encoded: Tensor, batch: Batch) -> Tensor | float:
        """Return the summed tagging and parsing loss of the batch's annotated sentences."""
        annotated = batch.tags.any(1)
        if not annotated.any():
            return 0.0
        tags, heads = (
            torch.from_numpy(labels[annotated]).long().flatten().to(self.device) for labels in (batch.tags, batch.heads)
        )
        encoded = encoded[torch.from_numpy(annotated).to(self.device), 1:]
        dependents, governors = self._model.working.parser(encoded).chunk(2, -1)
        arc_logits = (dependents @ governors.transpose(1, 2) / 8).flatten(0, 1).float()
        tag_logits = self._model.working.tagger(encoded).flatten(0, 1).float()
        tag_loss = functional.cross_entropy(tag_logits, tags, ignore_index=0, reduction="sum")
        return tag_loss + functional.cross_entropy(arc_logits, heads, ignore_index=-1, reduction="sum")
