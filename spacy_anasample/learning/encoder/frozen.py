"""A frozen linear layer with a low-rank adapter (Hu et al. 2022), fast enough to train on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn

from ...support.arrays import Array


def has_fast_int8(device: torch.device) -> bool:
    """Whether 8-bit products beat floats. With VNNI they take a third of the time."""
    return device.type == "cpu" and bool(torch.cpu._is_vnni_supported())


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as 8-bit numbers, and the scale that brings it back."""
    scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-20) / 127
    return (rows * scale.reciprocal()).round_().to(torch.int8), scale


class _Int8Product(torch.autograd.Function):
    """`rows @ weight.T + bias` in 8 bits, both forwards and backwards."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, weight_scale: Tensor, bias: Tensor) -> Tensor:
        context.weight, context.weight_scale = weight, weight_scale
        rounded, scale = _rounded(rows)
        product = torch._int_mm(rounded, weight.T).float().mul_(scale)
        return torch.addcmul(bias, product, weight_scale, out=product)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        rounded, scale = _rounded(gradient * context.weight_scale)
        return torch._int_mm(rounded, context.weight).float().mul_(scale), None, None, None


class FrozenLinear(nn.Module):
    """Computes `x @ (weight + up @ down).T + bias`, and learns only `up` and `down`."""

    def __init__(self, weight: Array, bias: Array, rank: int, device: torch.device) -> None:
        super().__init__()
        self.weight, self.bias = torch.tensor(weight, device=device), torch.tensor(bias, device=device)
        self.scale: Tensor | None = None
        if has_fast_int8(device):
            self.weight, scale = _rounded(self.weight)
            self.scale = scale[:, 0]
        self.rank, (outputs, inputs) = rank, weight.shape
        if rank:
            self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, rows: Tensor) -> Tensor:
        """Apply the layer, from (subwords, inputs) to (subwords, outputs)."""
        if self.scale is None:
            result = nn.functional.linear(rows, self.weight, self.bias)
        else:
            result = _Int8Product.apply(rows, self.weight, self.scale, self.bias)  # type: ignore[no-untyped-call]
        return torch.addmm(result, rows @ self.down.T, self.up.T) if self.rank else result
