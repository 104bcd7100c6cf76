"""A recipe: the choices that make one labeler differ from another. `configs/` holds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from .errors import SrlError

_CHOICES = {
    "candidates": ("proposals", "nodes"),
    "trees": ("predicted", "gold"),
    "predicates": ("all", "verbs"),
}
_DEFAULT_FEATURES = (
    "role_scores span_vector role_guess predicate sense allowed_roles path phrase_type position "
    "voice head_word head_pos pp_noun_head node_count"
)


@dataclass(frozen=True)
class Recipe:
    """The defaults are the bundled model's. docs/training.md describes each field."""

    labeler: str = "constituents"
    candidates: str = "proposals"
    identification: list[str] = field(default_factory=list)
    classification: list[str] = field(default_factory=_DEFAULT_FEATURES.split)
    decoder: str = "constrained"
    trees: str = "predicted"
    predicates: str = "all"
    cost: float = 0.0007
    bits: int = 20
    smallest_weight: float = 0.0005

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise SrlError(f"recipe: {name} is {getattr(self, name)!r}; use one of {choices}")
        if not (isinstance(self.bits, int) and 10 <= self.bits <= 26):
            raise SrlError(f"recipe: bits is {self.bits!r}; use a whole number from 10 to 26")
        if not (isinstance(self.cost, int | float) and self.cost > 0):
            raise SrlError(f"recipe: cost is {self.cost!r}; use a number above 0")
        if not self.classification:
            raise SrlError("recipe: classification names no feature")

    @classmethod
    def from_config(cls, settings: Mapping[str, Any]) -> Recipe:
        known = [field.name for field in fields(cls)]
        if unknown := sorted(set(settings) - set(known)):
            raise SrlError(f"recipe: there is no setting {unknown[0]!r}; use {', '.join(known)}")
        return cls(**settings)

    @property
    def is_neural(self) -> bool:
        """Whether anything but trees and tags is taken from the parser."""
        return self.labeler == "constituents" and self.candidates == "proposals"

    @property
    def entity_features(self) -> list[str]:
        used = {*self.identification, *self.classification}
        return sorted(used & {"named_entities", "chunk_entity"})
