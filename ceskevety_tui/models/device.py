"""Device and dtype selection for PyTorch."""

import torch


def select_device() -> tuple[torch.device, torch.dtype]:
    """Return a GPU if one is available, otherwise the CPU, with bfloat16 if it is supported natively, or float32."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    if torch.backends.mps.is_available():
        return torch.device("mps"), torch.float32
    has_bfloat16 = any(torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_bf16"))
    return torch.device("cpu"), torch.bfloat16 if has_bfloat16 else torch.float32
