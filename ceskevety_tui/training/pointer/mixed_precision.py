"""Mixed-precision training with a low-precision copy of the model, which avoids autocast's per-operation casts."""

from copy import deepcopy

import torch
from torch import nn

from ceskevety_tui.models.device import select_device


class MixedPrecision[Model: nn.Module]:
    """`working` computes the gradients; optimizers update the float32 parameters of `master`."""

    def __init__(self, model: Model) -> None:
        self.device, self.dtype = select_device()
        self.working = deepcopy(model).to(self.device, self.dtype)
        self.master = model.to(self.device)
        pairs = zip(self.master.parameters(), self.working.parameters(), strict=True)
        self._trainable = [(master, working) for master, working in pairs if master.requires_grad]

    def move_gradients_to_master(self) -> None:
        for master, working in self._trainable:
            master.grad, working.grad = None if working.grad is None else working.grad.float(), None

    @torch.no_grad()
    def update_working_copy(self) -> None:
        for master, working in self._trainable:
            working.copy_(master)
