"""Whether a frame is denied. PropBank's `ARGM-NEG` misses "nobody", and marks "not only"."""

from __future__ import annotations

from spacy.tokens import Doc

from ..records import CORE, Proposition, Role, Stretch
from .words import AUXILIARIES, MODALS, NOT, plain

_NEGATIVE_OPENERS = frozenset("no none nobody noone nothing neither not".split())
_NEGATIVE_ADVERBS = frozenset("never nowhere neither nor".split())
_NEGATIVES = _NEGATIVE_OPENERS | _NEGATIVE_ADVERBS
# After a negative word, these affirm: "not only", "no fewer than", "nothing but", "no doubt".
_AFFIRMING = {
    "not": ("only", "just", "merely", "simply", "solely", "least", "until", "to mention"),
    "no": ("fewer than", "less than", "more than", "later than", "sooner", "doubt", "matter", "."),
    "none": ("but", "other than", "the less"),
    "nothing": ("but", "less than", "short of", "more than"),
    "nobody": ("but",),
}
# Prepositions whose negative object denies the verb wherever they stand: "by no means".
_DENYING_NOUNS = frozenset(
    "event case circumstance circumstances means way account point condition conditions".split()
)
_VERBS_THAT_INVERT = AUXILIARIES | MODALS


def find_negation(doc: Doc, proposition: Proposition, verb_group: list[int]) -> list[Stretch]:
    """The words that deny a proposition, given those that stand above its verb."""
    found = []
    for role in proposition.roles:
        if role.label == "ARGM-NEG":
            if not _affirms(doc, role.start):
                found.append((role.start, role.end))
        elif denial := _denial_in(doc, role, proposition, verb_group):
            found.append(denial)
    if found:
        return found
    # The labeler may leave out a "not" that two verbs share, and takes "nor" for a conjunction.
    found = [(i, i + 1) for i in verb_group if plain(doc[i]) in NOT and not _affirms(doc, i)]
    opening = min([proposition.predicate, *verb_group])
    if (
        proposition.tag[:2] in ("VB", "")
        and opening
        and doc[opening - 1].lower_ in ("neither", "nor")
    ):
        found.insert(0, (opening - 1, opening))
    return found


def _denial_in(
    doc: Doc, role: Role, proposition: Proposition, verb_group: list[int]
) -> Stretch | None:
    first = doc[role.start].lower_
    if first in _NEGATIVES:
        if _affirms(doc, role.start):
            return None
        if CORE.match(role.label):
            is_denial = first in _NEGATIVE_OPENERS and _is_own(role, proposition, verb_group)
        else:
            is_longer = role.end - role.start > 1 and doc[role.start + 1].lower_ == "longer"
            is_adverb = first in _NEGATIVE_ADVERBS or is_longer
            is_denial = is_adverb or _is_fronted(doc, role, proposition)
        return (role.start, role.start + 1) if is_denial else None
    if role.end - role.start < 2 or doc[role.start + 1].lower_ not in _NEGATIVE_OPENERS:
        return None
    if first == "by" and role.label == "ARG0":
        is_denial = not _affirms(doc, role.start + 1)
    else:
        is_denial = doc[role.end - 1].lower_ in _DENYING_NOUNS and first != "with"
        is_denial = is_denial or (first, doc[role.end - 1].lower_) == ("at", "time")
        is_denial = is_denial or _is_fronted(doc, role, proposition)
    return (role.start, role.end) if is_denial else None


def _affirms(doc: Doc, negative: int) -> bool:
    word = plain(doc[negative])
    following = [token.lower_ for token in doc[negative + 1 : negative + 4] if not token.is_space]
    phrases = _AFFIRMING.get("not" if word == "n't" else word, ())
    return any(" ".join(following[:count]) in phrases for count in (1, 2))


def _is_fronted(doc: Doc, role: Role, proposition: Proposition) -> bool:
    """Only a denial inverts its clause: "At no stage did he", but "With no warning he"."""
    if role.end > proposition.predicate or CORE.match(role.label):
        return False
    following = [token for token in doc[role.end : role.end + 3] if token.text.strip(", \n\r\t")]
    return bool(following) and plain(following[0]) in _VERBS_THAT_INVERT


def _is_own(role: Role, proposition: Proposition, verb_group: list[int]) -> bool:
    """Whether an argument is in the verb's clause. "No man who lies" doesn't deny the lying."""
    if role.start > proposition.predicate:
        return role.label in ("ARG0", "ARG1") or proposition.roleset.startswith("be.")
    if proposition.tag in ("VBG", "VBN") and not verb_group:
        return False
    return not any(
        other.label == f"R-{role.label}"
        or (role.start < other.start < proposition.predicate and CORE.match(other.label))
        for other in proposition.roles
    )
