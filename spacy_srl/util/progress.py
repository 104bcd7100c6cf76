"""Progress on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, title: str, **settings: Any) -> tqdm:
    """A bar that a terminal sees soon and often, and a log file seldom."""
    delay, interval = (1, 0.2) if sys.stderr.isatty() else (10, 20)
    return tqdm(
        items, title, delay=delay, mininterval=interval, maxinterval=60, leave=False, **settings
    )
