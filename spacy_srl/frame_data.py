"""Frames as plain data, cut from one copy of the text: a Span's own `text` joins its tokens."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from .roles import describe_role, describe_roleset, verbnet_role
from .sentences import MAX_SENTENCE
from .storage import extent

if TYPE_CHECKING:
    from .frames import Argument, Frame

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
