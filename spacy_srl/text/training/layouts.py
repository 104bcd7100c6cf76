"""Sentences laid out in the ways that people lay them out, with their starts known."""

from __future__ import annotations

import re
from collections.abc import Iterator
from random import Random

from ..markers import STARTS_WITH_MARKER
from .ewt import Paragraph, text_of
from .prose import Writer

# Put before each sentence while a text is built, since offsets would not survive the rewriting.
START = "\x01"
_ROUNDS = 7_000
_TYPED_COPIES = 3
# In characters.
_EARLY_BREAK = 6


def as_typed(paragraph: Paragraph) -> str:
    """A paragraph on one line, with START before each sentence."""
    return _joined([_without_marker(text_of(sentence)) for sentence in paragraph])


def unmarked(text: str) -> tuple[str, set[int]]:
    """A text without its START marks, and the offsets of all but the first."""
    marks = [match.start() for match in re.finditer(START, text)]
    return text.replace(START, ""), {at - count for count, at in enumerate(marks)} - {0}


def generate(paragraphs: list[Paragraph], random: Random) -> Iterator[str]:
    """The treebank's paragraphs, and many more texts that are made from its sentences."""
    writer = Writer([sentence for paragraph in paragraphs for sentence in paragraph], random)
    for text in map(as_typed, paragraphs):
        yield from [text] * _TYPED_COPIES
        if writer.chance(0.2):
            yield _wrapped(text, writer)
    for _ in range(_ROUNDS):
        yield from _running_text(writer)
        yield from _headed_text(writer)
        if writer.chance(0.25):
            yield from _other_layouts(writer)


def _running_text(writer: Writer) -> Iterator[str]:
    """Prose with abbreviations and dialogue, on one line or wrapped."""
    first, second = writer.sentences(2)
    middles = (
        [writer.abbreviated()],
        [writer.abbreviated()],
        [writer.ending_in_abbreviation(), writer.sentence()],
        writer.dialogue() + writer.dialogue(),
        [writer.random.choice((first, first.lower())), second[0].lower() + second[1:]],
    )
    for middle in middles:
        text = _joined([*writer.sentences(0, 0, 0, 1), *middle, *writer.sentences(0, 0, 0, 1)])
        yield _wrapped(text, writer) if writer.chance(0.3) else text
    text = _joined(writer.sentences(1, 2, 3))
    yield _wrapped(text.upper() if writer.chance(0.1) else text, writer)
    for _ in range(3):
        yield _broken_before_a_capital(_joined([writer.sentence_with_a_name()]), writer)


def _headed_text(writer: Writer) -> Iterator[str]:
    """A heading with no blank line after it."""

    def body() -> str:
        text = _joined([writer.sentence_with_a_name(), *writer.sentences(0, 0, 1)])
        return _wrapped(text, writer) if writer.chance(0.6) else text

    for above in ("", f"{body()}\n" if writer.chance(0.3) else ""):
        text = f"{above}{START}{writer.heading()}\n{body()}"
        yield text.replace("\n", "\n  ") if writer.chance(0.2) else text


def _other_layouts(writer: Writer) -> Iterator[str]:
    """Lists without markers, double-spaced lines, and a lower-case start after a heading."""
    pick = writer.random.choice
    yield _joined([writer.heading() for _ in range(pick((2, 3, 4)))], "\n")
    stop = pick((".", ""))
    yield _joined([text_of(pick(writer.short)).rstrip(stop) for _ in range(3)], "\n")
    yield _wrapped(_joined(writer.sentences(1, 2)), writer).replace("\n", "\n\n")
    first, _, rest = writer.sentence().partition(" ")
    name = pick("ei") + writer.name() if writer.chance(0.3) else first.lower()
    yield _joined([writer.heading(), f"{name} {rest}"], "\n\n")
    predicate = text_of(pick(writer.predicates))
    yield _joined([writer.heading(), f"{writer.name().lower()} {predicate}"], "\n\n")


def _without_marker(sentence: str) -> str:
    """The splitter never sees a list's markers."""
    marker = STARTS_WITH_MARKER.match(sentence)
    return sentence[marker.end() :] if marker and not sentence[0].isupper() else sentence


def _joined(sentences: list[str], gap: str = " ") -> str:
    return gap.join(START + sentence for sentence in sentences)


def _wrapped(text: str, writer: Writer, width: int = 0) -> str:
    """Hard-wrapped by a program or, raggedly, by hand."""
    random = writer.random
    width = width or (random.randint(55, 100) if writer.chance(0.7) else random.randint(8, 55))
    raggedness = random.choice((0, 0, width // 3))
    first, *words = text.split(" ")
    # The first line may have lost a label or a dateline.
    lost = random.randint(0, width // 2) if writer.chance(0.2) else 0
    parts, room = [first], width - lost - len(first)
    for word in words:
        # Breaks before a capital are the hard ones, so they are made more often.
        fits = len(word) + (_EARLY_BREAK if word[:1].isupper() else 0) < room
        parts += [" " if fits else "\n", word]
        room = (room - 1 if fits else width - random.randint(0, raggedness)) - len(word)
    return "".join(parts)


def _broken_before_a_capital(text: str, writer: Writer) -> str:
    """The wrap that looks most like the end of a heading."""
    spaces = [space.start() for space in re.finditer(' (?="?[A-Z])', text) if space.start() > 20]
    if not spaces:
        return text
    at = writer.random.choice(spaces)
    first, rest = text[:at], text[at + 1 :]
    if writer.chance(0.5):
        rest = _wrapped(rest, writer, len(first) + writer.random.randint(0, 15))
    return f"{first}\n{rest}"
