r"""The syntax of one line of a `.frames` file, in both directions.

Text is cut into words by spaCy's tokenizer and at the brackets. Where that would give other
words, a run between spaces has `\|` at each cut: `e-mail\|,`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..errors import Malformed, SrlError, quoted
from ..labels import VERB_LABELS, normalize_label, overlap, runs
from ..records import Bracket, Proposition, Role, Sentence
from .locating import tokenize_run

COMMENT = re.compile(r"#+(?:[\s\[]|$)")
PREDICATE = re.compile(r"\[ ?[Vv] ?:")

_CUT = r"\|"
_ROLESET = r"[\w'+-]+\.(?:[0-9]+|[A-Z]{2})"
_TAG = r"(?:VB|NN|JJ|RB)[A-Z]{0,2}|MD|IN"
_NOTED_WORD = r"[\w'’-]+"
_NOTE = re.compile(
    rf"""\s*(?:(?P<word>{_NOTED_WORD}):\s*)?
    (?:(?:(?P<roleset>{_ROLESET})|roleset=(?P<own_roleset>\S+))(?:\s+|$))?
    (?:(?:(?P<tag>{_TAG})|tag=(?P<own_tag>\S+))(?:\s+|$))?""",
    re.VERBOSE,
)
# Halves of surrogate pairs are no characters.
_ESCAPE = r"\\(?:[][#\\]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})"
_PIECE = re.compile(
    rf"""(?P<escape>{_ESCAPE})
    | (?P<cut>\\\|)
    | \[(?!\s\S+\s:\s)  # In tokenized text, `[ Note : ...` is no label.
      \s*(?: (?P<label>\w[\w.:/-]*)\s*:\s+ | (?P<tight_label>[^\W\d][\w.-]*)\s*:(?!//) )
    | (?P<bare>\[)
    | (?P<close>\])
    | (?P<space>\s+)
    | (?P<text>[^][\\\s]+|\\)""",
    re.VERBOSE,
)
# After a single space, a `#` is text unless a roleset follows.
_NOTE_START = re.compile(
    rf"(?:\t|\s\s+)#(?=\s|$)|\s+#(?=\s*(?:{_NOTED_WORD}:\s*)?{_ROLESET}(?:\s+(?:{_TAG}))?$)"
)
# `[ARG0 Tom]`, `[v sold]`, `[the seller: Tom]` and `[: Tom]`.
_BOTCHED_LABEL = re.compile(
    r"\[(?:(?:[A-Z][A-Z0-9_-]+|(?i:v|arg[0-9m][\w-]*))[\s;=]+[^\s\]]|[^][:\\]{0,40}:\s)"
)
_SYNTAX = re.compile(r"[][\\]")
_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_LONE_HASH = re.compile(rf"^#|(?<=\s)#(?=\s|$|(?:{_NOTED_WORD}:\s*)?{_ROLESET})")
# The tokenizer cuts some of these in two when they stand alone, as in tokenized text.
_CLITIC = re.compile(r"['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)


class Note(NamedTuple):
    """What follows `#`. `word` shows whether the predicate's bracket has moved since."""

    word: str = ""
    roleset: str = ""
    tag: str = ""


class Line(NamedTuple):
    """A line's text without its white space, and offsets into those `characters`."""

    number: int
    characters: str
    spaces: set[int]
    cuts: set[int]
    spans: list[Bracket]
    note: Note
    has_bare_brackets: bool

    @property
    def verb(self) -> Bracket | None:
        """The `V` span, if the line is a frame."""
        return next((span for span in self.spans if span.label == "V"), None)


def parse_line(number: int, text: str) -> Line:
    """Read a line that is stripped, and neither blank nor a comment."""
    pieces: list[str] = []
    spaces: set[int] = set()
    cuts: set[int] = set()
    spans: list[Bracket] = []
    # The open brackets' labels and offsets. A bracket of the text itself has no label.
    unclosed: list[tuple[str, int]] = []
    length, note, has_bare_brackets = 0, Note(), False
    for match in _PIECE.finditer(text):
        kind, piece = match.lastgroup, ""
        if kind == "space":
            if not unclosed and (mark := _NOTE_START.match(text, match.start())):
                note = _parse_note(text[mark.end() :])
                break
            spaces.add(length)
        elif kind == "cut":
            cuts.add(length)
        elif kind in ("label", "tight_label"):
            if outer := next((label for label, _ in unclosed[-1:] if label), None):
                raise Malformed(f"[{outer}: is not closed before {quoted(match[0].strip())}")
            unclosed.append((_label(match[kind]), length))
        elif kind == "bare":
            if _BOTCHED_LABEL.match(text, match.start()):
                raise Malformed(
                    f"{quoted(text[match.start() :])} needs a one-word label and a colon, "
                    r"as in [ARG0: Tom]; write a bracket of the text as \[ or \]"
                )
            unclosed.append(("", length))
            piece, has_bare_brackets = "[", True
        elif kind == "close":
            if not unclosed:
                raise Malformed(
                    rf"the ] in column {match.end()} closes nothing; write one of the text as \]"
                )
            label, start = unclosed.pop()
            if label:
                spans.append(Bracket(label, start, length))
            else:
                piece = "]"
        else:
            piece = _unescape(match[0]) if kind == "escape" else match[0]
        pieces.append(piece)
        length += len(piece)
    if unclosed:
        label, _ = unclosed[-1]
        hint = r"a [ is never closed; write one of the text as \["
        raise Malformed(f"[{label}: is never closed" if label else hint)
    spaces -= {0, length}
    line = Line(number, "".join(pieces), spaces, cuts, spans, note, has_bare_brackets)
    _check(line)
    return line


def word_ends(line: Line) -> Iterator[int]:
    """The offset after each word, leaving the brackets aside."""
    for start, end in pairwise(sorted({0, *line.spaces, len(line.characters)})):
        if marked := line.cuts and line.cuts.intersection(range(start + 1, end + 1)):
            yield from {*marked, end}
        else:
            words = _words_of(line.characters[start:end])
            yield from (start + size for size in accumulate(map(len, words)))


def format_lines(sentence: Sentence) -> list[str]:
    """A line a proposition, or the bare text. The sentence has `spaces`, and no blank word."""
    if not sentence.words:
        return []
    shown = [escape(word) for word in sentence.words]
    gaps = [" " if space else "" for space in sentence.spaces or ()]
    run_ends = [position + 1 for position, gap in enumerate(gaps[:-1]) if gap]
    for start, end in pairwise([0, *run_ends, len(shown)]):
        run = tuple(sentence.words[start:end])
        if _words_of("".join(run)) != run:
            for position in range(start, max(end - 1, start + 1)):
                shown[position] += _CUT

    def line(spans: list[Role]) -> str:
        words = list(shown)
        for label, start, end, *_ in spans:
            words[start] = f"[{label}: {words[start]}"
            words[end - 1] += "]"
        return _LONE_HASH.sub(r"\\#", "".join(map(str.__add__, words, gaps)).rstrip())

    return [
        line(_spans(each, sentence.words)) + _format_note(each, sentence.words[each.predicate])
        for each in sorted(sentence.propositions)
    ] or [line([])]


def escape(word: str) -> str:
    """A word with its brackets, backslashes, white space and control characters escaped."""
    return _UNSEEN.sub(lambda match: f"\\u{ord(match[0]):04x}", _SYNTAX.sub(r"\\\g<0>", word))


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[0][1:]
        return chr(int(code[1:], 16)) if code.startswith("u") else code

    return re.sub(_ESCAPE, character, text)


def _words_of(run: str) -> tuple[str, ...]:
    return (run,) if _CLITIC.fullmatch(run) or _UNSEEN.search(run) else tokenize_run(run)


def _label(label: str) -> str:
    return label.upper() if label.upper() in VERB_LABELS else normalize_label(label)


def _check(line: Line) -> None:
    text = line.characters
    if not text:
        raise Malformed("has no words")
    verbs = sum(span.label == "V" for span in line.spans)
    if line.spans and not verbs:
        raise Malformed("no predicate: mark it as in [V: sold]")
    if verbs > 1:
        raise Malformed("has several [V: ...]: write a line for each, or [C-V: up] for a particle")
    if pair := overlap(Role(*span) for span in line.spans):
        raise Malformed(f"{pair[0].label} and {pair[1].label} overlap")
    starts, ends = {span.start for span in line.spans}, {span.end for span in line.spans}
    for label, start, end in line.spans:
        if start == end:
            raise Malformed(f"[{label}: ] has no words")
    # Where one bracket closes and the next opens, only the space was left out.
    edges = (starts ^ ends) - line.spaces - {0, len(text)}
    inside = {edge for edge in edges if text[edge - 1 : edge + 1].isalnum()}
    if inside and (cutting := inside.difference(word_ends(line))):
        edge = min(cutting)
        start = max((space for space in line.spaces if space < edge), default=0)
        raise Malformed(
            f"a bracket cuts a word after {quoted(text[start:edge])}: "
            rf"move it, or put a space or {_CUT} there"
        )


def _parse_note(text: str) -> Note:
    match = _NOTE.match(text)
    parts = match.groupdict("") if match else {}
    roleset = parts["roleset"] or _unescape(parts["own_roleset"])
    return Note(parts["word"], roleset, parts["tag"] or _unescape(parts["own_tag"]))


def _format_note(proposition: Proposition, word: str) -> str:
    known = (("roleset", _ROLESET, proposition.roleset), ("tag", _TAG, proposition.tag))
    parts = [
        value if re.fullmatch(usual, value) else f"{name}={escape(value)}"
        for name, usual, value in known
        if value
    ]
    if parts and re.fullmatch(_NOTED_WORD, word):
        parts.insert(0, f"{word}:")
    return f"  # {' '.join(parts)}" if parts else ""


def _spans(proposition: Proposition, words: list[str]) -> list[Role]:
    """The roles, `V` from the predicate on, and `C-V` for the other particles."""
    predicate = proposition.predicate
    roles = [role for role in proposition.roles if role.start < role.end]
    if overlap([*roles, Role("V", predicate, predicate + 1)]):
        raise SrlError(
            f"brackets can't hold the overlapping roles of {quoted(words[predicate])} "
            f"in {quoted(' '.join(words))}; write .jsonl or .spacy"
        )
    free = [i for i in proposition.particles if not overlap([*roles, Role("C-V", i, i + 1)])]
    stretches = runs(i for i in free if i < predicate)
    stretches += runs(i for i in (predicate, *free) if i >= predicate)
    return roles + [
        Role("V" if start == predicate else "C-V", start, end) for start, end in stretches
    ]
