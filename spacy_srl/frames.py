"""Frames and arguments, as `Doc._.srl`, `Span._.srl` and `Token._.srl` give them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from .doc.context import MAX_SENTENCE, guess_head, guess_object, sentence_around
from .doc.storage import load_propositions, propositions_at, store_propositions
from .labels import extent, in_text_order, join_continuations, verb_roles
from .records import Proposition, Role
from .rolesets.descriptions import MODIFIER_NAMES, describe_role, describe_roleset, verbnet_role

__all__ = ["Argument", "Frame", "load_propositions", "store_propositions"]

_POS_OF_TAG = {"VB": "verb", "MD": "verb", "NN": "noun", "JJ": "adjective", "RB": "adverb"}
_AUXILIARIES = frozenset({"be", "become", "do", "get", "have"})


@dataclass(frozen=True, slots=True, repr=False)
class Argument:
    """What fills a role: one contiguous piece or, from `Frame.whole_arguments`, all of them."""

    frame: Frame
    label: str
    pieces: tuple[Role, ...]

    @property
    def spans(self) -> list[Span]:
        doc = self.frame.doc
        return [Span(doc, piece.start, piece.end, label=self.label) for piece in self.pieces]

    @property
    def span(self) -> Span:
        """The first piece, with the argument's label."""
        return self.spans[0]

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def start_char(self) -> int:
        return self.span.start_char

    @property
    def end_char(self) -> int:
        return self.spans[-1].end_char

    @property
    def score(self) -> float:
        """The probability of the least likely piece."""
        return min(piece.score for piece in self.pieces)

    @property
    def head(self) -> Token:
        """The head word. A prepositional phrase's is its preposition."""
        head = self.pieces[0].head
        return guess_head(self.span) if head == -1 else self.frame.doc[head]

    @property
    def object(self) -> Span | None:
        """In a prepositional phrase, the part after the preposition."""
        piece = self.pieces[0]
        if piece.object_start != -1:
            return self.frame.doc[piece.object_start : piece.end]
        return guess_object(self.span) if piece.head == -1 else None

    @property
    def object_head(self) -> Token | None:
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
        return FrameData(self.frame.sentence).argument(self)

    def __repr__(self) -> str:
        return f"{self.label}={self.text!r}"


@dataclass(frozen=True, slots=True, repr=False)
class Frame:
    """A predicate with its arguments. Like a Span, it is a view of the Doc's present tokens."""

    doc: Doc
    proposition: Proposition

    @property
    def predicate(self) -> Token:
        return self.doc[self.proposition.predicate]

    @property
    def particles(self) -> list[Token]:
        return [self.doc[i] for i in self.proposition.particles]

    @property
    def predicate_tokens(self) -> list[Token]:
        """The predicate and its particles, in text order."""
        return sorted([self.predicate, *self.particles])

    @property
    def predicate_text(self) -> str:
        """The predicate with its particles: "turned down" in "turned the offer down"."""
        if not self.proposition.particles:
            return self.predicate.text
        return " ".join(token.text for token in self.predicate_tokens)

    @property
    def roleset(self) -> str:
        return self.proposition.roleset

    @property
    def lemma(self) -> str:
        """The roleset without its sense number."""
        return self.roleset.rsplit(".", 1)[0]

    @property
    def description(self) -> str | None:
        """The roleset's meaning, where the frame files are installed and have it."""
        return describe_roleset(self.roleset)

    @property
    def tag(self) -> str:
        return self.proposition.tag or self.predicate.tag_

    @property
    def pos(self) -> str | None:
        """One of "verb", "noun", "adjective" and "adverb", where the tag says so."""
        return _POS_OF_TAG.get(self.tag[:2])

    @property
    def is_auxiliary(self) -> bool:
        return not self.proposition.roles and self.lemma in _AUXILIARIES

    @property
    def is_negated(self) -> bool:
        return "ARGM-NEG" in self

    @property
    def arguments(self) -> list[Argument]:
        """Each contiguous piece under its own label, `C-ARG1` included."""
        return [Argument(self, role.label, (role,)) for role in self.proposition.roles]

    @property
    def whole_arguments(self) -> list[Argument]:
        """The arguments, with each `C-X` joined to the latest `X`, or made `X` if there is none."""
        if not any(role.label.startswith("C-") for role in self.proposition.roles):
            return sorted(self.arguments, key=lambda argument: argument.pieces[0][1:3])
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


def frames_of(source: Doc | Span | Token) -> list[Frame]:
    """The frames whose predicates lie in `source`, in text order."""
    doc = source.doc
    tokens = [source] if isinstance(source, Token) else source
    return [Frame(doc, proposition) for proposition in propositions_at(doc, tokens)]


for _owner in (Doc, Span, Token):
    _owner.set_extension("srl", getter=frames_of, force=True)


Row = dict[str, Any]


class FrameData:
    """Describes the frames that lie in `source`.

    Args:
        origin: Added to every character offset, for a Doc that is a piece of a longer text.
        names: Remembers descriptions. Docs that are exported together can share one.
    """

    def __init__(
        self, source: Doc | Span, origin: int = 0, names: dict[Any, Any] | None = None
    ) -> None:
        tokens = list(source)
        self._first = tokens[0].i if tokens else 0
        self._origin = origin + (tokens[0].idx if tokens else 0)
        self.whole_text = "".join([token.text_with_ws for token in tokens])
        self._starts = [origin + token.idx for token in tokens]
        self._ends = [start + len(token) for start, token in zip(self._starts, tokens, strict=True)]
        self._names = {} if names is None else names
        # Where each sentence starts, and then where the last one ends.
        self.edges = [self._first, *(token.i for token in tokens[1:] if token.is_sent_start)]
        self.edges += [self._first + len(tokens)] if tokens else []

    def text(self, start: int, end: int) -> str:
        first, origin = self._first, self._origin
        return self.whole_text[
            self._starts[start - first] - origin : self._ends[end - 1 - first] - origin
        ]

    def place(self, start: int, end: int) -> dict[str, int]:
        return {
            "start": start,
            "end": end,
            "start_char": self._starts[start - self._first],
            "end_char": self._ends[end - 1 - self._first],
        }

    def sentence_index(self, token: int) -> int:
        return bisect_right(self.edges, token) - 1

    def frame(self, frame: Frame) -> Row:
        predicate = frame.proposition.predicate
        start, end = self._sentence(frame)
        return {
            "predicate": frame.predicate_text,
            "roleset": frame.roleset,
            "description": self._name(describe_roleset, frame.roleset),
            "pos": frame.pos,
            **self.place(predicate, predicate + 1),
            "particles": [self.place(i, i + 1) for i in frame.proposition.particles],
            "sentence": self.text(start, end).rstrip(),
            "sentence_start_char": self._starts[start - self._first],
            "arguments": [self.argument(argument) for argument in frame.whole_arguments],
        }

    def argument(self, argument: Argument) -> Row:
        roleset, label = argument.frame.roleset, argument.label
        places = [self.place(piece.start, piece.end) for piece in argument.pieces]
        after, after_head, antecedent = argument.object, argument.object_head, argument.antecedent
        return {
            "label": label,
            "description": self._name(describe_role, roleset, label),
            "verbnet": self._name(verbnet_role, roleset, label),
            "text": self.argument_text(argument),
            "score": argument.score,
            "start_char": places[0]["start_char"],
            "end_char": places[-1]["end_char"],
            "head": argument.head.text,
            "object": None if after is None else self.text(after.start, after.end),
            "object_head": None if after_head is None else after_head.text,
            "antecedent": None if antecedent is None else self.argument_text(antecedent),
            "spans": places,
        }

    def argument_text(self, argument: Argument) -> str:
        return " ".join([self.text(piece.start, piece.end) for piece in argument.pieces])

    def _sentence(self, frame: Frame) -> tuple[int, int]:
        first, last = extent([frame.proposition], self.edges[-1])
        start = self.edges[self.sentence_index(first)]
        end = self.edges[self.sentence_index(last) + 1]
        if end - start > MAX_SENTENCE:
            window = frame.sentence
            return window.start, window.end
        return start, end

    def _name(self, *call: Any) -> str | None:
        """The result of a function and its arguments, which looks at the disk each time."""
        if call not in self._names:
            function: Callable[..., str | None] = call[0]
            self._names[call] = function(*call[1:])
        return self._names[call]
