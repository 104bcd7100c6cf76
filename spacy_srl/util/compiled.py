"""The decorator for numba kernels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and cache beside the source or else in the user's cache folder."""
    try:
        return njit(cache=True, nogil=True)(function)
    except RuntimeError:
        # numba found no folder that it may write to.
        return njit(nogil=True)(function)
