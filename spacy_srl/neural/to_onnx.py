"""Exporting a trained network as the three ONNX graphs that `syntax.parser` runs."""

from __future__ import annotations

import io
import json
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..syntax.spans import span_count
from ..util.files import replacing
from .network import Network, pick
from .objective import log_partition
from .quantize import quantize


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
        words = tables.word_embeddings(ids)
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
        best = phrases.argmax(-1, keepdim=True)
        scores = phrases.gather(2, best)[..., 0]
        return tags.argmax(-1), predicates, best[..., 0] + 1, scores, priors, fenceposts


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

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self.table = nn.Parameter(network.head.roleset_table().detach())

    def forward(self, *inputs: Any) -> tuple[Tensor, ...]:
        arguments: Any = (*inputs, self.table)
        found = self.network.find_arguments(*arguments)
        labels = found.labels - log_partition(found.labels)[..., None]
        return found.senses, found.spans, labels, found.vectors


@torch.no_grad()
def export_parser(network: Network, folder: Path, *, int8: bool = True) -> None:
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
    graphs = {"encoder": _Encoder(network), "words": _Words(network), "roles": _Roles(network)}
    with replacing(folder) as draft:
        draft.mkdir()
        for name, graph in graphs.items():
            inputs = tuple(values[key] for key in graph.inputs)
            model = _trace(graph.eval(), inputs)
            onnx.save(quantize(model) if int8 else model, draft / f"{name}.onnx")
            outputs = graph(*inputs)
            outputs = outputs if isinstance(outputs, tuple) else (outputs,)
            values |= zip(graph.outputs, outputs, strict=True)
        network.subwords.tokenizer.save(str(draft / "tokenizer.json"), pretty=False)
        network.lexicon.save(draft / "lexicon.json")
        inventory = network.inventory._asdict() | {"rolesets": len(network.lexicon.rolesets)}
        (draft / "inventory.json").write_text(json.dumps(inventory))


def _trace(graph: _Graph, inputs: tuple[Tensor, ...]) -> onnx.ModelProto:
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
        )
    return onnx.load_from_string(stream.getvalue())
