"""Frames and arguments. Importing this registers `._.srl` on Docs, Spans and Tokens."""

from ..doc.storage import load_propositions, store_propositions
from .data import FrameData
from .extensions import register_extensions
from .filters import FrameFilter
from .views import Argument, Frame, as_frames, frames_of

__all__ = [
    "Argument",
    "Frame",
    "FrameData",
    "FrameFilter",
    "as_frames",
    "frames_of",
    "load_propositions",
    "store_propositions",
]

register_extensions()
