"""A recipe: the choices that make one labeler differ from another. `configs/` holds them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import Field, TypeAdapter, ValidationError

from .errors import SrlError

_DEFAULT_FEATURES = (
    "role_scores span_vector role_guess predicate sense allowed_roles path phrase_type position "
    "voice head_word head_pos pp_noun_head node_count"
)


@dataclass(frozen=True)
class Recipe:
    """The defaults are the bundled model's. docs/training.md describes each field.

    The annotations are the schema that every recipe is checked against.
    """

    labeler: str = "constituents"
    candidates: Literal["proposals", "nodes"] = "proposals"
    identification: Sequence[str] = field(default_factory=list)
    classification: Annotated[Sequence[str], Field(min_length=1)] = field(
        default_factory=_DEFAULT_FEATURES.split
    )
    decoder: str = "constrained"
    trees: Literal["predicted", "gold"] = "predicted"
    predicates: Literal["all", "verbs"] = "all"
    cost: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 0.0007
    bits: Annotated[int, Field(ge=10, le=26)] = 20
    smallest_weight: Annotated[float, Field(allow_inf_nan=False)] = 0.0005

    def __post_init__(self) -> None:
        for name, schema in _schemas().items():
            value = getattr(self, name)
            try:
                schema.validate_python(value, strict=True)
            except ValidationError as error:
                raise SrlError(f"recipe: {name} is {value!r}. {error.errors()[0]['msg']}") from None

    @classmethod
    def from_config(cls, settings: Mapping[str, Any]) -> Recipe:
        """The recipe in a config's block, which may hold no other setting."""
        known = [field.name for field in fields(cls)]
        if unknown := sorted(set(settings) - set(known)):
            raise SrlError(f"recipe: there is no setting {unknown[0]!r}; use {', '.join(known)}")
        return cls(**settings)

    @property
    def features(self) -> list[str]:
        """The features of both stages."""
        return sorted({*self.identification, *self.classification})


@cache
def _schemas() -> dict[str, TypeAdapter]:
    hints = get_type_hints(Recipe, include_extras=True)
    return {name: TypeAdapter(hint) for name, hint in hints.items()}
