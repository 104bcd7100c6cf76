"""The unfinished sentence that a list continues, as in "The Supplier shall not:"."""

from __future__ import annotations

import re

from .markup import HIDDEN

# The model reads a stem again for each item, so a longer one is left to stand alone.
MAX_STEM_CHARACTERS = 600

_MODAL = r"(?:shall|will|must|may|might|can|cannot|could|should|would|not|never|\w+n['’]t)"
_ADVERB = r"(?:\w+ly|also|either|then|not|never|always|only)"
_ASIDE = r"(?:,|\s(?:at|in|on|under|upon|during|within|without|with|for)\s)[^:;]*"
# Words that can't end a sentence, and so need no colon to announce a list.
_UNFINISHED = re.compile(
    rf"""\b(?:{_MODAL}(?:\s+{_ADVERB})*(?:{_ASIDE})?
    | (?:to|that|if|unless|whether|who|which)(?:\s+{_ADVERB})*
    | no\s+\w+\s+{_MODAL}(?:\s+\w+){{1,3}}  # "In no event shall the Seller"
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_ANNOUNCING = re.compile(
    r"\s(?:is|are|was|were|be|has|have|for|from|by|of|with|when|where|as|includes?|including"
    r"|means|contains?|requires?|provides?|supports?|covers?|you|we|it|they)$",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"(?:\s+do\s+(?:\w+\s+of\s+)?the\s+following(?:\s+things)?)?[\s\0:—–-]*$")
_ITEM_TAIL = re.compile(r"[;,][\s\0]*(?:and/or|and|or|nor)?[\s\0]*$")
_TAIL_CHARACTERS = 60


def stem_length(sentence: str, item: str) -> int:
    """How much of the sentence before a list its items continue: 0 if it is no stem.

    `item` is the start of the first item's text.

    >>> stem_length("Guests may not:", "Smoke"), stem_length("Follow these steps:", "log in")
    (14, 0)
    """
    if len(sentence) > MAX_STEM_CHARACTERS:
        return 0
    lead_in = _LEAD_IN.search(sentence, max(len(sentence) - _TAIL_CHARACTERS, 0))
    length = lead_in.start() if lead_in else len(sentence)
    stem = sentence[:length].replace(HIDDEN, "")
    if _UNFINISHED.search(stem):
        return length
    # After "The features are:", an item with a capital is often a sentence of its own.
    has_colon = length < len(sentence.rstrip(HIDDEN))
    return length if has_colon and item[:1].islower() and _ANNOUNCING.search(stem) else 0


def item_length(item: str) -> int:
    """An item's length without the "; and" that leads to the next."""
    tail = _ITEM_TAIL.search(item, max(len(item) - _TAIL_CHARACTERS, 0))
    return tail.start() if tail else len(item)
