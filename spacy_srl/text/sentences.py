"""Sentence splitting by punctuation, for pipelines in which nothing else does it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

_CLOSERS = frozenset("\"')]}")
# Model-labelled. The tokenizer keeps their full stop only in the usual capitalisation.
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof sen rep gov gen lt col sgt capt rev st mt vs approx dept fig "
    "inc corp ltd jan feb aug sept oct nov dec e.g i.e u.s".split()
)
# Model-labelled. After "etc." or "U.S.", one of these shows that the stop also ended a sentence.
_OPENERS = frozenset(
    "The A An He She It They We You This That These Those There But However "
    "In On At If When His Her Their Our My Its".split()
)


def sentence_starts(
    words: Sequence[str], spaces: Sequence[bool], paragraphs: Collection[int] = ()
) -> list[int]:
    """Return the position of each sentence's first word.

    `paragraphs` holds positions that follow a blank line. A single line break is no
    boundary, since text is often hard-wrapped.

    >>> sentence_starts('" Why ? " he asked . Nobody knew'.split(), [True] * 9)
    [0, 7]
    """
    starts = {0} if words else set()
    # Some text has a blank line after every line, even inside a sentence.
    starts.update(i for i in paragraphs if i < len(words) and not words[i][0].islower())
    for position, word in enumerate(words):
        if word[-1] in ".!?":
            following = _skip_closers(words, spaces, position + 1)
            if following < len(words) and _ends_sentence(words, position, following):
                starts.add(following)
    return sorted(starts)


def _skip_closers(words: Sequence[str], spaces: Sequence[bool], position: int) -> int:
    while position < len(words) and words[position] in _CLOSERS:
        opens = words[position] in "\"'" and spaces[position - 1] and not spaces[position]
        if opens:
            break
        position += 1
    return position


def _ends_sentence(words: Sequence[str], stop: int, following: int) -> bool:
    word, next_word = words[stop], words[following]
    if not next_word.strip(".!?,;:"):
        return False
    if word.strip(".!?"):
        return next_word in _OPENERS and len(word) > 2 and word[:-1].lower() != "vs"
    if word == "." and following == stop + 1:
        abbreviated = stop > 0 and words[stop - 1].lower() in _ABBREVIATIONS
        return not abbreviated or next_word in _OPENERS
    if word.endswith(".") or following > stop + 1:
        # An ellipsis, or the end of a quotation, often sits inside a sentence.
        return not next_word[0].islower()
    return True
