"""Frames as plain data, cut from one copy of the text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc, Span

from ..doc.context import MAX_SENTENCE, RUN_MARGIN
from ..labels import extent
from ..rolesets.descriptions import describe_role, describe_roleset, verbnet_role

if TYPE_CHECKING:
    from .views import Argument, Frame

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
        self._first = source.start if isinstance(source, Span) else 0
        self.whole_text = source.text_with_ws
        columns = source.to_array([IDX, LENGTH, SENT_START])  # type: ignore[union-attr]
        starts, lengths, breaks = columns.astype(np.int64).T
        self._starts = (starts + origin).tolist()
        self._ends = (starts + lengths + origin).tolist()
        self._origin = self._starts[0] if self._starts else origin
        self._names = {} if names is None else names
        # Where each sentence starts, and then where the last one ends.
        later = np.flatnonzero(breaks[1:] == 1) + self._first + 1
        self.edges = [self._first, *later.tolist()]
        self.edges += [self._first + len(source)] if len(source) else []

    def text(self, start: int, end: int) -> str:
        """The text of a stretch of tokens."""
        first, origin = self._first, self._origin
        return self.whole_text[
            self._starts[start - first] - origin : self._ends[end - 1 - first] - origin
        ]

    def joined(self, stretches: Iterable[tuple[int, int]]) -> str:
        """The text of several stretches. Only those that touch in the Doc touch here."""
        parts, previous = [], None
        for start, end in stretches:
            left, right = self.characters(start, end)
            if previous is not None and previous != left:
                parts.append(" ")
            parts.append(self.whole_text[left - self._origin : right - self._origin])
            previous = right
        return "".join(parts)

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """The character offsets of a stretch of tokens."""
        return self._starts[start - self._first], self._ends[end - 1 - self._first]

    def place(self, start: int, end: int) -> dict[str, int]:
        """A stretch of tokens, by token and by character."""
        return {
            "start": start,
            "end": end,
            "start_char": self._starts[start - self._first],
            "end_char": self._ends[end - 1 - self._first],
        }

    def sentence_index(self, token: int) -> int:
        """The number of a token's sentence."""
        return bisect_right(self.edges, token) - 1

    def frame(self, frame: Frame) -> Row:
        """What `Frame.to_dict` gives."""
        predicate = frame.proposition.predicate
        start, end = self.sentence_of(frame)
        return {
            "predicate": frame.predicate_text,
            "roleset": frame.roleset,
            "lemma": frame.lemma,
            "description": self._name(describe_roleset, frame.roleset),
            "pos": frame.pos,
            "negation": self.negation(frame),
            **self.place(predicate, predicate + 1),
            "particles": [self.place(i, i + 1) for i in frame.proposition.particles],
            "sentence": self.text(start, end).rstrip(),
            "sentence_start_char": self._starts[start - self._first],
            "arguments": [self.argument(argument) for argument in frame.whole_arguments],
        }

    def argument(self, argument: Argument) -> Row:
        """What `Argument.to_dict` gives."""
        roleset, label = argument.frame.roleset, argument.label
        places = [self.place(piece.start, piece.end) for piece in argument.pieces]
        after, antecedent = argument.object, argument.antecedent
        after_head = None if after is None else argument.object_head
        description, verbnet = self._name(_role_names, roleset, label)
        return {
            "label": label,
            "description": description,
            "verbnet": verbnet,
            "text": self.argument_text(argument),
            "score": argument.score,
            "start_char": places[0]["start_char"],
            "end_char": places[-1]["end_char"],
            "head": argument.head.text,
            "content_head": argument.content_head.text,
            "object": None if after is None else self.text(after.start, after.end),
            "object_head": None if after_head is None else after_head.text,
            "antecedent": None if antecedent is None else self.argument_text(antecedent),
            "spans": places,
        }

    def argument_text(self, argument: Argument) -> str:
        """What `Argument.text` gives."""
        return " ".join([self.text(piece.start, piece.end) for piece in argument.pieces])

    def negation(self, frame: Frame) -> str | None:
        """The text of `Frame.negation`."""
        return self.listed([(span.start, span.end) for span in frame.negation])

    def listed(self, stretches: Iterable[tuple[int, int]]) -> str | None:
        """The texts of some stretches in one cell."""
        return "; ".join([self.text(*stretch) for stretch in stretches]) or None

    def sentence_of(self, frame: Frame) -> tuple[int, int]:
        """The tokens of `Frame.sentence`."""
        return self.sentence_around(*extent([frame.proposition], self.edges[-1]))

    def sentence_around(self, first: int, last: int) -> tuple[int, int]:
        """The sentence from one token to another or, if it is very long, a few tokens more."""
        start = self.edges[self.sentence_index(first)]
        end = self.edges[self.sentence_index(last) + 1]
        if end - start > MAX_SENTENCE:
            return max(first - RUN_MARGIN, start), min(last + 1 + RUN_MARGIN, end)
        return start, end

    def _name(self, *call: Any) -> Any:
        """The result of a function and its arguments, which looks at the disk each time."""
        if call not in self._names:
            function: Callable[..., Any] = call[0]
            self._names[call] = function(*call[1:])
        return self._names[call]


def _role_names(roleset: str, label: str) -> tuple[str, str | None]:
    return describe_role(roleset, label), verbnet_role(roleset, label)
