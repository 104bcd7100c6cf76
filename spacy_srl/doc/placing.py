"""From the positions of a sentence's words back to those of the Doc's tokens."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..labels import in_text_order
from ..records import Proposition, Role


class Places(NamedTuple):
    """The tokens of a sentence's words.

    Args:
        firsts: Each word's first token.
        lasts: Each word's last token.
        seams: The positions of the words that follow a stem, and so lie apart from it.
        code: The positions of the words that stand for inline code.
    """

    firsts: list[int]
    lasts: list[int]
    seams: Sequence[int] = ()
    code: Sequence[int] = ()

    def on_tokens(self, propositions: Iterable[Proposition]) -> list[Proposition]:
        """The propositions with token positions. A word's head is its last token."""
        if self.lasts == self.firsts and not self.seams and not self.code:
            place = self.firsts.__getitem__
            return [proposition.moved(place) for proposition in propositions]
        return [self._placed(each) for each in propositions if each.predicate not in self.code]

    def _placed(self, proposition: Proposition) -> Proposition:
        predicate = self.lasts[proposition.predicate]
        words = sorted((proposition.predicate, *proposition.particles))
        tokens = (token for at in words for token in range(self.firsts[at], self.lasts[at] + 1))
        return proposition.moved(self.lasts.__getitem__)._replace(
            roles=tuple(piece for role in proposition.roles for piece in self._pieces(role)),
            particles=tuple(token for token in tokens if token != predicate),
        )

    def _pieces(self, role: Role) -> Iterator[Role]:
        """The role, cut where it runs from a stem into an item."""
        label = role.label
        seams = [seam for seam in self.seams if role.start < seam < role.end]
        for start, end in pairwise([role.start, *seams, role.end]):
            has_head = start <= role.head < end
            has_object = has_head and start < role.object_start <= role.object_head < end
            yield Role(
                label,
                self.firsts[start],
                self.lasts[end - 1] + 1,
                role.score,
                self.lasts[role.head] if has_head else -1,
                self.firsts[role.object_start] if has_object else -1,
                self.lasts[role.object_head] if has_object else -1,
            )
            label = "C-" + label.removeprefix("C-")


def merged(propositions: Iterable[Proposition]) -> list[Proposition]:
    """One proposition a token, in text order, with roles that don't collide.

    A token has several where it holds several words, or where it is in a stem, which is read
    once for each item. The later readings add only the roles that lie further on.
    """
    kept: dict[int, Proposition] = {}
    for proposition in propositions:
        first = kept.get(proposition.predicate, proposition._replace(roles=()))
        taken = {first.predicate, *first.particles}
        roles = list(first.roles)
        free = roles[-1].end if roles else 0
        labels = set()
        for role in in_text_order(proposition.roles):
            if role.start < free or any(role.start <= token < role.end for token in taken):
                continue
            if first.roles and role.label.removeprefix("C-") not in labels:
                role = role._replace(label=role.label.removeprefix("C-"))
            if role.object_start <= role.start:
                role = role._replace(object_start=-1, object_head=-1)
            roles.append(role)
            labels.add(role.label)
            free = role.end
        particles = tuple(sorted(taken - {first.predicate}))
        kept[first.predicate] = first._replace(roles=tuple(roles), particles=particles)
    return [kept[predicate] for predicate in sorted(kept)]
