"""Semantic role labeling for spaCy: who did what to whom, when and where."""

from __future__ import annotations

from importlib import import_module
from typing import Any

# Every spaCy pipeline imports this package through its entry points, so names load on first use.
_MODULE_OF = {
    "Argument": "frames",
    "Frame": "frames",
    "Predictor": "predictor",
    "SrlError": "errors",
    "render": "visualize",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
