"""A benepar `ChartParser` with a role head on its encoder. Shapes are named as in `heads`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerFast

from ..errors import ModelError
from ..records import Sentence, Tree
from ..rolesets.lexicon import Lexicon
from ..syntax.spans import CHAIN, ENDS, IMPOSSIBLE, STARTS
from ..syntax.subwords import Subwords, pad
from ..util.files import replacing
from .role_head import PROPOSALS, RoleHead


class Inventory(NamedTuple):
    """The network's outputs by name. The first phrase is "", which means no constituent."""

    tags: list[str]
    phrases: list[str]
    roles: list[str]

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sentence]) -> Inventory:
        trees = [sentence.tree for sentence in sentences if sentence.tree]
        chains = Counter(chain for tree in trees for chain in collapse_unary(tree).values())
        # A rare chain isn't worth an output: it is learned as its top label.
        phrases = {c if count >= 3 else c.split(CHAIN)[0] for c, count in chains.items()}
        roles = {r.label for s in sentences for p in s.propositions for r in p.roles}
        tags = {tag for tree in trees for tag in tree.tags}
        return cls(sorted(tags), ["", *sorted(phrases)], sorted(roles))


def collapse_unary(tree: Tree) -> dict[tuple[int, int], str]:
    """Each span's labels as one chain, such as `S::VP`."""
    chains: dict[tuple[int, int], str] = {}
    for label, start, end in tree.brackets:
        above = chains.get((start, end))
        chains[start, end] = f"{above}{CHAIN}{label}" if above else label
    return chains


def load_tokenizer(encoder: str) -> PreTrainedTokenizerFast:
    # Words are cut one by one, and RoBERTa must take each for the start of a word.
    return AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)


def subwords_of(tokenizer: PreTrainedTokenizerFast) -> Subwords:
    return Subwords(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()))


class Reading(NamedTuple):
    """What the network makes of sentences before it looks at any predicate."""

    tags: Tensor  # (B, N, tags)
    predicates: Tensor  # (B, N)
    phrases: Tensor  # (B, S, phrases - 1); "no constituent" scores 0
    priors: Tensor  # (B, S): is the span anyone's argument?
    fenceposts: Tensor  # (B, N + 1, chart width)


class Arguments(NamedTuple):
    senses: Tensor  # (P, C)
    proposals: Tensor  # (P, S)
    spans: Tensor  # (P, K)
    labels: Tensor  # (P, K, roles); "no argument" scores 0
    vectors: Tensor  # (P, K, width)


class Network(nn.Module):
    starts: Tensor
    ends: Tensor

    def __init__(self, parser: ChartParser, inventory: Inventory, lexicon: Lexicon) -> None:
        super().__init__()
        self.parser = parser
        self.inventory = inventory
        self.lexicon = lexicon
        self.subwords = subwords_of(parser.retokenizer.tokenizer)
        self.register_buffer("starts", torch.tensor(STARTS), persistent=False)
        self.register_buffer("ends", torch.tensor(ENDS), persistent=False)
        vector_width = parser.pretrained_model.config.hidden_size
        self.head = RoleHead(
            vector_width=vector_width,
            chart_width=parser.f_label[0].out_features,
            width=vector_width // 2,
            labels=len(inventory.roles),
            traits=_number_traits(lexicon),
        )

    @classmethod
    def from_encoder(cls, encoder: str, inventory: Inventory, lexicon: Lexicon) -> Network:
        """Start from a pretrained BERT or RoBERTa model, named by hub id or folder."""
        config = AutoConfig.from_pretrained(encoder)
        if config.model_type not in ("bert", "roberta"):
            raise ModelError(f"{encoder} is a {config.model_type} model; use BERT or RoBERTa")
        settings = HParams(
            use_chars_lstm=False,
            use_pretrained=True,
            pretrained_model=encoder,
            use_encoder=False,
            d_model=config.hidden_size,
            d_label_hidden=min(config.hidden_size, 256),
            d_tag_hidden=128,
            predict_tags=True,
            tag_loss_scale=1.0,
            force_root_constituent=False,
        )
        parser = ChartParser(
            _numbered(inventory.tags), _numbered(inventory.phrases), None, settings
        )
        parser.retokenizer.tokenizer = load_tokenizer(encoder)
        # Almost no span is a constituent, and starting there spares the encoder a shock.
        nn.init.constant_(parser.f_label[3].bias, -7.0)
        network = cls(parser, inventory, lexicon)
        nn.init.constant_(network.head.is_argument.bias, -4.0)
        return network

    @classmethod
    def load(cls, folder: Path) -> Network:
        if not (folder / "role_head.bin").is_file():
            raise ModelError(f"{folder} holds no trained parser; see docs/training.md")
        inventory = Inventory(**json.loads((folder / "inventory.json").read_bytes()))
        parser = ChartParser.from_trained(str(folder))
        network = cls(parser, inventory, Lexicon.load(folder / "lexicon.json"))
        network.head.load_state_dict(torch.load(folder / "role_head.bin", "cpu", weights_only=True))
        return network.eval()

    def save(self, folder: Path) -> None:
        """Write a folder that stock benepar loads too."""
        with replacing(folder) as draft:
            config = self.parser.pretrained_model.config
            config.benepar = self.parser.config
            config.save_pretrained(draft)
            self.parser.retokenizer.tokenizer.save_pretrained(draft)
            torch.save(self.parser.state_dict(), draft / "benepar_model.bin")
            torch.save(self.head.state_dict(), draft / "role_head.bin")
            (draft / "inventory.json").write_text(json.dumps(self.inventory._asdict()))
            self.lexicon.save(draft / "lexicon.json")

    def drop_nothing(self) -> None:
        """Switch dropout off, in training too."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        for layer in self.parser.pretrained_model.encoder.layer:
            layer.attention.self.dropout_prob = 0.0

    def encode(self, ids: Tensor, last: Tensor) -> Tensor:
        """Vectors (B, N + 2, width) of the start mark, the words and the stop mark."""
        real = torch.arange(ids.shape[1], device=ids.device) <= last.amax(1, keepdim=True)
        # A mask with three axes keeps transformers from waiting for the GPU to inspect it.
        hidden = self.parser.pretrained_model(ids, attention_mask=real[:, None]).last_hidden_state
        return pick(hidden, torch.arange(len(ids), device=ids.device)[:, None], last)

    def read(self, vectors: Tensor, starts: Tensor, ends: Tensor) -> Reading:
        """`ChartParser.forward`, with its first span layer applied once a word."""
        parser = self.parser
        vectors = self.head.dropout(vectors)
        words = parser.project_pretrained(vectors)
        half = parser.d_model // 2
        fenceposts = torch.cat([words[:, :-1, :half], words[:, 1:, half:]], -1)
        fenceposts = F.linear(fenceposts, parser.f_label[0].weight)
        chart = self._chart(fenceposts.index_select(1, starts), fenceposts.index_select(1, ends))
        return Reading(
            tags=parser.f_tag(words[:, 1:-1]),
            predicates=self.head.is_predicate(vectors[:, 1:-1]).squeeze(-1),
            phrases=parser.f_label[3](chart),
            priors=self.head.is_argument(chart).squeeze(-1),
            fenceposts=fenceposts,
        )

    def _chart(self, left: Tensor, right: Tensor) -> Tensor:
        layers = self.parser.f_label
        return F.relu(layers[1](right - left + layers[0].bias))

    def find_arguments(
        self,
        vectors: Tensor,
        fenceposts: Tensor,
        priors: Tensor,
        starts: Tensor,
        ends: Tensor,
        sentences: Tensor,
        positions: Tensor,
        rolesets: Tensor,
        table: Tensor,
        required: Tensor | None = None,
        is_example: bool = False,
    ) -> Arguments:
        """Propose and label spans for the predicates at `positions` of `sentences`.

        Args:
            priors: As read, but IMPOSSIBLE for spans that may not be proposed.
            required: (P, S), spans that training needs among the proposals.
        """
        head = self.head
        vectors = head.dropout(vectors[:, 1:-1])
        rows, positions = sentences[:, None], positions[:, None]
        senses, query = head.senses(pick(vectors, rows, positions)[:, 0], rolesets, table)
        if is_example:
            query = query + head.example_style
        first, last, totals = head.words(vectors)
        offsets = torch.arange(vectors.shape[1], device=vectors.device) - positions
        as_start, as_end = head.propose(
            query, first.index_select(0, sentences), last.index_select(0, sentences), offsets
        )
        proposals = (
            priors.index_select(0, sentences).float()
            + as_start.index_select(1, starts)
            + as_end.index_select(1, ends - 1)
        ).masked_fill((starts <= positions) & (positions < ends), IMPOSSIBLE)

        ranking = proposals if required is None else proposals + 100 * required
        spans = ranking.topk(PROPOSALS).indices
        scores, left, right = proposals.gather(1, spans), starts[spans], ends[spans]
        inside = (pick(totals, rows, right) - pick(totals, rows, left)) / (right - left)[..., None]
        hidden = head.compare(
            query,
            pick(first, rows, left) + pick(last, rows, right - 1) + inside,
            self._chart(pick(fenceposts, rows, left), pick(fenceposts, rows, right)),
            left - positions,
            right - 1 - positions,
            scores > IMPOSSIBLE / 2,
        )
        labels = head.label[1](hidden).float() + scores[..., None] - 3
        return Arguments(senses, proposals, spans, labels, hidden)


def pick(values: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """`values[rows, columns]`, as a single look-up."""
    return F.embedding(rows * values.shape[1] + columns, values.flatten(0, 1))


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _number_traits(lexicon: Lexicon) -> Tensor:
    rows = [traits.split() for traits in lexicon.traits]
    numbers = _numbered(["", *sorted({trait for row in rows for trait in row})])
    flat = [numbers[trait] for row in rows for trait in row]
    return torch.tensor(pad(flat, list(map(len, rows))))
