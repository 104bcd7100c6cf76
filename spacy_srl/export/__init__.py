"""Frames as plain dicts, flat rows, triples and span groups."""

from .documents import argument_rows, frame_dicts, frame_rows, to_span_group, triples
from .tables import ARGUMENT_COLUMNS, FRAME_COLUMNS, TRIPLE_COLUMNS, DocExport

__all__ = [
    "ARGUMENT_COLUMNS",
    "FRAME_COLUMNS",
    "TRIPLE_COLUMNS",
    "DocExport",
    "argument_rows",
    "frame_dicts",
    "frame_rows",
    "to_span_group",
    "triples",
]
