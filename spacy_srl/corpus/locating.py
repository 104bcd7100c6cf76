"""Turning a user's token offsets, character offsets or quoted words into token positions."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from ..errors import Malformed, quoted
from ..text.tokenizer import english_tokenizer
from .sources import MAX_SENTENCE_WORDS

Span = tuple[int, int]

# spaCy's tokenizer takes quadratic time on a long run of punctuation, so such runs stay whole.
_MAX_RUN = 100


def whole_number(value: Any) -> int | None:
    """`value` as an int. Data frames write 2 as 2.0, and tables as "2"."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, int) and not isinstance(value, bool) else None


class Locator:
    """Finds spans in a sentence given as words, as raw text, or as both.

    `start` and `end` count words if words were given, and characters otherwise.
    """

    def __init__(self, words: list[str] | None, text: str | None) -> None:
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
        self._matches: dict[str, list[Span]] = {}

    def find(self, place: Any, avoid: int = -1) -> Span:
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
        if place.get("start_char") is not None and self._text is not None:
            span = self._by_characters(*_offsets(place, "start_char", "end_char"))
        elif place.get("start") is not None or not isinstance(text, str):
            by_offsets = self._by_words if self._counts_words else self._by_characters
            span = by_offsets(*_offsets(place, "start", "end"))
        else:
            return self._by_text(text, place.get("occurrence"), avoid)
        if isinstance(text, str) and _packed(text) != _packed("".join(self.words[slice(*span)])):
            raise Malformed(f"the offsets of {quoted(text)} point at {self.quote(*span)}")
        return span

    def quote(self, start: int, end: int) -> str:
        return quoted(" ".join(self.words[start:end]))

    def _by_words(self, start: int, end: int) -> Span:
        if not 0 <= start < end <= len(self.words):
            raise Malformed(
                f"{start} to {end} is no span of the {len(self.words)} words: "
                "count from 0, with the end exclusive"
            )
        return start, end

    def _by_characters(self, start: int, end: int) -> Span:
        text = self._text or ""
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise Malformed(f"{start} to {end} is no span of the text's {len(text)} characters")
        # A selection made with the mouse often takes in a space.
        first, last = bisect_right(self._ends, start), bisect_right(self._starts, end - 1) - 1
        if first > last or self._starts[first] < start or self._ends[last] > end:
            raise Malformed(
                f"characters {start} to {end} are {quoted(text[start:end])}, which cuts a word: "
                "count from 0, with the end exclusive"
            )
        return first, last + 1

    def _by_text(self, text: str, occurrence: Any, avoid: int) -> Span:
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

    def _search(self, needle: str) -> list[Span]:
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


def _offsets(place: dict[str, Any], start_key: str, end_key: str) -> Span:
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
    if len(run) > _MAX_RUN:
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
