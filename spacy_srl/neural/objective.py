"""Running the network on a batch, and the joint loss of its five tasks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor

from ..syntax.spans import IMPOSSIBLE, span_count
from .batches import NO_TAG, Batch
from .network import Arguments, Network, WordScores

# A sentence has five times as many words as predicates, but roles are what matters.
ROLE_WEIGHT = 2.0
# Beside labeling the proposals, the weight of proposing the right spans.
PROPOSING_WEIGHT = 0.5
# A span that is at least this likely to be an argument is always among the proposals in training.
REQUIRED = 0.3
# In `progress_scores`, the least probabilities that count as a guess.
LIKELY_PHRASE = 0.5
LIKELY_ROLE = 0.45


class Pass:
    """One encoder pass over a batch."""

    def __init__(self, network: Network, batch: Batch) -> None:
        self.network = network
        width = batch["last"].shape[1] - 2
        self.starts = network.starts[: span_count(width)]
        self.ends = network.ends[: span_count(width)]
        lengths = batch["lengths"][:, None]
        self.real_words = torch.arange(width, device=lengths.device) < lengths
        self.real_spans = self.ends <= lengths
        self.vectors = network.encode(batch["ids"], batch["last"])
        self.scores: WordScores = network.read(self.vectors, self.starts, self.ends)

    def arguments(self, batch: Batch, required: Tensor | None = None) -> Arguments:
        return self.network.find_arguments(
            self.vectors,
            self.scores.fenceposts,
            self.scores.priors.masked_fill(~self.real_spans, IMPOSSIBLE),
            self.starts,
            self.ends,
            batch["sentences"],
            batch["positions"],
            batch["rolesets"],
            required,
            is_example="is_example" in batch,
        )


def log_partition(scores: Tensor) -> Tensor:
    """The softmax's normalizer, with one more class that scores 0."""
    return F.softplus(scores.float().logsumexp(-1))


def probabilities(scores: Tensor) -> Tensor:
    return (scores.float() - log_partition(scores)[..., None]).exp()


def loss(network: Network, batch: Batch) -> Tensor:
    """Cross-entropy against the batch's targets, summed over it."""
    run = Pass(network, batch)
    total = _word_loss(run, batch)
    if "phrases" in batch:
        total = total + _phrase_loss(run, batch)
    if len(batch.get("positions", ())):
        total = total + ROLE_WEIGHT * _role_loss(run, batch)
    return total


def _word_loss(run: Pass, batch: Batch) -> Tensor:
    tags = run.scores.tags.float().transpose(1, 2)
    words = F.cross_entropy(tags, batch["tags"], ignore_index=NO_TAG, reduction="none")
    if "predicates" in batch:
        words = words + F.binary_cross_entropy_with_logits(
            run.scores.predicates.float(), batch["predicates"], reduction="none"
        )
    return (words * run.real_words).sum()


def _phrase_loss(run: Pass, batch: Batch) -> Tensor:
    phrases = run.scores.phrases
    wanted = phrases[batch["phrases"].unbind(1)].float() * batch["phrase_weights"]
    return (log_partition(phrases) * run.real_spans).sum() - wanted.sum()


def _role_loss(run: Pass, batch: Batch) -> Tensor:
    predicates, spans, labels = batch["roles"].unbind(1)
    weights = batch["role_weights"]
    wanted = weights.new_zeros(len(batch["positions"]), len(run.starts))
    wanted.index_put_((predicates, spans), weights, accumulate=True)
    found = run.arguments(batch, required=wanted > REQUIRED)
    proposing = F.binary_cross_entropy_with_logits(found.proposals, wanted, reduction="sum")
    proposed = found.spans[predicates] == spans[:, None]
    gold_scores = (found.labels[predicates, :, labels] * proposed).sum(1)
    labeling = log_partition(found.labels).sum() - (gold_scores * weights).sum()
    return PROPOSING_WEIGHT * proposing + labeling - (found.senses * batch["senses"]).sum()


@torch.no_grad()
def progress_scores(network: Network, batches: Iterable[Batch]) -> dict[str, float]:
    """Rough scores in percent, from each output's best guess with no decoding."""
    counts: Counter[str] = Counter()
    for batch in batches:
        run = Pass(network, batch)
        tags = (run.scores.tags.argmax(-1) == batch["tags"])[run.real_words]
        counts.update({"tags": int(tags.sum()), "tags of": len(tags)})
        if "phrases" in batch:
            chosen = (probabilities(run.scores.phrases) > LIKELY_PHRASE) & run.real_spans[..., None]
            _count_matches(counts, "brackets", chosen.nonzero(), batch["phrases"])
        if len(batch["positions"]):
            found = run.arguments(batch)
            rows = (probabilities(found.labels) > LIKELY_ROLE).nonzero()
            rows[:, 1] = found.spans[rows[:, 0], rows[:, 1]]
            _count_matches(counts, "roles", rows, batch["roles"])
            senses = batch["senses"].gather(1, found.senses.argmax(1, keepdim=True))
            counts.update({"senses": int(senses.sum()), "senses of": len(senses)})
    names = ("tags", "brackets", "roles", "senses")
    return {name: round(100 * counts[name] / max(counts[f"{name} of"], 1), 2) for name in names}


def _count_matches(counts: Counter[str], name: str, predicted: Tensor, gold: Tensor) -> None:
    counts[name] += 2 * len(set(map(tuple, predicted.tolist())) & set(map(tuple, gold.tolist())))
    counts[f"{name} of"] += len(predicted) + len(gold)
