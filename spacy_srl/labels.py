"""Role labels in their several spellings, and the checks that every proposition passes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .errors import Malformed, SrlError, quoted
from .records import Proposition, Role

_PROPBANK_LABEL = re.compile(r"((?:[RC]-)*)A(?:RG)?([0-9AM])(-[A-Z]+)?")
_ANY_LABEL = re.compile(r"\w[\w.:/-]{0,63}")
_NUMBERED = re.compile(r"ARG[0-9A](?=-)")
POS_OF_TAG = {"VB": "verb", "MD": "verb", "NN": "noun", "JJ": "adjective", "RB": "adverb"}
VERB_LABELS = ("V", "C-V")
# In "made a decision", the noun has the verb as the first, and the verb the noun as the second.
LIGHT_VERB = "ARGM-LVB"
TRUE_PREDICATE = "ARGM-PRR"
# PropBank's own mark for a sense that nobody chose.
UNKNOWN_SENSE = "XX"


@lru_cache(maxsize=4096)
def normalize_label(label: str) -> str:
    """Spell `A0`, `R-AM-TMP` and `Arg1` as `ARG0`, `R-ARGM-TMP` and `ARG1`. Others stay."""
    if match := _PROPBANK_LABEL.fullmatch(label.upper()):
        return f"{match[1]}ARG{match[2]}{match[3] or ''}"
    if not _ANY_LABEL.fullmatch(label):
        raise Malformed(f"{quoted(label)} is not a label: use letters, digits and hyphens")
    return label


def short_label(label: str) -> str:
    """The CoNLL-2005 spelling: `A0` for `ARG0`."""
    match = _PROPBANK_LABEL.fullmatch(label)
    return f"{match[1]}A{match[2]}{match[3] or ''}" if match else label


def in_text_order(roles: Iterable[Role]) -> list[Role]:
    """The roles sorted by start, and then by end."""
    return sorted(roles, key=lambda role: (role.start, role.end))


def runs(positions: Iterable[int]) -> list[tuple[int, int]]:
    """The (start, end) of each stretch of consecutive positions."""
    stretches: list[tuple[int, int]] = []
    for position in sorted(set(positions)):
        start = stretches.pop()[0] if stretches and stretches[-1][1] == position else position
        stretches.append((start, position + 1))
    return stretches


def verb_roles(proposition: Proposition) -> list[Role]:
    """The predicate and its particles as `V` and `C-V` spans."""
    stretches = runs((proposition.predicate, *proposition.particles))
    return [Role("C-V" if index else "V", *span) for index, span in enumerate(stretches)]


def overlap(roles: Iterable[Role]) -> tuple[Role, Role] | None:
    """The first two roles that share a token."""
    return next(((a, b) for a, b in pairwise(in_text_order(roles)) if b.start < a.end), None)


def build_proposition(
    predicate: int, roleset: str, spans: Sequence[Role], tag: str = ""
) -> Proposition:
    """Make a proposition from spans among which `V` and `C-V` mark the predicate's tokens."""
    verb = {i for span in spans if span.label in VERB_LABELS for i in range(span.start, span.end)}
    roles = in_text_order(span for span in spans if span.label not in VERB_LABELS)
    return Proposition(predicate, roleset, tuple(roles), tuple(sorted(verb - {predicate})), tag)


class WholeArgument(NamedTuple):
    """An argument with its `C-` pieces."""

    label: str
    pieces: tuple[Role, ...]

    @property
    def spans(self) -> tuple[tuple[int, int], ...]:
        """The (start, end) of each piece."""
        return tuple((piece.start, piece.end) for piece in self.pieces)


def join_continuations(roles: Iterable[Role]) -> list[WholeArgument]:
    """Join each `C-X` to the latest `X`, or make it an `X` if there is none.

    >>> [whole.spans for whole in join_continuations([Role("ARG1", 0, 2), Role("C-ARG1", 4, 6)])]
    [((0, 2), (4, 6))]
    """
    arguments: list[tuple[str, list[Role]]] = []
    latest: dict[str, list[Role]] = {}
    for role in in_text_order(roles):
        label = role.label.removeprefix("C-")
        if label != role.label and label in latest:
            latest[label].append(role)
        else:
            latest[label] = [role]
            arguments.append((label, latest[label]))
    return [WholeArgument(label, tuple(pieces)) for label, pieces in arguments]


def has_sense(proposition: Proposition) -> bool:
    """Whether the roleset names a sense, unlike "" and "give.XX"."""
    return proposition.roleset.rpartition(".")[2] not in ("", UNKNOWN_SENSE)


def base_label(label: str) -> str:
    """The role behind a label: `ARG1` for `R-ARG1`, `C-ARG1` and `ARG1-DSP`."""
    while label.startswith(("R-", "C-")):
        label = label[2:]
    numbered = _NUMBERED.match(label)
    return numbered[0] if numbered else label


def extent(propositions: list[Proposition], length: int) -> tuple[int, int]:
    """The first and last token that the propositions mention."""
    positions: list[int] = []
    for proposition in propositions:
        positions += (proposition.predicate, *proposition.particles)
        for role in proposition.roles:
            if role.start >= role.end:
                raise SrlError(f"{role} covers no tokens: `end` is exclusive")
            positions += (role.start, role.end - 1)
            positions += [i for i in (role.head, role.object_start, role.object_head) if i != -1]
    first, last = min(positions), max(positions)
    if first < 0 or last >= length:
        raise SrlError(f"{propositions} points outside the Doc's {length} tokens")
    return first, last


def pos_of(tag: str) -> str | None:
    """The part of speech of a Penn Treebank tag, if it is one that a predicate can have."""
    return POS_OF_TAG.get(tag[:2])
