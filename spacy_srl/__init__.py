"""Semantic role labeling for spaCy: who did what to whom, when and where."""

from __future__ import annotations

from importlib import import_module
from typing import Any

# Every spaCy pipeline imports this package through its entry points, so names load on first use.
_MODULE_OF = {
    "Argument": "frames",
    "Frame": "frames",
    "Predictor": "pipeline.allennlp",
    "SrlError": "errors",
    "argument_rows": "export",
    "describe_role": "rolesets.descriptions",
    "frame_dicts": "export",
    "frame_rows": "export",
    "render": "visualize",
    "stream_page": "visualize",
    "to_span_group": "export",
    "use_frame_files": "rolesets.installed",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
