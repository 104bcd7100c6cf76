"""Frames as HTML in displaCy's span style, with no scripts and no requests.

displaCy's own renderer has no hover text, leaves labels unescaped and lets a long label cover
the next one, so the markup is ours.
"""

from .colours import COLOURS
from .page import Layout, render, stream_page

__all__ = ["COLOURS", "Layout", "render", "stream_page"]
