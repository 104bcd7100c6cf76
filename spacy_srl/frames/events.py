"""A light verb and its noun, as in "made a decision", are one event."""

from __future__ import annotations

from collections.abc import Sequence

from ..labels import LIGHT_VERB, TRUE_PREDICATE, in_text_order
from ..records import Proposition, Role


def light_verb_pairs(propositions: Sequence[Proposition]) -> list[tuple[int, int]]:
    """The index of each light verb, with its noun's. Either may be the one that names the other."""
    links = [
        (number, role)
        for number, proposition in enumerate(propositions)
        for role in proposition.roles
        if role.label in (LIGHT_VERB, TRUE_PREDICATE)
    ]
    if not links:
        return []
    at = {proposition.predicate: number for number, proposition in enumerate(propositions)}
    pairs = set()
    for number, role in links:
        others = [at[i] for i in range(role.start, role.end) if at.get(i, number) != number]
        for other in others[-1:] if role.head not in at else [at[role.head]]:
            pairs.add((other, number) if role.label == LIGHT_VERB else (number, other))
    return sorted(pairs)


def with_roles_of(proposition: Proposition, other: Proposition) -> Proposition:
    """`proposition`, with those roles of its partner in an event that it has room for."""
    taken = [(i, i + 1) for i in (proposition.predicate, other.predicate, *proposition.particles)]
    taken += [(role.start, role.end) for role in proposition.roles]

    def is_free(role: Role) -> bool:
        return not any(start < role.end and role.start < end for start, end in taken)

    roles = in_text_order([*proposition.roles, *filter(is_free, other.roles)])
    return proposition._replace(roles=tuple(roles))
