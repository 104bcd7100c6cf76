"""Roles in plain words: from PropBank's frame files where they are installed, else generic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..labels import base_label
from .installed import find_roleset

if TYPE_CHECKING:
    from ..corpus.frame_files import RoleDefinition


MODIFIER_NAMES = {
    "ARGM-ADJ": "adjectival",
    "ARGM-ADV": "adverbial",
    "ARGM-CAU": "cause",
    "ARGM-COM": "companion",
    "ARGM-CXN": "construction",
    "ARGM-DIR": "direction",
    "ARGM-DIS": "discourse marker",
    "ARGM-DSP": "direct speech",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-LOC": "place",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "purpose",
    "ARGM-PRD": "secondary predicate",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "true predicate",
    "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
}
# What a numbered role means in most rolesets.
_GENERIC_NAMES = {
    "ARG0": "agent",
    "ARG1": "theme",
    "ARG2": "recipient, instrument or attribute",
    "ARG3": "starting point, recipient or attribute",
    "ARG4": "end point",
    "ARG5": "further participant",
    "ARG6": "further participant",
    "ARGA": "causer",
}


def describe_role(roleset: str, label: str) -> str:
    """A role in plain words. A label that isn't PropBank's is its own description.

    >>> describe_role("give.01", "ARGM-TMP")
    'time'
    """
    role = base_label(label)
    if role in MODIFIER_NAMES:
        return MODIFIER_NAMES[role]
    definition = _definition(roleset, role)
    return (definition and definition.description) or _GENERIC_NAMES.get(role, label)


def verbnet_role(roleset: str, label: str) -> str | None:
    """A role's name in VerbNet, where the frame files give one."""
    definition = _definition(roleset, base_label(label))
    return (definition and definition.verbnet) or None


def verbnet_classes(roleset: str) -> list[str]:
    """The VerbNet classes that the frame files link a roleset to."""
    found = find_roleset(roleset)
    return list(found.verbnet) if found else []


def framenet_frames(roleset: str) -> list[str]:
    """The FrameNet frames that the frame files link a roleset to."""
    found = find_roleset(roleset)
    return list(found.framenet) if found else []


def describe_roleset(roleset: str) -> str | None:
    """A roleset's meaning, where the frame files give one."""
    found = find_roleset(roleset)
    return (found and found.name) or None


def _definition(roleset: str, role: str) -> RoleDefinition | None:
    found = find_roleset(roleset) if role in _GENERIC_NAMES else None
    definitions = found.roles if found else ()
    return next((each for each in definitions if f"ARG{each.number}" == role), None)
