"""The functions that a recipe can name. A model file names them too, and can name nothing else."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import catalogue

from .errors import SrlError

features = catalogue.create("spacy_srl", "features")
labelers = catalogue.create("spacy_srl", "labelers")
decoders = catalogue.create("spacy_srl", "decoders")

Function = TypeVar("Function", bound=Callable)


def feature(function: Function) -> Function:
    """Register a feature under its function's name."""
    features.register(function.__name__, func=function)
    return function


def find(registry: catalogue.Registry, name: str) -> Any:
    if name not in registry:
        kind, known = registry.namespace[-1][:-1], ", ".join(sorted(registry.get_all()))
        raise SrlError(f"there is no {kind} {name!r}; register it first, or use one of: {known}")
    return registry.get(name)
