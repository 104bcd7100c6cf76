"""Exporting a trained network as the three ONNX graphs that `syntax.parser` runs."""

from __future__ import annotations

import io
import json
import warnings
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..syntax.parser import GRAPHS
from ..syntax.spans import span_count
from ..util.files import replacing
from .int8 import use_int8
from .network import Network, pick
from .objective import log_partition


class _FusedAttention(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        parts = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value))
        return F.scaled_dot_product_attention(*parts).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        node = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return node.setType(query.type())


class _Graph(nn.Module):
    """A part of the network. `inputs` and `outputs` name each tensor's varying axes."""

    inputs: dict[str, str]
    outputs: dict[str, str]

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network


class _Encoder(_Graph):
    """`Network.encode` for sentences with equally many sub-words, which need no mask."""

    inputs = {"ids": "B T", "last": "B M"}
    outputs = {"vectors": "B M"}

    def forward(self, ids: Tensor, last: Tensor) -> Tensor:
        model = self.network.parser.pretrained_model
        tables = model.embeddings
        # RoBERTa counts positions from after its padding id.
        first = getattr(tables, "padding_idx", -1) + 1
        positions = tables.position_embeddings(torch.arange(ids.shape[1]) + first)
        words = self.network.embed(ids)
        hidden = tables.LayerNorm(words + (positions + tables.token_type_embeddings.weight[0]))
        for layer in model.encoder.layer:
            own = layer.attention.self
            mixed = _FusedAttention.apply(
                own.query(hidden), own.key(hidden), own.value(hidden), own.num_attention_heads
            )
            hidden = layer.attention.output(mixed, hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return pick(hidden, torch.arange(ids.shape[0])[:, None], last)


class _Words(_Graph):
    inputs = {"vectors": "B M", "starts": "S", "ends": "S"}
    outputs = {
        "tags": "B N",
        "predicates": "B N",
        "phrases": "B S",
        "phrase_scores": "B S",
        "priors": "B S",
        "fenceposts": "B F",
    }

    def forward(self, vectors: Tensor, starts: Tensor, ends: Tensor) -> tuple[Tensor, ...]:
        tags, predicates, phrases, priors, fenceposts = self.network.read(vectors, starts, ends)
        scores = phrases.amax(-1)
        # Finding which label is best is slow, and only a span that scores above 0 can win.
        winners = (scores.flatten() > 0).nonzero().squeeze(1)
        labels = phrases.flatten(0, 1).index_select(0, winners).argmax(1) + 1
        best = torch.zeros_like(scores, dtype=torch.long).flatten().scatter(0, winners, labels)
        return tags.argmax(-1), predicates, best.view_as(scores), scores, priors, fenceposts


class _Roles(_Graph):
    inputs = {
        "vectors": "B M",
        "fenceposts": "B F",
        "priors": "B S",
        "starts": "S",
        "ends": "S",
        "sentences": "P",
        "positions": "P",
        "rolesets": "P C",
    }
    outputs = {"senses": "P C", "spans": "P", "labels": "P", "span_vectors": "P"}

    def forward(self, *inputs: Any) -> tuple[Tensor, ...]:
        found = self.network.find_arguments(*inputs)
        labels = found.labels - log_partition(found.labels)[..., None]
        return found.senses, found.spans, labels, found.vectors


def export_parser(network: Network, folder: Path, *, int8: bool = True) -> None:
    """Write a folder that `srl_svm` runs without torch, and that `from_onnx` can load again."""
    files = exported_files(network, int8=int8) | {"lexicon.json": network.lexicon.to_bytes()}
    with replacing(folder) as draft:
        draft.mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)


@torch.no_grad()
def exported_files(network: Network, *, int8: bool = True) -> dict[str, bytes]:
    """The contents of `syntax.parser.FILES`."""
    files = {
        "tokenizer.json": network.subwords.tokenizer.to_str().encode(),
        "inventory.json": json.dumps(network.description()).encode(),
    }
    network = deepcopy(network)
    network.head.merge_traits()
    if int8:
        use_int8(network)
    # Any small input will do for tracing.
    words = 6
    values = {
        "ids": torch.arange(2 * (words + 3)).reshape(2, -1) + 5,
        "last": torch.arange(words + 2).repeat(2, 1),
        "starts": network.starts[: span_count(words)],
        "ends": network.ends[: span_count(words)],
        "sentences": torch.tensor([0, 1, 1]),
        "positions": torch.tensor([1, 2, 3]),
        "rolesets": torch.zeros(3, 4, dtype=torch.long),
    }
    graphs = _Encoder(network), _Words(network), _Roles(network)
    for name, graph in zip(GRAPHS, graphs, strict=True):
        inputs = tuple(values[key] for key in graph.inputs)
        files[name] = _trace(graph.eval(), inputs)
        outputs = graph(*inputs)
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        values |= zip(graph.outputs, outputs, strict=True)
    return files


def _trace(graph: _Graph, inputs: tuple[Tensor, ...]) -> bytes:
    axes = {
        name: dict(enumerate(letters.split()))
        for name, letters in (graph.inputs | graph.outputs).items()
    }
    stream: Any = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs another package.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", "Constant folding")
        torch.onnx.export(
            graph,
            inputs,
            stream,
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
            # Folding would take the weights' names away, and ONNX Runtime does it anyway.
            do_constant_folding=False,
        )
    return stream.getvalue()
