"""An exported parser as a network that can be trained again. Its graphs name every tensor."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from ..errors import ModelError
from ..rolesets.lexicon import Lexicon
from ..syntax.parser import GRAPHS
from .int8 import float_weight
from .network import Blueprint, Inventory, Network

# The attribute under which an exported graph's module holds the network.
_PREFIX = "network."


def restore_network(files: Mapping[str, bytes], lexicon: Lexicon) -> Network:
    """Build the network in a parser's files, as `syntax.parser.read_parser_folder` gives them."""
    description = json.loads(files["inventory.json"])
    if "blueprint" not in description:
        raise ModelError(
            "this parser was exported by spacy_srl 0.1.0, which left its tensors unnamed. Use the "
            "bundled parser, or export yours again with `python -m spacy_srl.neural export`"
        )
    with tempfile.TemporaryDirectory() as scratch:
        # benepar builds its encoder and tokenizer from a folder.
        (Path(scratch) / "tokenizer.json").write_bytes(files["tokenizer.json"])
        blueprint = Blueprint(**description["blueprint"])
        inventory = Inventory.from_dict(description)
        network = Network.from_blueprint(blueprint, Path(scratch), inventory, lexicon)
    tensors = {name: value for graph in GRAPHS for name, value in _tensors(files[graph]).items()}
    # The export merges traits into their rolesets, and has no use for the other two.
    unexported = ("head.trait.", "head.example_style", "parser.pretrained_model.pooler.")
    state = {}
    for name, parameter in network.named_parameters():
        layer = name.rpartition(".")[0]
        if name in tensors:
            state[name] = tensors[name]
        elif f"{layer}.integers" in tensors:
            rounded = tensors[f"{layer}.integers"], tensors[f"{layer}.scales"]
            damping = tensors.get(f"{layer}.damping")
            state[name] = float_weight(network.get_submodule(layer), *rounded, damping)
        elif name.startswith(unexported):
            state[name] = torch.zeros_like(parameter)
        else:
            raise ModelError(f"the parser is damaged: it has no tensor {name}")
    # A model's lexicon may have grown since its parser was exported.
    table = state["head.roleset.weight"]
    added = table[:1].expand(len(lexicon.rolesets) - len(table), -1)
    state["head.roleset.weight"] = torch.cat([table, added])
    network.load_state_dict(state)
    network.set_input_ranges(description["input_ranges"])
    return network.eval()


def _tensors(content: bytes) -> dict[str, Tensor]:
    graph = onnx.load_from_string(content).graph
    tensors = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    # The exporter stores equal tensors once, and gives the others' names to copies.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]]
    return {name.removeprefix(_PREFIX): tensor for name, tensor in tensors.items()}
