"""The runs of words that the model reads as one: "re-elected", "govt.", "!!!" and inline code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..text.normalize import shorten

# What the model reads in place of inline code, which plays the part of a name.
CODE_WORD = "Foo"
# The treebank keeps these with the next word, hyphen and all, where spaCy cuts them off.
PREFIXES = frozenset(
    """anti bi co counter cross de dis e ex hyper inter intra macro micro mid mis multi neo non out
    over post pre pro pseudo quasi re semi sub super trans tri ultra un under up""".split()
)
# After a hyphen, these show that it is a dash, or that the compound is no verb: "over-the-top".
_FUNCTION_WORDS = frozenset(
    "a an and but he i in it of off on out she the they to up we you".split()
)
JOINING_MARKS = frozenset("-.!?*$=_<>")


class Join(NamedTuple):
    """The words from `start` to `end`, exclusive, are read as `word`."""

    start: int
    end: int
    word: str


def find_joins(
    words: list[str], touches_next: Callable[[int], bool], is_verb: Callable[[str], bool]
) -> Iterator[Join]:
    """A sentence's hyphenated words, abbreviations and runs of marks, in order.

    Args:
        touches_next: Whether no space follows the word at a position.
        is_verb: Whether a lower-case compound, such as "fine-tuned", is a known verb.
    """
    free = 0
    for at, mark in enumerate(words[:-1]):
        if at < free or mark not in JOINING_MARKS:
            continue
        before, after = words[at - 1], words[at + 1]
        if mark != "-" and after in JOINING_MARKS and after != "-" and touches_next(at):
            free = at + 2
            while free < len(words) and words[free] in (mark, after) and touches_next(free - 1):
                free += 1
            yield Join(at, free, shorten("".join(words[at:free])))
            continue
        if at == free or not (mark in "-." and before.isalpha() and touches_next(at - 1)):
            continue
        if mark == ".":
            # A stop that ended no sentence is an abbreviation's, unless it looks just like an end.
            looks_final = before.islower() and after[0].isupper()
            if (after[0].isalnum() and not looks_final) or after in (",", "(", "["):
                yield Join(at - 1, at + 1, before + mark)
                free = at + 1
        elif after.isalpha() and touches_next(at) and after.lower() not in _FUNCTION_WORDS:
            word = before + mark + after
            if before.lower() in PREFIXES or is_verb(word.lower()):
                yield Join(at - 1, at + 2, word)
                free = at + 2
