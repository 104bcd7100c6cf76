"""Choosing frames, the same way for every export, the view and the command line."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypedDict

from ..errors import SrlError
from ..labels import POS_OF_TAG, in_text_order
from .views import Frame

Names = str | Iterable[str] | None


class FilterOptions(TypedDict, total=False):
    """The keywords of `FrameFilter`, for functions that pass them on."""

    lemmas: Names
    rolesets: Names
    pos: Names
    min_score: float | None
    skip_empty: bool


class FrameFilter:
    """Keeps the frames that meet every condition. With none, it keeps all.

    Args:
        lemmas: One lemma or several, such as "buy" or "turn down".
        rolesets: One roleset or several, such as "buy.01".
        pos: One or several of "verb", "noun", "adjective" and "adverb".
        min_score: Leave out arguments, rows of `frame_rows` and triples that score less.
        skip_empty: Leave out frames with no arguments.
    """

    def __init__(
        self,
        *,
        lemmas: Names = None,
        rolesets: Names = None,
        pos: Names = None,
        min_score: float | None = None,
        skip_empty: bool = False,
    ) -> None:
        self.lemmas = _name_set(lemmas)
        self.rolesets = _name_set(rolesets)
        self.pos = _name_set(pos)
        self.min_score = min_score or 0.0
        self.skip_empty = skip_empty
        known = dict.fromkeys(POS_OF_TAG.values())
        if unknown := (self.pos or set()) - set(known):
            raise SrlError(f"pos is {min(unknown)!r}; choose from {', '.join(known)}")
        if senseless := [name for name in self.rolesets or () if "." not in name]:
            raise SrlError(f"{min(senseless)!r} is no roleset, like 'buy.01'; filter by lemmas")
        if not 0 <= self.min_score <= 1:
            raise SrlError(f"min_score is {min_score}; use a probability from 0 to 1")

    def allows(self, lemma: str, roleset: str | None, pos: str | None) -> bool:
        """Whether a predicate has the wanted lemma, roleset and part of speech."""
        return (
            (self.lemmas is None or _normalized(lemma) in self.lemmas)
            and (self.rolesets is None or _normalized(roleset or "") in self.rolesets)
            and (self.pos is None or pos in self.pos)
        )

    def matches(self, frame: Frame) -> bool:
        """Whether a frame is wanted, whatever its scores."""
        if self.skip_empty and not frame.proposition.roles:
            return False
        is_open = self.lemmas is None and self.rolesets is None and self.pos is None
        return is_open or self.allows(frame.lemma, frame.roleset, frame.pos)

    def select(self, frames: Iterable[Frame]) -> list[Frame]:
        """The wanted frames, less their unlikely arguments."""
        if self.min_score:
            frames = map(self._pruned, frames)
        return [frame for frame in frames if self.matches(frame)]

    def _pruned(self, frame: Frame) -> Frame:
        # Without its "not", a frame would say the opposite.
        kept = [
            piece
            for argument in frame.whole_arguments
            if argument.score >= self.min_score or argument.label == "ARGM-NEG"
            for piece in argument.pieces
        ]
        roles = tuple(in_text_order(kept))
        return replace(frame, proposition=frame.proposition._replace(roles=roles))


def _name_set(names: Names) -> set[str] | None:
    if names is None:
        return None
    return set(map(_normalized, [names] if isinstance(names, str) else names))


def _normalized(name: str) -> str:
    return "_".join(name.lower().replace("-", "").split())
