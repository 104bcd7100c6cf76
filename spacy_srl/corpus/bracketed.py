"""`.frames`: one frame a line, for people to correct in any editor.

    [ARG0: The baker] [V: sold] [ARG1: a loaf].  # sold: sell.01 VBD

`bracketed_line` has the syntax of one line. Here lines become sentences, and back.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from os.path import commonprefix
from pathlib import Path

from ..errors import InputError, Malformed, located, quoted
from ..labels import build_proposition
from ..records import Proposition, Role, Sentence
from ..util.files import replacing
from .bracketed_line import (
    COMMENT,
    PREDICATE,
    Line,
    escape,
    format_lines,
    parse_line,
    word_ends,
)
from .report import Report
from .sources import MAX_SENTENCE_WORDS, open_for_writing, read_lines

# This comment keeps a sentence apart from an earlier one with the same text.
_REPEAT = "repeated sentence"
_LINES_TO_RECOGNISE = 10_000
# In characters.
_LONGEST_SLIP, _SHORTEST_WITH_SLIP = 2, 20


def format_bracketed(sentence: Sentence, comment: str = "") -> str:
    """A line a frame, or the bare text if there is none, then a blank line.

    A word that is only white space becomes a space. `comment` goes on a `#` line above.

    >>> leave = Proposition(1, "leave.11", (Role("ARG0", 0, 1),), tag="VBD")
    >>> print(format_bracketed(Sentence(["She", "left", "."], [True, False, False], [leave])))
    [ARG0: She] [V: left].  # left: leave.11 VBD
    <BLANKLINE>
    <BLANKLINE>
    """
    lines = format_lines(_without_white_space(sentence))
    if lines and comment:
        lines.insert(0, " ".join(["#", *map(escape, comment.split())]))
    return "\n".join(lines) + "\n\n" if lines else ""


def write_bracketed(sentences: Iterable[Sentence], path: Path) -> None:
    """Write a `.frames` file. It has no room for trees, lemmas, entities or documents."""
    seen: set[int] = set()
    with replacing(path) as draft, open_for_writing(draft) as file:
        for sentence in sentences:
            text = hash("".join(sentence.words))
            file.write(format_bracketed(sentence, _REPEAT if text in seen else ""))
            seen.add(text)


def holds_bracketed(path: Path) -> bool:
    """Whether a file of any name has a `[V: ...]` near its start."""
    return any(PREDICATE.search(line) for _, line in islice(read_lines(path), _LINES_TO_RECOGNISE))


def read_bracketed(path: Path, report: Report | None = None) -> Iterator[Sentence]:
    """Yield the sentences in the order of their first lines.

    Lines with the same text are one sentence, wherever they stand. Only a block that gives a
    predicate again is another sentence with that text.
    """
    report = report or Report()
    drafts: list[_Draft] = []
    latest: dict[str, _Draft] = {}
    for draft in _drafts(path, report):
        earlier = latest.get(draft.first.characters)
        if earlier and draft.adds_to(earlier):
            earlier.frames |= draft.frames
        else:
            if earlier and not draft.is_repeat and draft.contradicts(earlier):
                reason = "an earlier one has its text and predicate with other roles; both are kept"
                report.mend("sentence", reason, f"{path}, line {draft.first.number}")
            latest[draft.first.characters] = draft
            drafts.append(draft)
    for draft in drafts:
        yield _sentence(draft, path, report)


@dataclass
class _Draft:
    """The lines of one sentence. `frames` has them by where their predicates start."""

    first: Line
    is_repeat: bool
    frames: dict[int, Line] = field(default_factory=dict)

    def adds_to(self, earlier: _Draft) -> bool:
        return not self.is_repeat and self.frames.keys().isdisjoint(earlier.frames)

    def contradicts(self, earlier: _Draft) -> bool:
        shared = self.frames.keys() & earlier.frames.keys()
        return any(self.frames[start].spans != earlier.frames[start].spans for start in shared)

    def add(self, line: Line) -> None:
        if line.verb is None:
            return
        other = self.frames.setdefault(line.verb.start, line)
        if other.spans != line.spans:
            verb = quoted(line.characters[line.verb.start : line.verb.end])
            raise Malformed(f"line {other.number} has another frame for {verb}: keep one of them")


def _drafts(path: Path, report: Report) -> Iterator[_Draft]:
    """One draft for each text in each block between blank lines."""
    block: dict[str, _Draft] = {}
    is_repeat, above = False, ""
    for number, text in read_lines(path):
        # Files that were joined with `cat` keep their byte-order marks.
        text = text.lstrip("\ufeff").strip()
        if not text:
            yield from block.values()
            block, is_repeat = {}, False
        elif COMMENT.match(text):
            is_repeat |= text == f"# {_REPEAT}"
        else:
            known = len(block)
            with located(path, number):
                line = parse_line(number, text)
                block.setdefault(line.characters, _Draft(line, is_repeat)).add(line)
            if len(block) > known > 0 and _is_slip(above, line.characters):
                reason = "its text is nearly that of the line above, but is another sentence"
                report.mend("line", reason, f"{path}, line {number}")
            above = line.characters
            if line.has_bare_brackets:
                report.mend("line", "brackets with no label are text", f"{path}, line {number}")
    yield from block.values()


def _is_slip(one: str, other: str) -> bool:
    """Whether two texts differ as they would if a typo was corrected on only one line."""
    same = len(commonprefix([one, other])) + len(commonprefix([one[::-1], other[::-1]]))
    return same >= max(_SHORTEST_WITH_SLIP, max(len(one), len(other)) - _LONGEST_SLIP)


def _sentence(draft: _Draft, path: Path, report: Report) -> Sentence:
    first, lines = draft.first, draft.frames.values()
    edges = {edge for line in lines for span in line.spans for edge in (span.start, span.end)}
    cuts = sorted({0, *word_ends(first), *edges})
    if len(cuts) - 1 > MAX_SENTENCE_WORDS:
        raise InputError(path, first.number, f"a sentence of over {MAX_SENTENCE_WORDS:,} words")
    words = [first.characters[start:end] for start, end in pairwise(cuts)]
    word_at = {cut: position for position, cut in enumerate(cuts)}
    propositions = []
    for start, line in sorted(draft.frames.items()):
        spans = [Role(span.label, word_at[span.start], word_at[span.end]) for span in line.spans]
        word, roleset, tag = line.note
        if word and word.lower() != words[word_at[start]].lower() and (roleset or tag):
            report.drop("roleset", "its note names another word", f"{path}, line {line.number}")
            roleset = tag = ""
        propositions.append(build_proposition(word_at[start], roleset, spans, tag))
    return Sentence(words, [cut in first.spaces for cut in cuts[1:]], propositions)


def _without_white_space(sentence: Sentence) -> Sentence:
    words: list[str] = []
    spaces: list[bool] = []
    places = []
    for position, word in enumerate(sentence.words):
        places.append(len(words))
        if word.strip():
            words.append(word)
            spaces.append(sentence.spaces is None or sentence.spaces[position])
        elif spaces:
            spaces[-1] = True
    places.append(len(words))
    propositions = [
        Proposition(
            places[predicate],
            roleset,
            tuple(Role(role.label, places[role.start], places[role.end]) for role in roles),
            tuple(places[particle] for particle in particles),
            tag,
        )
        for predicate, roleset, roles, particles, tag, *_ in sentence.propositions
    ]
    return Sentence(words, spaces, propositions)
