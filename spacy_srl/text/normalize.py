"""One spelling for the many ways to type the same word."""

from __future__ import annotations

import re
import unicodedata

# Longer words are URLs or noise, and their two ends say all that a model can use.
MAX_WORD_LENGTH = 64

BRACKET_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_ESCAPES = {**BRACKET_ESCAPES, "``": '"', "''": '"'}
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛‹›`´ʼ", "'"),
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys("—―", "--"),
    }
)
# Control characters that aren't white space, soft hyphens, zero-width and direction marks.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ufe00-\ufe0f\ufeff\ud800-\udfff]"
)


def normalize(text: str) -> str:
    """Return `text` with plain punctuation, and without invisible characters or outer space.

    >>> normalize("n\u2019t\u200b")
    "n't"
    """
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text).translate(_PLAIN)).strip()
    return _ESCAPES.get(text, text)


def shorten(word: str) -> str:
    half = MAX_WORD_LENGTH // 2
    return word if len(word) <= MAX_WORD_LENGTH else word[:half] + word[-half:]


def plain_words(words: list[str]) -> list[str]:
    """Normalize a corpus sentence, keeping every position."""
    return [shorten(normalize(word)) or "_" for word in words]
