"""A benepar `ChartParser` with a role head on its encoder. Shapes are named as in `role_head`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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
from .role_head import PROPOSALS, RoleHead, case_table

# A rarer unary chain isn't worth an output: it is learned as its top label.
_RAREST_CHAIN = 3
_WIDEST_CHART = 256
_TAGGER_WIDTH = 128
# Log-odds to start from. Almost no span is a constituent or an argument, and knowing so spares the
# encoder a shock.
_FIRST_PHRASE_ODDS = -7.0
_FIRST_ARGUMENT_ODDS = -4.0
# A span's odds of being an argument are shared among the labels, of which about e**3 are common.
_LOG_COMMON_LABELS = 3
# More than any difference between two spans' scores.
_REQUIRED_BONUS = 100
_ENCODER_TYPES = ("bert", "roberta")
_ENCODER_SETTINGS = """vocab_size hidden_size num_hidden_layers num_attention_heads hidden_act
    intermediate_size max_position_embeddings type_vocab_size layer_norm_eps pad_token_id""".split()
_TOKENIZER_SETTINGS = ("do_lower_case", "strip_accents", "add_prefix_space")


class InputRange(NamedTuple):
    """What a linear layer's inputs stay within, once each is multiplied by any `damping`."""

    low: float
    high: float
    damping: list[float] | None = None


class Blueprint(NamedTuple):
    """The settings from which transformers builds an empty encoder and its tokenizer."""

    model_type: str
    encoder: dict[str, Any]
    tokenizer: dict[str, Any]


class Inventory(NamedTuple):
    """The network's outputs by name. The first phrase is "", which means no constituent."""

    tags: list[str]
    phrases: list[str]
    roles: list[str]
    # Whether each word's letter case is an input. Stock benepar doesn't supply it.
    reads_case: bool = False

    @classmethod
    def from_dict(cls, description: Mapping[str, Any]) -> Inventory:
        return cls(**{name: description[name] for name in cls._fields if name in description})

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sentence]) -> Inventory:
        trees = [sentence.tree for sentence in sentences if sentence.tree]
        chains = Counter(chain for tree in trees for chain in collapse_unary(tree).values())
        phrases = {c if n >= _RAREST_CHAIN else c.split(CHAIN)[0] for c, n in chains.items()}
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


def subwords_of(tokenizer: PreTrainedTokenizerFast, reads_case: bool = False) -> Subwords:
    return Subwords(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), reads_case)


class WordScores(NamedTuple):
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
        self.subwords = subwords_of(parser.retokenizer.tokenizer, inventory.reads_case)
        # By name, what the linear layers' inputs were seen to stay within, for `int8`.
        self.input_ranges: dict[str, InputRange] = {}
        self.register_buffer("starts", torch.tensor(STARTS), persistent=False)
        self.register_buffer("ends", torch.tensor(ENDS), persistent=False)
        vector_width = parser.pretrained_model.config.hidden_size
        self.head = RoleHead(
            vector_width=vector_width,
            chart_width=parser.f_label[0].out_features,
            width=vector_width // 2,
            labels=len(inventory.roles),
            traits=_number_traits(lexicon),
            reads_case=inventory.reads_case,
        )

    @classmethod
    def from_encoder(cls, encoder: str, inventory: Inventory, lexicon: Lexicon) -> Network:
        """Start from a pretrained BERT or RoBERTa model, named by hub id or folder."""
        config = AutoConfig.from_pretrained(encoder)
        _check_type(config.model_type, encoder)
        parser = _chart_parser(encoder, config.hidden_size, inventory, pretrained=True)
        network = cls(parser, inventory, lexicon)
        nn.init.constant_(parser.f_label[3].bias, _FIRST_PHRASE_ODDS)
        nn.init.constant_(network.head.is_argument.bias, _FIRST_ARGUMENT_ODDS)
        return network

    @classmethod
    def from_blueprint(
        cls, blueprint: Blueprint, folder: Path, inventory: Inventory, lexicon: Lexicon
    ) -> Network:
        """A network with random weights. `folder` holds tokenizer.json, and gets more files."""
        _check_type(blueprint.model_type, "the parser's encoder")
        # Other settings could make transformers fetch and run code.
        shape = {name: blueprint.encoder[name] for name in _ENCODER_SETTINGS}
        options = {k: v for k, v in blueprint.tokenizer.items() if k in _TOKENIZER_SETTINGS}
        AutoConfig.for_model(blueprint.model_type, **shape).save_pretrained(folder)
        (folder / "tokenizer_config.json").write_text(json.dumps(options))
        parser = _chart_parser(str(folder), shape["hidden_size"], inventory, pretrained=False)
        return cls(parser, inventory, lexicon)

    @classmethod
    def load(cls, folder: Path) -> Network:
        if not (folder / "role_head.bin").is_file():
            raise ModelError(f"{folder} holds no trained parser; see docs/training.md")
        description = json.loads((folder / "inventory.json").read_bytes())
        inventory = Inventory.from_dict(description)
        parser = ChartParser.from_trained(str(folder))
        network = cls(parser, inventory, Lexicon.load(folder / "lexicon.json"))
        network.head.load_state_dict(torch.load(folder / "role_head.bin", "cpu", weights_only=True))
        network.set_input_ranges(description.get("input_ranges", {}))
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
            (draft / "inventory.json").write_text(json.dumps(self.description()))
            self.lexicon.save(draft / "lexicon.json")

    def description(self) -> dict[str, Any]:
        """All but the weights, the vocabulary and the lexicon, as JSON data."""
        config = self.parser.pretrained_model.config
        given = self.parser.retokenizer.tokenizer.init_kwargs
        blueprint = Blueprint(
            config.model_type,
            {name: getattr(config, name) for name in _ENCODER_SETTINGS},
            {name: given[name] for name in _TOKENIZER_SETTINGS if name in given},
        )
        return self.inventory._asdict() | {
            "rolesets": len(self.lexicon.rolesets),
            "blueprint": blueprint._asdict(),
            "input_ranges": self.input_ranges,
        }

    def set_input_ranges(self, ranges: Mapping[str, Sequence[Any]]) -> None:
        self.input_ranges = {name: InputRange(*limits) for name, limits in ranges.items()}

    def read_case(self) -> None:
        """Take letter case as an input from now on. Until it is learned, it changes nothing."""
        if not self.inventory.reads_case:
            self.inventory = self.inventory._replace(reads_case=True)
            self.subwords = subwords_of(self.parser.retokenizer.tokenizer, reads_case=True)
            self.head.case = case_table(self.head.predicate.in_features)

    def set_roles(self, twins: Mapping[str, str]) -> None:
        """Give the role head these labels, each starting as a copy of a present one."""
        rows = [self.inventory.roles.index(twin) for twin in twins.values()]
        layer: Any = self.head.label[1]
        layer.weight, layer.bias = nn.Parameter(layer.weight[rows]), nn.Parameter(layer.bias[rows])
        layer.out_features = len(rows)
        self.inventory = self.inventory._replace(roles=list(twins))

    def keep_vocabulary(self) -> None:
        """Stop the sub-words' vectors from learning, so that unseen words keep their place."""
        self.parser.pretrained_model.embeddings.word_embeddings.requires_grad_(False)

    def drop_nothing(self) -> None:
        """Switch dropout off, in training too."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        for layer in self.parser.pretrained_model.encoder.layer:
            layer.attention.self.dropout_prob = 0.0

    def embed(self, ids: Tensor) -> Tensor:
        """Each sub-word's own vector, plus that of its letter case."""
        table = self.parser.pretrained_model.embeddings.word_embeddings
        if self.head.case is None:
            return table(ids)
        size = self.subwords.vocabulary_size
        cases = ids.div(size, rounding_mode="trunc")
        return table(ids - cases * size) + self.head.case(cases)

    def encode(self, ids: Tensor, last: Tensor) -> Tensor:
        """Vectors (B, N + 2, width) of the start mark, the words and the stop mark."""
        real = torch.arange(ids.shape[1], device=ids.device) <= last.amax(1, keepdim=True)
        # A mask with three axes keeps transformers from waiting for the GPU to inspect it.
        encoder = self.parser.pretrained_model
        hidden = encoder(inputs_embeds=self.embed(ids), attention_mask=real[:, None])[0]
        return pick(hidden, torch.arange(len(ids), device=ids.device)[:, None], last)

    def read(self, vectors: Tensor, starts: Tensor, ends: Tensor) -> WordScores:
        """`ChartParser.forward`, with its first span layer applied once a word."""
        parser = self.parser
        vectors = self.head.dropout(vectors)
        words = parser.project_pretrained(vectors)
        half = parser.d_model // 2
        fenceposts = torch.cat([words[:, :-1, :half], words[:, 1:, half:]], -1)
        fenceposts = parser.f_label[0](fenceposts)
        # The layer's bias cancels out in a difference, so one side gets it again.
        rights = (fenceposts + parser.f_label[0].bias).index_select(1, ends)
        chart = self._chart(rights - fenceposts.index_select(1, starts))
        return WordScores(
            tags=parser.f_tag(words[:, 1:-1]),
            predicates=self.head.is_predicate(vectors[:, 1:-1]).flatten(1),
            phrases=parser.f_label[3](chart),
            priors=self.head.is_argument(chart).flatten(1),
            fenceposts=fenceposts,
        )

    def _chart(self, differences: Tensor) -> Tensor:
        return F.relu(self.parser.f_label[1](differences))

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
        senses, query = head.senses(pick(vectors, rows, positions)[:, 0], rolesets)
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

        ranking = proposals if required is None else proposals + _REQUIRED_BONUS * required
        spans = ranking.topk(PROPOSALS).indices
        scores, left, right = proposals.gather(1, spans), starts[spans], ends[spans]
        inside = (pick(totals, rows, right) - pick(totals, rows, left)) / (right - left)[..., None]
        differences = pick(fenceposts, rows, right) - pick(fenceposts, rows, left)
        hidden = head.compare(
            query,
            pick(first, rows, left) + pick(last, rows, right - 1) + inside,
            self._chart(differences + self.parser.f_label[0].bias),
            left - positions,
            right - 1 - positions,
            scores > IMPOSSIBLE / 2,
        )
        labels = head.label[1](hidden).float() + (scores[..., None] - _LOG_COMMON_LABELS)
        return Arguments(senses, proposals, spans, labels, hidden)


def pick(values: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """`values[rows, columns]`, as a single look-up."""
    return F.embedding(rows * values.shape[1] + columns, values.flatten(0, 1))


def _check_type(model_type: str, name: str) -> None:
    if model_type not in _ENCODER_TYPES:
        raise ModelError(f"{name} is a {model_type} model; use BERT or RoBERTa")


def _chart_parser(encoder: str, width: int, inventory: Inventory, pretrained: bool) -> ChartParser:
    settings = HParams(
        use_chars_lstm=False,
        use_pretrained=True,
        pretrained_model=encoder if pretrained else "",
        use_encoder=False,
        d_model=width,
        d_label_hidden=min(width, _WIDEST_CHART),
        d_tag_hidden=_TAGGER_WIDTH,
        predict_tags=True,
        tag_loss_scale=1.0,
        force_root_constituent=False,
    )
    outputs = _numbered(inventory.tags), _numbered(inventory.phrases)
    parser = ChartParser(*outputs, None, settings, None if pretrained else encoder)
    parser.retokenizer.tokenizer = load_tokenizer(encoder)
    return parser


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _number_traits(lexicon: Lexicon) -> Tensor:
    rows = [traits.split() for traits in lexicon.traits]
    numbers = _numbered(["", *sorted({trait for row in rows for trait in row})])
    return torch.tensor(pad([[numbers[trait] for trait in row] for row in rows]))
