"""The role head: senses and likely arguments of each predicate, from one pass's word vectors.

Shapes use B for sentences, N for words, S for spans, P for predicates, C for candidate
rolesets and K for proposed spans.
"""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..rolesets.lexicon import UNKNOWN
from ..syntax.spans import IMPOSSIBLE, MAX_WORDS
from ..syntax.subwords import CASES

PROPOSALS = 8
_DISTANCE_BUCKETS = 16
_DROPOUT = 0.1
_DETECTOR_WIDTH = 64
# In training, this share of predicates is labeled as if its roleset were unknown.
_UNKNOWN_SHARE = 0.1
# Adam moves a weight by about the learning rate a step, which is too slow for an attention bias.
_OVERLAP_GAIN = 10


def case_table(width: int) -> nn.Embedding:
    """A vector for each letter case. That of lower case stays zero."""
    return nn.Embedding.from_pretrained(torch.zeros(CASES, width), freeze=False, padding_idx=0)


def _bucket_table() -> Tensor:
    """Buckets for the offsets -MAX_WORDS to MAX_WORDS: exact nearby, and coarser far away."""
    offsets = torch.arange(-MAX_WORDS, MAX_WORDS + 1)
    edges = torch.tensor([0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 30, 45, 70])
    return torch.bucketize(offsets.abs(), edges) + _DISTANCE_BUCKETS * (offsets < 0)


def _dot(rows: Tensor, query: Tensor) -> Tensor:
    """Each of `rows` (P, n, width) times its predicate's `query` (P, width)."""
    return (query[:, None] @ rows.transpose(1, 2)).squeeze(1)


class Rivalry(nn.Module):
    """A transformer layer over one predicate's proposals, so that they can rule each other out."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.heads = 4
        self.width = width
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(hidden)
        size = self.width // self.heads
        query, key, value = (
            layer(normed).reshape(-1, PROPOSALS, self.heads, size).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        weights = (query @ key.transpose(2, 3) * size**-0.5 + bias).softmax(-1)
        mixed = (weights @ value).transpose(1, 2).reshape(-1, PROPOSALS, self.width)
        hidden = hidden + self.dropout(self.merge(mixed))
        return hidden + self.dropout(self.feed(hidden))


class RoleHead(nn.Module):
    """Scores every span cheaply for each predicate, then labels the best few together.

    Args:
        traits: (rolesets, most traits), numbered from 1. Rolesets with few examples
            borrow from those that share their traits.
    """

    traits: Tensor
    buckets: Tensor

    def __init__(
        self,
        *,
        vector_width: int,
        chart_width: int,
        width: int,
        labels: int,
        traits: Tensor,
        reads_case: bool,
    ) -> None:
        super().__init__()
        self.register_buffer("traits", traits, persistent=False)
        self.register_buffer("buckets", _bucket_table(), persistent=False)
        self.dropout = nn.Dropout(_DROPOUT)
        self.case = case_table(vector_width) if reads_case else None
        self.is_predicate = nn.Sequential(
            nn.Linear(vector_width, _DETECTOR_WIDTH), nn.ReLU(), nn.Linear(_DETECTOR_WIDTH, 1)
        )
        self.is_argument = nn.Linear(chart_width, 1)

        self.roleset = nn.Embedding(len(traits), width)
        self.trait: nn.Embedding | None = nn.Embedding(int(traits.max()) + 1, width, padding_idx=0)
        self.sense_query = nn.Linear(vector_width, width)
        self.predicate = nn.Linear(vector_width, width)
        self.from_sense = nn.Linear(width, width)
        # The frame files' examples follow looser conventions; this vector absorbs them.
        self.example_style = nn.Parameter(torch.zeros(width))

        self.start, self.end, self.inside = (nn.Linear(vector_width, width) for _ in range(3))
        self.start_query, self.end_query, self.gate, self.query = (
            nn.Linear(width, width) for _ in range(4)
        )
        self.start_offset, self.end_offset = (
            nn.Embedding(2 * _DISTANCE_BUCKETS, width) for _ in range(2)
        )
        self.start_reach, self.end_reach = (
            nn.Linear(width, 2 * _DISTANCE_BUCKETS) for _ in range(2)
        )
        self.from_chart = nn.Linear(chart_width, width)
        self.span_norm = nn.LayerNorm(width)
        self.product = nn.Linear(width, width)
        self.rivalry = Rivalry(width, _DROPOUT)
        self.overlap = nn.Parameter(torch.zeros(1, self.rivalry.heads, 1, 1))
        self.label = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, labels))
        for table in (self.roleset, self.trait, self.start_offset, self.end_offset):
            nn.init.normal_(table.weight, std=0.05)
        self.trait.weight.data[0] = 0
        self.scale = width**-0.5

    def roleset_vectors(self, rolesets: Tensor) -> Tensor:
        own = self.roleset(rolesets)
        return own if self.trait is None else own + self.trait(self.traits[rolesets]).sum(-2)

    def merge_traits(self) -> None:
        """Add each roleset's traits to its own vector, which is all that labeling needs."""
        merged = self.roleset_vectors(torch.arange(len(self.traits)))
        self.roleset.weight, self.trait = nn.Parameter(merged), None

    def senses(self, vectors: Tensor, rolesets: Tensor) -> tuple[Tensor, Tensor]:
        """Return log-probabilities (P, C) of `rolesets`, where 0 pads, and a query (P, width)."""
        options = self.roleset_vectors(rolesets)
        scores = _dot(options, self.sense_query(vectors)).float()
        scores = scores.masked_fill(rolesets == 0, IMPOSSIBLE).log_softmax(-1)
        sense = (scores.detach().exp()[:, None] @ options).squeeze(1)
        if self.training:
            unknown = torch.rand_like(sense[:, :1]) < _UNKNOWN_SHARE
            sense = torch.where(unknown, self.roleset.weight[UNKNOWN], sense)
        return scores, self.predicate(vectors) + self.from_sense(sense)

    def words(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """What each word offers as a span's first word, last word and, summed up, its inside."""
        totals = F.pad(self.inside(vectors).float().cumsum(1), (0, 0, 1, 0))
        return self.start(vectors), self.end(vectors), totals

    def propose(
        self, query: Tensor, first: Tensor, last: Tensor, offsets: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Score each word (P, N) as the start and as the end of an argument."""
        query = self.dropout(F.gelu(query))
        buckets = self.buckets[offsets + MAX_WORDS]
        start = _dot(first, self.start_query(query)) * self.scale
        end = _dot(last, self.end_query(query)) * self.scale
        return (
            start + self.start_reach(query).gather(1, buckets),
            end + self.end_reach(query).gather(1, buckets),
        )

    def compare(
        self,
        query: Tensor,
        content: Tensor,
        chart: Tensor,
        first: Tensor,
        last: Tensor,
        possible: Tensor,
    ) -> Tensor:
        """Vectors (P, K, width) of spans whose ends are offsets from the predicate."""
        query = F.gelu(query)
        span = self.span_norm(
            content
            + self.from_chart(chart)
            + self.start_offset(self.buckets[first + MAX_WORDS])
            + self.end_offset(self.buckets[last + MAX_WORDS])
        )
        gated = F.relu(span * self.gate(query)[:, None] + self.query(query)[:, None])
        hidden = span + query[:, None] + self.product(self.dropout(gated))
        overlaps = (first[:, :, None] <= last[:, None]) & (first[:, None] <= last[:, :, None])
        bias = (
            self.overlap * _OVERLAP_GAIN * overlaps[:, None].float()
            + IMPOSSIBLE * (~possible[:, None, None]).float()
        )
        return self.label[0](self.rivalry(hidden, bias))
