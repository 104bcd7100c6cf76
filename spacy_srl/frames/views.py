"""Frames and arguments: views of a Doc's propositions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..doc.context import guess_head, guess_object, sentence_around, within_reach
from ..doc.storage import propositions_at
from ..labels import extent, in_text_order, join_continuations, pos_of, runs, verb_roles
from ..records import Parse, Proposition, Role
from ..rolesets.descriptions import (
    MODIFIER_NAMES,
    describe_role,
    describe_roleset,
    framenet_frames,
    verbnet_classes,
    verbnet_role,
)
from .data import FrameData
from .guesses import Guesses, Syntax, guess_lemma
from .negation import find_negation
from .phrases import Phrases

_AUXILIARIES = frozenset({"be", "become", "do", "get", "have"})
_IN_VERB_GROUP = ("ARGM-MOD", "ARGM-NEG")


@dataclass(frozen=True, slots=True, repr=False)
class Argument:
    """What fills a role: one contiguous piece or, from `Frame.whole_arguments`, all of them."""

    frame: Frame
    label: str
    pieces: tuple[Role, ...]

    @property
    def spans(self) -> list[Span]:
        """Every piece, with the argument's label."""
        doc = self.frame.doc
        return [Span(doc, piece.start, piece.end, label=self.label) for piece in self.pieces]

    @property
    def span(self) -> Span:
        """The first piece, with the argument's label."""
        return self.spans[0]

    @property
    def text(self) -> str:
        """The pieces, joined by a space."""
        return " ".join(span.text for span in self.spans)

    @property
    def start_char(self) -> int:
        """Where the first piece starts in `doc.text`."""
        return self.span.start_char

    @property
    def end_char(self) -> int:
        """Where the last piece ends in `doc.text`."""
        return self.spans[-1].end_char

    @property
    def score(self) -> float:
        """The probability of the least likely piece."""
        return min([piece.score for piece in self.pieces])

    @property
    def head(self) -> Token:
        """The head word. A prepositional phrase's is its preposition."""
        head = self.pieces[0].head
        return guess_head(self.span) if head == -1 else self.frame.doc[head]

    @property
    def content_head(self) -> Token:
        """The word that carries the meaning: "Ann" in "by Ann", and "left" in "that he left"."""
        if len(self.pieces) > 1:
            return self.content_heads[0]
        return self.frame.doc[self.frame.syntax.content_heads(self.pieces[0])[0]]

    @property
    def content_heads(self) -> list[Token]:
        """The content head of each conjunct."""
        doc, syntax = self.frame.doc, self.frame.syntax
        heads = [doc[i] for i in syntax.content_heads(self.pieces[0])]
        # In "Prices, Ann said, fell", the clause has its verb in a later piece.
        for piece in self.pieces[1:]:
            later = [doc[i] for i in syntax.content_heads(piece)]
            if _verb_frames(later) and not _verb_frames(heads):
                heads = later
        return heads

    @property
    def conjuncts(self) -> list[Span]:
        """A Span for each of "leeks, beans and onions", or else just `span`."""
        first, doc = self.pieces[0], self.frame.doc
        stretches = self.frame.syntax.conjuncts(first.start, first.end)
        return [Span(doc, start, end, label=self.label) for start, end in stretches] or [self.span]

    @property
    def frames(self) -> list[Frame]:
        """If the argument is a clause, the frames of its main verbs."""
        return [] if self.label == "ARGM-LVB" else _verb_frames(self.content_heads)

    @property
    def object(self) -> Span | None:
        """In a prepositional phrase, the part after the preposition."""
        piece = self.pieces[0]
        if piece.object_start != -1:
            return self.frame.doc[piece.object_start : piece.end]
        return guess_object(self.span) if piece.head == -1 else None

    @property
    def object_head(self) -> Token | None:
        """The head word of `object`."""
        if self.pieces[0].object_head != -1:
            return self.frame.doc[self.pieces[0].object_head]
        after = self.object
        return None if after is None else guess_head(after)

    @property
    def antecedent(self) -> Argument | None:
        """For a relative pronoun `R-X`, the frame's `X`: the nearest before it, if one is."""
        if not self.label.startswith("R-"):
            return None
        targets = self.frame[self.label[2:]]
        before = [each for each in targets if each.pieces[0].start < self.pieces[0].start]
        return before[-1] if before else next(iter(targets), None)

    @property
    def description(self) -> str:
        """The role in plain words, such as "time" or "entity given to"."""
        return describe_role(self.frame.roleset, self.label)

    @property
    def verbnet(self) -> str | None:
        """The VerbNet role, where the frame files are installed and give one."""
        return verbnet_role(self.frame.roleset, self.label)

    def to_dict(self) -> dict[str, Any]:
        """The argument as plain data for JSON. Offsets count from the start of the Doc."""
        return FrameData(self.frame.sentence).argument(self)

    def __repr__(self) -> str:
        return f"{self.label}={self.text!r}"


@dataclass(frozen=True, slots=True, repr=False)
class Frame:
    """A predicate with its arguments. Like a Span, it is a view of the Doc's present tokens."""

    doc: Doc
    proposition: Proposition
    # The trees that have been unpacked. Frames of one Doc can share them.
    trees: dict[Parse, Phrases] = field(default_factory=dict, compare=False)

    @property
    def syntax(self) -> Syntax:
        """What answers questions about phrases: the labeler's tree, if the frame has one."""
        parse = self.proposition.parse
        if parse is None:
            return Guesses(self.doc)
        return self.trees.get(parse) or self.trees.setdefault(parse, Phrases(self.doc, parse))

    @property
    def predicate(self) -> Token:
        """The word that the frame belongs to."""
        return self.doc[self.proposition.predicate]

    @property
    def particles(self) -> list[Token]:
        """The predicate's other tokens, such as "down" in "turned the offer down"."""
        return [self.doc[i] for i in self.proposition.particles]

    @property
    def predicate_tokens(self) -> list[Token]:
        """The predicate and its particles, in text order."""
        return sorted([self.predicate, *self.particles])

    @property
    def predicate_text(self) -> str:
        """The predicate with its particles: "turned down", or the whole of "re-elected"."""
        if not self.proposition.particles:
            return self.predicate.text
        return self._text_of([self.proposition.predicate, *self.proposition.particles])

    @property
    def verb_group(self) -> str:
        """A verb with its auxiliaries, modal, negation and particles: "has not been running"."""
        return self._text_of(self.verb_group_positions)

    @property
    def verb_group_positions(self) -> list[int]:
        """The tokens of `verb_group`, in text order. They needn't be adjacent."""
        proposition = self.proposition
        positions = {proposition.predicate, *proposition.particles}
        if self.pos in ("verb", None):
            positions.update(self.syntax.verb_group(proposition))
            for role in proposition.roles:
                if role.label in _IN_VERB_GROUP:
                    positions.update(range(role.start, role.end))
        return sorted(positions)

    def _text_of(self, positions: Iterable[int]) -> str:
        return " ".join([self.doc[start:end].text for start, end in runs(positions)])

    @property
    def roleset(self) -> str:
        """The predicate's sense in PropBank, such as "give.01"."""
        return self.proposition.roleset

    @property
    def lemma(self) -> str:
        """The predicate's own lemma, with any particles: "suspend", "decision", "turn_down"."""
        lemma = self.proposition.lemma or guess_lemma(self.predicate_tokens, self.roleset, self.tag)
        # "Re-elect" and "reelect" are one lemma, which the roleset spells.
        closed = lemma.replace("-", "")
        return closed if self.roleset.startswith(f"{closed}.") else lemma

    @property
    def description(self) -> str | None:
        """The roleset's meaning, where the frame files are installed and have it."""
        return describe_roleset(self.roleset)

    @property
    def verbnet(self) -> list[str]:
        """The roleset's VerbNet classes, where the frame files are installed and give any."""
        return verbnet_classes(self.roleset)

    @property
    def framenet(self) -> list[str]:
        """The roleset's FrameNet frames, where the frame files are installed and give any."""
        return framenet_frames(self.roleset)

    @property
    def tag(self) -> str:
        """The predicate's Penn Treebank tag, or "" where it is unknown."""
        return self.proposition.tag or self.predicate.tag_

    @property
    def pos(self) -> str | None:
        """One of "verb", "noun", "adjective" and "adverb", where the tag says so."""
        return pos_of(self.tag)

    @property
    def is_auxiliary(self) -> bool:
        """Whether this is "be", "have", "do", "get" or "become", with no arguments."""
        return not self.proposition.roles and self.roleset.partition(".")[0] in _AUXILIARIES

    @property
    def negation(self) -> list[Span]:
        """The words that deny the frame: "not", "Nobody", "In no event", but not "not only"."""
        verb_group = self.syntax.verb_group(self.proposition) if self.pos in ("verb", None) else []
        stretches = find_negation(self.doc, self.proposition, verb_group)
        return [self.doc[start:end] for start, end in stretches]

    @property
    def is_negated(self) -> bool:
        """Whether the frame has any `negation`."""
        return bool(self.negation)

    @property
    def arguments(self) -> list[Argument]:
        """Each contiguous piece under its own label, `C-ARG1` included."""
        return [Argument(self, role.label, (role,)) for role in self.proposition.roles]

    @property
    def whole_arguments(self) -> list[Argument]:
        """The arguments, with each `C-X` joined to the latest `X`, or made `X` if there is none."""
        wholes = join_continuations(self.proposition.roles)
        return [Argument(self, whole.label, whole.pieces) for whole in wholes]

    @property
    def pieces(self) -> list[Role]:
        """The arguments' pieces and the predicate's, as `V` and `C-V`, in text order."""
        return in_text_order([*verb_roles(self.proposition), *self.proposition.roles])

    @property
    def sentence(self) -> Span:
        """The frame's sentence or, if that is over 200 tokens, the frame with 10 on each side."""
        first, last = extent([self.proposition], len(self.doc))
        return sentence_around(self.doc[first : last + 1])

    def __getitem__(self, label: str) -> list[Argument]:
        """Every whole argument with a label, or with a modifier's plain name such as "time"."""
        if not isinstance(label, str):
            raise TypeError(f"look up a label such as 'ARG0', or use frame.arguments[{label!r}]")
        among = self.arguments if label.startswith("C-") else self.whole_arguments
        return [each for each in among if label in (each.label, MODIFIER_NAMES.get(each.label))]

    def get(self, label: str) -> Argument | None:
        """The first of `frame[label]`, or None."""
        return next(iter(self[label]), None)

    def __contains__(self, label: str) -> bool:
        return bool(self[label])

    def __iter__(self) -> Iterator[Argument]:
        return iter(self.arguments)

    def to_dict(self) -> dict[str, Any]:
        """The frame as plain data for JSON. Offsets count from the start of the Doc."""
        return FrameData(self.sentence).frame(self)

    def __repr__(self) -> str:
        fields = [repr(self.predicate_text), *map(repr, self.arguments)]
        return f"{self.roleset}({', '.join(fields)})"


def as_frames(doc: Doc, propositions: Iterable[Proposition]) -> list[Frame]:
    """Views of a Doc's propositions, which needn't be stored in it."""
    trees: dict[Parse, Phrases] = {}
    return [Frame(doc, proposition, trees) for proposition in propositions]


def frames_of(source: Doc | Span | Token) -> list[Frame]:
    """The frames whose predicates lie in `source`, in text order."""
    tokens = [source] if isinstance(source, Token) else source
    return as_frames(source.doc, propositions_at(source.doc, tokens))


def roles_of(source: Span | Token) -> list[Argument]:
    """The whole arguments that `source` fills: it is one, or holds one of its content heads."""
    span = source.doc[source.i : source.i + 1] if isinstance(source, Token) else source

    def fills(argument: Argument) -> bool:
        around = [p for p in argument.pieces if p.start <= span.start and span.end <= p.end]
        if not around:
            return False
        is_whole = around[0].end - around[0].start == len(span)
        return is_whole or any(span.start <= head.i < span.end for head in argument.content_heads)

    frames = frames_of(within_reach(span)) if len(span) else []
    return [argument for frame in frames for argument in frame.whole_arguments if fills(argument)]


def _verb_frames(tokens: list[Token]) -> list[Frame]:
    frames = as_frames(tokens[0].doc, propositions_at(tokens[0].doc, tokens))
    return [frame for frame in frames if frame.pos in ("verb", None)]
