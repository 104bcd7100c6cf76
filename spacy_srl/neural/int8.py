"""Layers with int8 weights, which exist to be exported, and the ranges of their inputs.

ONNX Runtime's own dynamic quantization takes one input scale for a whole batch, which makes a
sentence's result depend on its neighbours. Here a layer's scale is fixed beforehand or, where
that would be too coarse, found for each row, which is slower.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .batches import Batch
from .network import InputRange, Network
from .objective import Pass

# Without VNNI, x86 adds two products in 16 bits, and weights of more than 7 bits overflow that.
WEIGHT_LEVELS = 63
TABLE_LEVELS = 127
INPUT_LEVELS = 255
SMALLEST_TABLE = 500_000
# Noise is the error that rounding adds to a layer's outputs, as a share of their spread. With more
# than LOW_NOISE, damping the few large inputs is worth a multiplication if it leaves no more than
# DAMPED_SHARE of it. With more than MOST_NOISE, the layer gets no fixed range.
LOW_NOISE = 0.05
DAMPED_SHARE = 0.75
MOST_NOISE = 0.1
# The share of a layer's inputs that damping leaves alone.
UNDAMPED = 0.9
_ROWS_A_BATCH = 64
_TINY = 1e-12


class _IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, *inputs: Any) -> Tensor:
        values, step, zero, integers, scales, bias = inputs
        return _snapped(values, step, zero.float()) @ (integers * scales) + bias

    @staticmethod
    def symbolic(graph: Any, *inputs: Any) -> Any:
        values, step, zero, integers, scales, bias = inputs
        levels = graph.op("QuantizeLinear", values, step, zero)
        weight_zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        operands = levels, integers, step, scales, zero, weight_zero, bias
        node = graph.op("com.microsoft::MatMulIntegerToFloat", *operands)
        return node.setType(values.type().with_sizes([None] * values.type().dim()))


class Int8Linear(nn.Module):
    """A linear layer, whose inputs are rounded within `limits` or else each row within its own."""

    def __init__(self, layer: nn.Linear, limits: InputRange | None) -> None:
        super().__init__()
        self.damping = (
            _constant(layer.weight.new_tensor(limits.damping))
            if limits and limits.damping
            else None
        )
        weights = layer.weight if self.damping is None else layer.weight / self.damping
        self.integers, scales = _rounded(weights.T, WEIGHT_LEVELS, axis=0)
        self.scales = _constant(scales[0])
        self.bias = layer.bias
        self.no_bias = layer.weight.new_zeros(layer.out_features)
        self.has_limits = limits is not None
        self.step, self.zero = _grid(limits or InputRange(-1.0, 1.0))

    def forward(self, values: Tensor) -> Tensor:
        bias = self.no_bias if self.bias is None else self.bias
        if self.damping is not None:
            values = values * self.damping
        if self.has_limits:
            return self._product(values, bias)
        peak = values.abs().amax(-1, keepdim=True).clamp(min=_TINY)
        return self._product(values / peak, self.no_bias) * peak + bias

    def _product(self, values: Tensor, bias: Tensor) -> Tensor:
        return _IntegerProduct.apply(values, self.step, self.zero, self.integers, self.scales, bias)


class Int8Embedding(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.integers, scales = _rounded(table.weight, TABLE_LEVELS, axis=1)
        self.scales = _constant(scales)

    def forward(self, rows: Tensor) -> Tensor:
        return F.embedding(rows, self.integers).float() * F.embedding(rows, self.scales)


def use_int8(network: Network) -> None:
    """Replace the linear layers and large tables. The network can't be trained afterwards."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, Int8Linear(layer, network.input_ranges.get(name)))
        elif isinstance(layer, nn.Embedding) and layer.weight.numel() >= SMALLEST_TABLE:
            network.set_submodule(name, Int8Embedding(layer))


def float_weight(
    layer: nn.Module, integers: Tensor, scales: Tensor, damping: Tensor | None
) -> Tensor:
    """The weight of the ordinary `layer` whose int8 twin has these tensors."""
    weight = (integers * scales).T if isinstance(layer, nn.Linear) else integers * scales
    return weight if damping is None else weight * damping


@torch.no_grad()
def measure_input_ranges(network: Network, batches: Iterable[Batch]) -> None:
    """Set `network.input_ranges` from what its linear layers get on these batches."""
    layers = {n: layer for n, layer in network.named_modules() if isinstance(layer, nn.Linear)}
    samples: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].flatten(0, -2)
        extremes = torch.stack([rows.amin(1).argmin(), rows.amax(1).argmax()])
        samples[layer] += [rows[extremes], rows[:: len(rows) // _ROWS_A_BATCH + 1].clone()]

    hooks = [layer.register_forward_pre_hook(record) for layer in layers.values()]
    for batch in batches:
        run = Pass(network.eval(), batch)
        if len(batch.get("positions", ())):
            run.arguments(batch)
    for hook in hooks:
        hook.remove()
    network.input_ranges = {}
    for name, layer in layers.items():
        if samples[layer] and (limits := _best_range(layer, torch.cat(samples[layer]))):
            network.input_ranges[name] = limits


def _best_range(layer: nn.Linear, rows: Tensor) -> InputRange | None:
    noise, limits = _tried(layer, rows, None)
    if noise > LOW_NOISE:
        peaks = rows.abs().amax(0).clamp(min=_TINY)
        excess = (peaks / peaks.quantile(UNDAMPED)).clamp(min=1)
        # Powers of two move from the inputs to the weights and back without loss.
        damped_noise, damped = _tried(layer, rows, 0.5 ** excess.log2().round())
        if damped_noise < DAMPED_SHARE * noise:
            noise, limits = damped_noise, damped
    return limits if noise < MOST_NOISE else None


def _tried(layer: nn.Linear, rows: Tensor, damping: Tensor | None) -> tuple[float, InputRange]:
    """The noise of the range that just holds `rows`, and that range."""
    damped = rows if damping is None else rows * damping
    low, high = min(damped.min().item(), 0), max(damped.max().item(), _TINY)
    limits = InputRange(low, high, None if damping is None else damping.tolist())
    exact = layer(rows)
    error = Int8Linear(layer, limits)(rows) - exact
    # Medians, since the start and stop marks' huge outputs would hide the words' errors.
    spread = (exact - exact.median(0).values).norm(dim=1).median()
    return (error.norm(dim=1).median() / spread).item(), limits


def _grid(limits: InputRange) -> tuple[Tensor, Tensor]:
    """The distance between an input's levels, and the level that stands for zero."""
    step = (limits.high - limits.low) / INPUT_LEVELS
    return torch.tensor(step), torch.tensor(round(-limits.low / step), dtype=torch.uint8)


def _snapped(values: Tensor, step: Tensor, zero: Tensor) -> Tensor:
    return (((values / step).round() + zero).clamp(0, INPUT_LEVELS) - zero) * step


def _rounded(weights: Tensor, levels: int, axis: int) -> tuple[nn.Parameter, Tensor]:
    scales = weights.abs().amax(axis, keepdim=True).clamp(min=_TINY) / levels
    return _constant((weights / scales).round().to(torch.int8)), scales


def _constant(tensor: Tensor) -> nn.Parameter:
    """Only a parameter keeps its name in the exported graph."""
    return nn.Parameter(tensor.detach().contiguous(), requires_grad=False)
