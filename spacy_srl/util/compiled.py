"""The decorator for numba kernels."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _DispensableCache(FunctionCache):
    """A damaged file or a full disk costs a compilation, where numba would raise."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # numba would first import its whole compiler, which is a third of our start-up.
            # Compiled code needs only the runtime.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:
            # Damaged files raise almost anything. An empty index lets the next save mend them.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        # Saving reads the index too.
        with suppress(Exception):
            super().save_overload(sig, data)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and cache beside the source or else in the user's cache folder."""
    kernel: Any = njit(nogil=True)(function)
    # numba raises if it finds no folder that it may write to.
    with suppress(RuntimeError):
        # This is what `cache=True` does, which has no public way to choose the class.
        kernel._cache = _DispensableCache(function)
    return kernel
