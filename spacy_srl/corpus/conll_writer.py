"""Writing CoNLL-2005 columns."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ..errors import SrlError, quoted
from ..labels import UNKNOWN_SENSE, overlap, short_label, verb_roles
from ..records import Bracket, Proposition, Sentence
from ..util.files import replacing
from .columns import format_spans
from .sources import open_for_writing
from .treebank import escape_word

# One very long word must not pad every line.
_WIDEST_PADDING = 30


def format_conll(sentence: Sentence, *, props_only: bool = False) -> str:
    """A line a word, then a blank line: word, tag and tree if known, sense, target, arguments.

    `props_only` keeps just the last two, which are what `srl-eval.pl` reads.

    >>> from spacy_srl.records import Role
    >>> leave = Proposition(1, "leave.11", (Role("ARG0", 0, 1),))
    >>> print(format_conll(Sentence(["She", "left"], propositions=[leave])).strip())
    She   -   -      (A0*)
    left  11  leave  (V*)
    """
    length = len(sentence.words)
    if not length:
        return ""
    senses, targets, arguments = ["-"] * length, ["-"] * length, []
    for proposition in sorted(sentence.propositions):
        row = proposition.predicate
        if targets[row] != "-" or overlap(proposition.roles):
            raise SrlError(
                f"CoNLL columns can't hold the overlapping roles of {quoted(sentence.words[row])} "
                f"in {quoted(' '.join(sentence.words))}; write .jsonl or .spacy"
            )
        lemma, dot, sense = proposition.roleset.rpartition(".")
        if not dot:
            lemma, sense = proposition.roleset, ""
        target = escape_word(lemma or (sentence.lemmas or sentence.words)[row])
        targets[row] = "_" if target in ("-", "*") else target
        senses[row] = escape_word(sense or UNKNOWN_SENSE)
        arguments.append(format_spans(_spans(proposition), length))
    columns = [targets, *arguments]
    if not props_only:
        columns = [
            [escape_word(word) for word in sentence.words],
            *_syntax(sentence),
            senses,
            *columns,
        ]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in columns]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True))
    return "\n".join(lines) + "\n\n"


def write_conll(sentences: Iterable[Sentence], path: Path, *, props_only: bool = False) -> None:
    """Write a file of `format_conll`'s columns."""
    with replacing(path) as draft, open_for_writing(draft) as file:
        file.writelines(format_conll(sentence, props_only=props_only) for sentence in sentences)


def _syntax(sentence: Sentence) -> list[list[str]]:
    if sentence.tree is None:
        return []
    length = len(sentence.words)
    brackets = [Bracket("TOP", 0, length), *sentence.tree.brackets]
    return [[escape_word(tag) for tag in sentence.tree.tags], format_spans(brackets, length)]


def _spans(proposition: Proposition) -> list[Bracket]:
    roles = proposition.roles
    verb = [piece for piece in verb_roles(proposition) if not overlap([*roles, piece])]
    return [Bracket(short_label(role.label), role.start, role.end) for role in (*roles, *verb)]
