"""Semantic role labeling for spaCy: who did what to whom, when and where."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import corpus, errors, export, frames, recipe, records, registry, scoring
    from .errors import SrlError
    from .export import argument_rows, frame_dicts, frame_rows, to_span_group, triples
    from .frames import Argument, Frame, FrameFilter
    from .pipeline.allennlp import Predictor
    from .rolesets.descriptions import describe_role
    from .rolesets.installed import use_frame_files
    from .visualize import render, stream_page

__all__ = [
    "Argument",
    "Frame",
    "FrameFilter",
    "Predictor",
    "SrlError",
    "argument_rows",
    "corpus",
    "describe_role",
    "errors",
    "export",
    "frame_dicts",
    "frame_rows",
    "frames",
    "recipe",
    "records",
    "registry",
    "render",
    "scoring",
    "stream_page",
    "to_span_group",
    "triples",
    "use_frame_files",
]

# Every spaCy pipeline imports this package through its entry points, so names load on first use.
# Those of `__all__` that aren't here are modules.
_MODULE_OF = {
    "Argument": "frames",
    "Frame": "frames",
    "FrameFilter": "frames",
    "Predictor": "pipeline.allennlp",
    "SrlError": "errors",
    "argument_rows": "export",
    "describe_role": "rolesets.descriptions",
    "frame_dicts": "export",
    "frame_rows": "export",
    "render": "visualize",
    "stream_page": "visualize",
    "to_span_group": "export",
    "triples": "export",
    "use_frame_files": "rolesets.installed",
}


def __getattr__(name: str) -> Any:
    if name in _MODULE_OF:
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
