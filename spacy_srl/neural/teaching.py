"""Labeling plain text with a teacher, as batches for a student."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from ..syntax.subwords import Subwords
from ..util.files import replacing
from ..util.progress import progress
from .batches import Batch, group_by_length, inputs, predicate_inputs, to_device
from .loop import best_device, half_precision
from .network import Network, load_tokenizer, subwords_of
from .objective import Pass, probabilities

# Less likely labels are left out of the stored targets.
LEAST_PROBABILITY = 0.01
# Doubtful predicates are taught too, since users may ask for any word's roles.
LEAST_PREDICATE = 0.2


def label_shards(teacher: Path, encoder: str, shards: list[tuple[Path, Path]], words: int) -> None:
    """Write batches for a student with `encoder`.

    Args:
        shards: Pairs of a file with one tokenized sentence a line, and the file for its batches.
    """
    network = Network.load(teacher)
    student = subwords_of(load_tokenizer(encoder))
    for shard, target in progress(shards, "Shards"):
        sentences = [line.split() for line in shard.read_text(encoding="utf-8").splitlines()]
        batches = taught_batches(network, student, sentences, words)
        with replacing(target) as draft:
            torch.save(batches, draft)


def taught_batches(
    teacher: Network, student: Subwords, sentences: Sequence[list[str]], words: int
) -> list[Batch]:
    """Batches of the sentences as `student` cuts them, with the teacher's probabilities."""
    device = best_device()
    teacher.to(device).eval()
    batches = []
    groups = group_by_length(student, sentences, words, random.Random(0))
    for group in progress(groups, "Labeling"):
        chosen = [sentences[number] for number in group]
        with torch.no_grad(), half_precision(device):
            batch = _targets(teacher, chosen, device) | inputs(student, chosen)
        batch["is_taught"] = torch.tensor(1)
        batches.append({name: _narrow(tensor) for name, tensor in batch.items()})
    return batches


def _targets(teacher: Network, sentences: list[list[str]], device: torch.device) -> Batch:
    run = Pass(teacher, to_device(inputs(teacher.subwords, sentences), device))
    predicates = run.scores.predicates.float().sigmoid() * run.real_words
    places = (predicates > LEAST_PREDICATE).nonzero().tolist()
    batch = to_device(predicate_inputs(teacher.lexicon, sentences, places), device)
    batch |= {"tags": run.scores.tags.argmax(-1), "predicates": predicates}
    phrases = probabilities(run.scores.phrases) * run.real_spans[..., None]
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
