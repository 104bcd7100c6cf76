"""Removing the encoder's least useful heads and feed-forward units.

The method is Optimal Brain Surgeon's, one block at a time: the units that stay stand in for those
that go, by least squares. What they can't make up for is weighed by the loss's gradients.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .batches import Batch
from .blocks import Block, blocks_of
from .loop import half_precision
from .network import Network
from .objective import loss

# Feed-forward units go this many at a time, which suits the int8 kernels.
UNITS_A_CUT = 32
# A head's unit has twice the weights of a feed-forward unit, and attention itself takes time too.
HEAD_UNIT_PRICE = 3.5
# Keeps the least squares solvable where units are alike, as a share of their mean square.
_RIDGE = 1e-5


def prune(network: Network, batches: Iterable[Batch], share: float) -> None:
    """Cut until the encoder's blocks cost `share` less. The network then needs training."""
    blocks = blocks_of(network.parser.pretrained_model)
    surgeries = list(map(_Surgery, blocks, *_second_moments(network, blocks, batches)))
    budget = (1 - share) * sum(surgery.price for surgery in surgeries)
    while sum(surgery.price for surgery in surgeries) > budget:
        if not (able := [surgery for surgery in surgeries if surgery.can_cut]):
            break
        min(able, key=lambda surgery: surgery.harm_for_price).cut()
    for surgery in surgeries:
        surgery.finish()
    network.input_ranges = {}


class _Surgery:
    """A block's reader while it loses units. Its bias is the weight of a last, constant unit."""

    def __init__(self, block: Block, units: Tensor, gradients: Tensor) -> None:
        self.block, self.gradients = block, gradients
        self.weights = (
            torch.column_stack([block.reader.weight, block.reader.bias]).detach().double()
        )
        self.inverse = (units + _RIDGE * units.diag().mean() * torch.eye(len(units))).inverse()
        self.kept = torch.arange(block.width)
        self.is_attention = block.attention is not None
        self.cut_size = block.attention.attention_head_size if self.is_attention else UNITS_A_CUT
        self.unit_price = HEAD_UNIT_PRICE if self.is_attention else 1.0
        self._plan()

    @property
    def price(self) -> float:
        return len(self.kept) * self.unit_price

    @property
    def can_cut(self) -> bool:
        return len(self.kept) > self.cut_size

    def cut(self) -> None:
        """Remove the planned units, and plan the next cut."""
        units = self.planned
        transfer = torch.linalg.solve(self.inverse[units][:, units], self.inverse[units])
        self.weights -= self.weights[:, units] @ transfer
        self.inverse -= self.inverse[:, units] @ transfer
        self.kept = self.kept[~torch.isin(self.kept, units)]
        self._plan()

    def finish(self) -> None:
        """Put the result in the block."""
        self.block.reader.weight.data.copy_(self.weights[:, :-1])
        self.block.reader.bias.data.copy_(self.weights[:, -1])
        self.block.keep(self.kept)

    def _plan(self) -> None:
        if self.is_attention:
            self.planned = min(self.kept.split(self.cut_size), key=self._harm)
        else:
            weights = self.weights[:, self.kept]
            alone = (weights * (self.gradients @ weights)).sum(0) / self.inverse.diag()[self.kept]
            self.planned = self.kept[alone.argsort()[: self.cut_size]]
        self.harm_for_price = self._harm(self.planned) / (self.cut_size * self.unit_price)

    def _harm(self, units: Tensor) -> float:
        """About how much the loss rises without these units."""
        weights = self.weights[:, units]
        felt = weights.T @ self.gradients @ weights
        return torch.linalg.solve(self.inverse[units][:, units], felt).trace().item()


def _second_moments(
    network: Network, blocks: Sequence[Block], batches: Iterable[Batch]
) -> tuple[list[Tensor], list[Tensor]]:
    """For each block, those of its units, and of the loss's gradient at its output."""
    seen: list[tuple[Tensor, Tensor]] = []

    def record(reader: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        seen.append((inputs[0].detach(), output))

    hooks = [block.reader.register_forward_hook(record) for block in blocks]
    of_units = [torch.zeros(()).double() for _ in blocks]
    of_gradients = list(of_units)
    for batch in batches:
        seen.clear()
        with half_precision(torch.device("cpu")):
            value = loss(network.eval(), batch)
        units, outputs = zip(*seen, strict=True)
        is_real = torch.arange(batch["ids"].shape[1]) <= batch["last"].amax(1, keepdim=True)
        for number, gradient in enumerate(torch.autograd.grad(value, outputs)):
            with_constant = F.pad(units[number][is_real], (0, 1), value=1.0)
            of_units[number] = of_units[number] + _gram(with_constant)
            of_gradients[number] = of_gradients[number] + _gram(gradient[is_real])
    for hook in hooks:
        hook.remove()
    return of_units, of_gradients


def _gram(rows: Tensor) -> Tensor:
    return (rows.float().T @ rows.float()).double()
