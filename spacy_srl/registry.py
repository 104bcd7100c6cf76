"""The functions that a recipe can name. A model file names them too, and can name nothing else."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import catalogue

from .errors import SrlError

features = catalogue.create("spacy_srl", "features")
labelers = catalogue.create("spacy_srl", "labelers")
decoders = catalogue.create("spacy_srl", "decoders")


class Needs(NamedTuple):
    """What a feature or a decoder must be given."""

    # The class of candidates that a feature reads. The default stands for any.
    reads: type = object
    entities: bool = False
    # The role head's scores and vectors.
    proposals: bool = False
    # The feature is the candidates' `history`, so these are labeled one after another.
    history: bool = False
    verb_clusters: bool = False
    # For a decoder: a fitted model of argument sequences.
    sequences: bool = False


def feature(function: Callable | None = None, **needs: Any) -> Any:
    """Register a feature under its function's name: `@feature`, or `@feature(entities=True)`.

    The keywords are the fields of `Needs`.
    """
    return _register(features, function, **needs)


def decoder(function: Callable | None = None, **needs: Any) -> Any:
    """Register a decoder, as `feature` does a feature."""
    return _register(decoders, function, **needs)


def _register(registry: catalogue.Registry, function: Any, **needs: Any) -> Any:
    if function is None:
        return partial(_register, registry, **needs)
    function.needs = Needs(**needs)
    return registry.register(function.__name__, func=function)


def needs_of(registry: catalogue.Registry, name: str) -> Needs:
    """What the function of that name declared when it was registered."""
    return getattr(find(registry, name), "needs", Needs())


def find(registry: catalogue.Registry, name: str) -> Any:
    """The function of that name, or an error that lists the known ones."""
    try:
        return registry.get(name)
    except catalogue.RegistryError:
        kind, known = registry.namespace[-1].removesuffix("s"), sorted(registry.get_all())
        raise SrlError(
            f"there is no {kind} {name!r}; register it first, or use one of: {', '.join(known)}"
        ) from None
