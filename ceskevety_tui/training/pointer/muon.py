"""The Muon optimizer (Jordan et al., 2024), with updates scaled to AdamW's root mean square."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ_STEPS, NEWTON_SCHULZ_COEFFICIENTS = 5, (3.4445, -4.775, 2.0315)
ADAMW_RMS = 0.2


class Muon(torch.optim.Optimizer):
    """Computes what `torch.optim.Muon` does, but in `dtype` and in one batch for all matrices of a shape.

    PyTorch's always uses bfloat16, which takes many seconds per step on a CPU without native support for it.
    """

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 1e-3, "weight_decay": weight_decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        [group] = self.param_groups
        updates: defaultdict[torch.Size, dict[Tensor, Tensor]] = defaultdict(dict)
        for matrix in group["params"]:
            if matrix.grad is not None:
                if matrix not in self.state:
                    self.state[matrix]["momentum_buffer"] = torch.zeros_like(matrix)
                momentum = self.state[matrix]["momentum_buffer"].lerp_(matrix.grad, 1 - MOMENTUM)
                updates[matrix.shape][matrix] = matrix.grad.lerp(momentum, MOMENTUM)
        for shape, by_matrix in updates.items():
            orthogonal = _orthogonalize(torch.stack(list(by_matrix.values())).to(self._dtype))
            for matrix, update in zip(by_matrix, orthogonal, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-group["lr"] * ADAMW_RMS * max(shape) ** 0.5)


def _orthogonalize(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalize(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ_COEFFICIENTS
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), matrices, beta=linear
        )
    return matrices
