"""A Doc as the clean sentences that the model reads, and the way back to its tokens."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.attrs import SENT_START, SPACY
from spacy.tokens import Doc

from ..errors import SrlError
from ..records import Bracket, Proposition, Sentence, Tree
from ..text.normalize import INVISIBLE, MAX_WORD_LENGTH, normalize, shorten
from ..text.sentences import sentence_starts

_BENEPAR: Any = ("._.", "_constituent_data", None, None)
_CLITIC = re.compile(r"(?i)(?<=[a-z])(?=(?:n't|'(?:s|m|re|ve|ll|d))$)")
_WORD_OR_MARK = re.compile(r"\w(?:\S*\w)?|\S")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[ \t]*\r|\u2029")
# A merged token with more text than this is read as one word.
_LONGEST_MERGED = 20 * MAX_WORD_LENGTH


def words_of(token: str) -> tuple[str, ...]:
    """A token's words: none for white space, and several for "DON'T" or a merged "New York"."""
    if len(token) > _LONGEST_MERGED:
        return _words_of(shorten("".join(token.split())))
    return _words_of(token)


@lru_cache(maxsize=12_000)
def _words_of(token: str) -> tuple[str, ...]:
    text = normalize(token)
    parts = text.split()
    # An invisible character keeps the tokenizer from cutting punctuation off a word.
    if len(parts) > 1 or (INVISIBLE.search(token) and text[:1] != "'" and text != "n't"):
        parts = _WORD_OR_MARK.findall(text)
    return tuple(shorten(word) for part in parts for word in _CLITIC.split(part))


def mark_sentences(doc: Doc, starts: Sequence[int] = ()) -> Doc:
    """Start a sentence at the first token and at each of `starts`, and nowhere else."""
    if not len(doc):
        return doc
    marks: Any = np.full(len(doc), -1, dtype=np.int64)
    marks[[0, *starts]] = 1
    # Setting each token's is_sent_start would scan the whole Doc every time.
    return doc.from_array([SENT_START], marks.view(np.uint64))


class DocText:
    """The Doc's `sentences`. Where it has no sentence boundaries, it is given some.

    Args:
        predicates: Token positions to put in the sentences' propositions.
    """

    def __init__(self, doc: Doc, predicates: Iterable[int] = (), *, entities: bool = False) -> None:
        self.doc = doc
        texts = [token.text for token in doc]
        pieces = list(map(words_of, texts))
        words = list(chain.from_iterable(pieces))
        # Each word's token.
        self.tokens = [number for number, piece in enumerate(pieces) for _ in piece]
        self.is_shared = len(words) > len(pieces) - pieces.count(())
        if doc.has_annotation("SENT_START"):
            starts = self._given_starts(texts, words)
        else:
            starts = self._punctuated_starts(texts, words)
            mark_sentences(doc, [self.tokens[start] for start in starts])
        self.edges = sorted({0, *starts, len(words)})
        self.sentences = [Sentence(words[start:end]) for start, end in pairwise(self.edges)]
        self._add_predicates(predicates, pieces)
        self._add_benepar_trees()
        if entities:
            for sentence, (start, end) in zip(self.sentences, pairwise(self.edges), strict=True):
                sentence.entities = [doc[token].ent_type_ for token in self.tokens[start:end]]

    def on_tokens(self, found: Sequence[Sequence[Proposition]]) -> list[Proposition]:
        """Each sentence's propositions, with the Doc's token positions."""
        placed = []
        for propositions, (start, end) in zip(found, pairwise(self.edges), strict=True):
            place = self.tokens[start:end].__getitem__
            placed += [proposition.moved(place) for proposition in propositions]
        return _untangled(placed) if self.is_shared else placed

    def _word_at(self, token: int) -> int:
        """The first word in or after a token."""
        return bisect_left(self.tokens, token)

    def _given_starts(self, texts: list[str], words: list[str]) -> list[int]:
        firsts = np.flatnonzero(self.doc.to_array(SENT_START) == 1).tolist()
        # A dependency parser ends sentences at stray white space and invisible characters.
        doubtful = {
            token
            for token in (firsts if self.doc.has_annotation("DEP") else ())
            if token
            and any(t.isspace() or INVISIBLE.search(t) for t in texts[token - 1 : token + 1])
        }
        punctuated = set(self._punctuated_starts(texts, words)) if doubtful else set()
        starts = ((self._word_at(token), token in doubtful) for token in firsts)
        return [start for start, is_doubtful in starts if not is_doubtful or start in punctuated]

    def _punctuated_starts(self, texts: list[str], words: list[str]) -> list[int]:
        spaces = self.doc.to_array(SPACY).tolist()
        paragraphs = []
        for token in [token for token, text in enumerate(texts) if text.isspace() and token]:
            spaces[token - 1] = True
            if _BLANK_LINE.search(texts[token]):
                paragraphs.append(self._word_at(token))
        starts = sentence_starts(words, [spaces[token] for token in self.tokens], paragraphs)
        tokens = self.tokens
        return [start for start in starts[1:] if tokens[start - 1] != tokens[start]]

    def _add_predicates(self, predicates: Iterable[int], pieces: list[tuple[str, ...]]) -> None:
        chosen = list(predicates)
        for token in chosen:
            if not isinstance(token, int | np.integer) or not 0 <= token < len(pieces):
                raise SrlError(f"predicate {token!r} is no position among {len(pieces)} tokens")
            if not pieces[token]:
                raise SrlError(f"predicate {token} is white space, not a word")
        for word in sorted({self._word_at(token) for token in chosen}):
            number = bisect_right(self.edges, word) - 1
            self.sentences[number].propositions.append(Proposition(word - self.edges[number], ""))

    def _add_benepar_trees(self) -> None:
        parse: Any = self.doc.user_data.get(_BENEPAR)
        # A Doc that was retokenized since has outgrown its parse.
        if len(getattr(parse, "loc_to_constituent", ())) != len(self.doc) or not self.tokens:
            return
        brackets: list[list[Bracket]] = [[] for _ in self.sentences]
        starts, ends = (np.searchsorted(self.tokens, side) for side in (parse.starts, parse.ends))
        for start, end, label in zip(starts.tolist(), ends.tolist(), parse.labels, strict=True):
            number = bisect_right(self.edges, start) - 1
            if start < end <= self.edges[min(number + 1, len(brackets))]:
                first, chain = self.edges[number], parse.label_vocab[label]
                brackets[number] += [Bracket(name, start - first, end - first) for name in chain]
        for sentence, found in zip(self.sentences, brackets, strict=True):
            sentence.tree = Tree((), tuple(found))


def _untangled(propositions: list[Proposition]) -> list[Proposition]:
    """Where words share a token, keep one predicate a token, and roles that don't collide."""
    kept: dict[int, Proposition] = {}
    for proposition in propositions:
        roles, free = [], 0
        for role in proposition.roles:
            if role.start >= free and not role.start <= proposition.predicate < role.end:
                has_object = role.object_start > role.start
                roles.append(role if has_object else role._replace(object_start=-1, object_head=-1))
                free = role.end
        particles = tuple(sorted(set(proposition.particles) - {proposition.predicate}))
        untangled = proposition._replace(roles=tuple(roles), particles=particles)
        kept.setdefault(proposition.predicate, untangled)
    return list(kept.values())
