"""Where labels go under running text, which can't make room for them.

Lengths are in ems of the text, and follow the fonts in view.css.
"""

from __future__ import annotations

import re
from itertools import accumulate, pairwise

_LABEL_CHARACTER = 0.41
_LABEL_PADDING = 0.47
# A character is taken to be no wider than it is in Arial, so errors move labels apart.
_WIDTHS = {
    **dict.fromkeys(" ftrI.,:;!-()/", 0.27),
    **dict.fromkeys("abdeghnopqu0123456789", 0.55),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZ", 0.61),
    **dict.fromkeys("mwMW", 0.72),
}
_NARROWEST = 0.19
# Labels that start more characters apart than this have room enough.
_REACH = 40
_WHITESPACE = re.compile(r"\s+")


def label_shifts(text: str, starts: list[int], labels: list[str]) -> list[float]:
    """How far right of its start in `text` each label goes, so that none covers the next."""
    gaps = [_width(text[start : min(end, start + _REACH)]) for start, end in pairwise(starts)]
    overhangs = [
        len(label) * _LABEL_CHARACTER + _LABEL_PADDING - gap
        for label, gap in zip(labels, gaps, strict=False)
    ]
    # Pushing labels only right would part them, as would only left. Half of each stays closest.
    rightward, leftward = _pushes(overhangs), _pushes(overhangs[::-1])[::-1]
    return [(right - left) / 2 for right, left in zip(rightward, leftward, strict=True)]


def _pushes(overhangs: list[float]) -> list[float]:
    """How far each label is pushed by those before it."""
    return list(accumulate(overhangs, lambda push, more: max(push + more, 0.0), initial=0.0))


def _width(text: str) -> float:
    return sum([_WIDTHS.get(character, _NARROWEST) for character in _WHITESPACE.sub(" ", text)])
