"""Turning a user's token offsets, character offsets or quoted words into token positions."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from ..errors import Malformed, quoted
from ..records import Stretch
from ..text.tokenizer import english_tokenizer
from .sources import MAX_SENTENCE_WORDS

# The start and end of consecutive words.

_CHARACTER_KEYS = ("start_char", "end_char")
_PLAIN_KEYS = ("start", "end")
_MAX_DIGITS = 18
# spaCy's tokenizer goes over a run once for each mark in it. Past this product, a run stays whole.
_MAX_RUN_COST = 50_000


def whole_number(value: Any) -> int | None:
    """`value` as an int. Data frames write 2 as 2.0, and tables as "2"."""
    if isinstance(value, str) and value.isdecimal() and len(value) <= _MAX_DIGITS:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def has_offsets(
    place: dict[str, Any], keys: tuple[str, ...] = _CHARACTER_KEYS + _PLAIN_KEYS
) -> bool:
    """Whether a place gives any offset."""
    return any(place.get(key) is not None for key in keys)


class Locator:
    """Finds spans in a sentence given as words, as raw text, or as both.

    `start` and `end` count words if words were given, and characters otherwise.
    `start_char` and `end_char` count from `origin`, the text's own offset in a longer one.
    """

    def __init__(self, words: list[str] | None, text: str | None, origin: int = 0) -> None:
        # Set by a place whose `start` and `end` are not the tokens at its `start_char`.
        self.has_other_tokens = False
        self._origin = origin
        self._counts_words = words is not None
        self._text = text
        text = text and text.rstrip()
        self.words = _tokenize(text or "") if words is None else words
        self._starts = [] if text is None else _align(self.words, text)
        self._ends = [
            start + len(word) for start, word in zip(self._starts, self.words, strict=False)
        ]
        self.spaces = (
            None if text is None else [text[end : end + 1].isspace() for end in self._ends]
        )
        self._matches: dict[str, list[Stretch]] = {}

    def find(self, place: Any, avoid: int = -1) -> Stretch:
        """The tokens at `place`. Quoted words are not looked for over the token `avoid`."""
        if isinstance(place, str):
            return self._by_text(place, None, avoid)
        if (position := whole_number(place)) is not None and self._counts_words:
            return self._by_words(position, position + 1)
        if not isinstance(place, dict):
            raise Malformed(
                f'{quoted(place)} is no place: quote the words, or give "start" and "end"'
            )
        text = place.get("text")
        occurrence, span = place.get("occurrence"), self._by_offsets(place)
        if span is None:
            if not isinstance(text, str):
                raise Malformed(f'needs "text", or "start" and "end": {quoted(place)}')
            return self._by_text(text, occurrence, avoid)
        if isinstance(text, str):
            if not self.spells([span], text):
                raise Malformed(f"the offsets of {quoted(text)} point at {self.quote(*span)}")
            if occurrence is not None and self._by_text(text, occurrence, avoid) != span:
                raise Malformed(f'the offsets and "occurrence" of {quoted(text)} disagree')
        return span

    def spells(self, pieces: list[Stretch], text: str) -> bool:
        """Whether the pieces, in text order, are `text` but for white space."""
        words = (word for start, end in sorted(pieces) for word in self.words[start:end])
        return _packed("".join(words)) == _packed(text)

    def quote(self, start: int, end: int) -> str:
        """These words, for a message."""
        return quoted(" ".join(self.words[start:end]))

    def _by_offsets(self, place: dict[str, Any]) -> Stretch | None:
        plain = _offsets(place, *_PLAIN_KEYS) if has_offsets(place, _PLAIN_KEYS) else None
        if self._text is None or not has_offsets(place, _CHARACTER_KEYS):
            return plain and (self._by_words if self._counts_words else self._by_characters)(*plain)
        span = self._by_characters(*_offsets(place, *_CHARACTER_KEYS), self._origin)
        if plain and self._counts_words and self._by_words(*plain) != span:
            raise Malformed(
                f'"start" and "end" point at {self.quote(*plain)}, '
                f'but "start_char" and "end_char" at {self.quote(*span)}'
            )
        if plain and not self._counts_words:
            # These count a Doc's tokens. Its tokenizer may be another, so this is no error.
            first, last = self._doc_tokens[span[0]], self._doc_tokens[span[1] - 1]
            self.has_other_tokens |= plain != (first, last + 1)
        return span

    @cached_property
    def _doc_tokens(self) -> list[int]:
        """Each word's position in a Doc, where white space other than one space is a token."""
        text = self._text or ""
        gaps = (text[end:start] for end, start in zip(self._ends, self._starts[1:], strict=False))
        steps = (1 if gap in ("", " ") else 2 for gap in gaps)
        return list(accumulate(steps, initial=int(text[:1].isspace())))

    def _by_words(self, start: int, end: int) -> Stretch:
        if not 0 <= start < end <= len(self.words):
            raise Malformed(
                f"{start} to {end} is no span of the {len(self.words)} words: "
                "count from 0, with the end exclusive"
            )
        return start, end

    def _by_characters(self, start: int, end: int, origin: int = 0) -> Stretch:
        text, given = self._text or "", f"{start} to {end}"
        start, end = start - origin, end - origin
        counting = (
            f'count from the "start_char" of the line, {origin}' if origin else "count from 0"
        )
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise Malformed(f"{given} is no span of the text's {len(text)} characters: {counting}")
        # A selection made with the mouse often takes in a space.
        first, last = bisect_right(self._ends, start), bisect_right(self._starts, end - 1) - 1
        if first > last or self._starts[first] < start or self._ends[last] > end:
            raise Malformed(
                f"characters {given} are {quoted(text[start:end])}, which cuts a word: "
                f"{counting}, with the end exclusive"
            )
        return first, last + 1

    def _by_text(self, text: str, occurrence: Any, avoid: int) -> Stretch:
        if text not in self._matches:
            self._matches[text] = self._search(_packed(text))
        spans = self._matches[text]
        if not spans:
            raise Malformed(f"{quoted(text)} is not in the sentence as whole words")
        if occurrence is not None:
            number = whole_number(occurrence)
            if number is None or not 1 <= number <= len(spans):
                raise Malformed(f'"occurrence" of {quoted(text)} must be 1 to {len(spans)}')
            return spans[number - 1]
        spans = [span for span in spans if not span[0] <= avoid < span[1]] or spans
        if len(spans) > 1:
            raise Malformed(
                f"{quoted(text)} is in the sentence {len(spans)} times: "
                'say which with {"text": ..., "occurrence": 1}, or give offsets'
            )
        return spans[0]

    @cached_property
    def _haystack(self) -> tuple[str, dict[int, int]]:
        """The words without white space, so that "don't" finds `do n't`, and their boundaries."""
        words = [_packed(word) for word in self.words]
        offsets = accumulate(map(len, words), initial=0)
        return "".join(words), {offset: position for position, offset in enumerate(offsets)}

    def _search(self, needle: str) -> list[Stretch]:
        haystack, boundaries = self._haystack
        spans = []
        offset = haystack.find(needle) if needle else -1
        while offset != -1:
            if offset in boundaries and offset + len(needle) in boundaries:
                spans.append((boundaries[offset], boundaries[offset + len(needle)]))
            offset = haystack.find(needle, offset + 1)
        return spans


def _packed(text: str) -> str:
    return "".join(text.split())


def _offsets(place: dict[str, Any], start_key: str, end_key: str) -> Stretch:
    start, end = whole_number(place.get(start_key)), whole_number(place.get(end_key))
    if start is None or end is None:
        raise Malformed(f'needs whole numbers as "{start_key}" and "{end_key}": {quoted(place)}')
    return start, end


def _tokenize(text: str) -> list[str]:
    runs = text.split()
    if len(runs) > MAX_SENTENCE_WORDS:
        raise Malformed(f'"text" has over {MAX_SENTENCE_WORDS:,} words')
    return [word for run in runs for word in tokenize_run(run)]


@lru_cache(maxsize=20_000)
def tokenize_run(run: str) -> tuple[str, ...]:
    """The words of some text that has no white space."""
    if len(run) * (1 + sum(not character.isalpha() for character in run)) > _MAX_RUN_COST:
        return (run,)
    return tuple(token.text for token in english_tokenizer()(run))


def _align(words: list[str], text: str) -> list[int]:
    starts, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start == -1 or text[end:start].strip():
            raise Malformed(f'"words" and "text" part ways at {quoted(word)}')
        starts.append(start)
        end = start + len(word)
    return starts
