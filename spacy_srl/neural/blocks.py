"""An encoder's attention and feed-forward blocks, whose widths may differ from layer to layer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Block(NamedTuple):
    """Units that some linear layers write and one reads. A head is a run of such units."""

    writers: tuple[nn.Linear, ...]
    reader: nn.Linear
    # The width that the encoder's config gives.
    full_width: int
    attention: Any = None

    @property
    def width(self) -> int:
        return self.reader.in_features

    def keep(self, units: Tensor) -> None:
        """Drop all other units."""
        for writer in self.writers:
            _set(writer, writer.weight[units], writer.bias[units])
        _set(self.reader, self.reader.weight[:, units], self.reader.bias)
        self._count_heads()

    def fill_up(self) -> None:
        """Add units that do nothing, up to the full width."""
        missing = 0, self.full_width - self.width
        for writer in self.writers:
            _set(writer, F.pad(writer.weight.T, missing).T, F.pad(writer.bias, missing))
        _set(self.reader, F.pad(self.reader.weight, missing), self.reader.bias)
        self._count_heads()

    def _count_heads(self) -> None:
        if self.attention is not None:
            self.attention.all_head_size = self.width
            self.attention.num_attention_heads = self.width // self.attention.attention_head_size


def blocks_of(encoder: Any) -> list[Block]:
    """Both blocks of each layer of a BERT or RoBERTa model."""
    config, blocks = encoder.config, []
    for layer in encoder.encoder.layer:
        own = layer.attention.self
        projections = own.query, own.key, own.value
        blocks += [
            Block(projections, layer.attention.output.dense, config.hidden_size, own),
            Block((layer.intermediate.dense,), layer.output.dense, config.intermediate_size),
        ]
    return blocks


def narrow(encoder: Any, widths: Sequence[int]) -> None:
    """Keep the first units of each block. With no widths, keep them all."""
    for block, width in zip(blocks_of(encoder), widths, strict=False):
        block.keep(torch.arange(width))


def _set(layer: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    layer.weight, layer.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)
    layer.out_features, layer.in_features = weight.shape
