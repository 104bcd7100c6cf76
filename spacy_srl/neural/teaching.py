"""Labeling plain text with a teacher, as batches for a student."""

from __future__ import annotations

import random
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from ..util.files import replacing
from .batches import Batch, group_by_length, inputs, predicate_inputs, to_device
from .loop import best_device, half_precision
from .network import Network, load_tokenizer, subwords_of
from .objective import Pass, probabilities

# Less likely labels are left out of the stored targets.
LEAST_PROBABILITY = 0.01


def label_shards(teacher: Path, encoder: str, shards: list[tuple[Path, Path]], words: int) -> None:
    """Write batches for a student with `encoder`.

    Args:
        shards: Pairs of a file with one tokenized sentence a line, and the file for its batches.
    """
    device = best_device()
    network = Network.load(teacher).to(device)
    student = subwords_of(load_tokenizer(encoder))
    for shard, target in tqdm(shards, "Labeling"):
        sentences = [line.split() for line in shard.read_text(encoding="utf-8").splitlines()]
        batches = []
        for group in group_by_length(list(map(len, sentences)), words, random.Random(0)):
            chosen = [sentences[number] for number in group]
            with torch.no_grad(), half_precision(device):
                batch = _targets(network, chosen, device) | inputs(student, chosen)
            batches.append({name: _narrow(tensor) for name, tensor in batch.items()})
        with replacing(target) as draft:
            torch.save(batches, draft)


def _targets(teacher: Network, sentences: list[list[str]], device: torch.device) -> Batch:
    run = Pass(teacher, to_device(inputs(teacher.subwords, sentences), device))
    predicates = run.reading.predicates.float().sigmoid() * run.real_words
    # Doubtful predicates are taught too, since users may ask for any word's roles.
    places = (predicates > 0.2).nonzero().tolist()
    batch = to_device(predicate_inputs(teacher.lexicon, sentences, places), device)
    batch |= {"tags": run.reading.tags.argmax(-1), "predicates": predicates}
    phrases = probabilities(run.reading.phrases) * run.real_spans[..., None]
    batch["phrases"], batch["phrase_weights"] = _likely(phrases)
    if places:
        found = run.arguments(batch)
        batch["senses"] = found.senses.exp() * (batch["rolesets"] > 0)
        roles, batch["role_weights"] = _likely(probabilities(found.labels))
        roles[:, 1] = found.spans[roles[:, 0], roles[:, 1]]
        batch["roles"] = roles
    return batch


def _likely(values: Tensor) -> tuple[Tensor, Tensor]:
    places = (values > LEAST_PROBABILITY).nonzero()
    return places, values[places.unbind(1)]


def _narrow(tensor: Tensor) -> Tensor:
    return tensor.to(torch.half if tensor.is_floating_point() else torch.int).cpu()
