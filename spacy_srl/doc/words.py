"""A Doc as the clean sentences that the model reads, and the way back to its tokens."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..errors import SrlError
from ..records import Proposition, Sentence
from ..text.markup import HIDDEN
from ..text.normalize import MAX_WORD_LENGTH, shorten
from ..text.pieces import read_text
from ..text.sentences import Segment, SplitText
from ..text.settings import DEFAULT_SETTINGS, TextSettings
from ..text.splitter import bundled_splitter
from ..text.tokens import split_token
from .benepar_trees import add_benepar_trees
from .joining import CODE_WORD, JOINING_MARKS, find_joins
from .placing import Places, merged

# A merged token with more text than this is read as one word.
_LONGEST_MERGED = 20 * MAX_WORD_LENGTH

_words_of = lru_cache(maxsize=12_000)(split_token)


def words_of(token: str) -> tuple[str, ...]:
    """`split_token`, remembered, and safe for a token of any length."""
    if len(token) > _LONGEST_MERGED:
        return _words_of(shorten("".join(token.replace(HIDDEN, "").split())))
    return _words_of(token)


def mark_sentences(doc: Doc, starts: Sequence[int] = ()) -> Doc:
    """Start a sentence at the first token and at each of `starts`, and nowhere else."""
    if not len(doc):
        return doc
    marks: Any = np.full(len(doc), -1, dtype=np.int64)
    marks[[0, *starts]] = 1
    # Setting each token's is_sent_start would scan the whole Doc every time.
    return doc.from_array([SENT_START], marks.view(np.uint64))


def _texts_of(doc: Doc) -> tuple[str, list[str], list[int]]:
    """The Doc's text, and its tokens' texts and offsets, without the cost of making each Token."""
    columns: Any = doc.to_array([ORTH, SPACY, IDX]).reshape(-1, 3).T
    orths, spaces, starts = columns.tolist()
    strings: Any = doc.vocab.strings
    texts = list(map(strings.__getitem__, orths))
    typed = [text + " " if space else text for text, space in zip(texts, spaces, strict=True)]
    return "".join(typed), texts, starts


class _WordRanges(NamedTuple):
    """The positions of a sentence's own words, and of those of its stem."""

    own: range
    stem: Sequence[range] = ()


class DocText:
    """The Doc's `sentences`. Where it has no sentence boundaries, it is given some.

    Args:
        predicates: Token positions to put in the sentences' propositions.
        entities: Give the sentences the Doc's entity types.
        is_verb: Whether a lower-case compound, such as "fine-tuned", is a verb to read as one word.
        one_sentence: Read all of the Doc as one sentence, whatever its layout.
    """

    def __init__(
        self,
        doc: Doc,
        predicates: Iterable[int] = (),
        *,
        entities: bool = False,
        settings: TextSettings = DEFAULT_SETTINGS,
        is_verb: Callable[[str], bool] = lambda word: False,
        one_sentence: bool = False,
    ) -> None:
        self.doc = doc
        text, texts, starts = _texts_of(doc)
        if one_sentence:
            split = SplitText(text, [Segment(0, len(text), True)], [], [])
        else:
            split = read_text(text, settings)
        self._visible, self._starts, self._lengths = split.visible, starts, list(map(len, texts))
        if split.visible != text:
            texts = [
                split.visible[at : at + len(each)] for at, each in zip(starts, texts, strict=True)
            ]
        is_ordinary = max(self._lengths, default=0) <= _LONGEST_MERGED
        pieces = list(map(_words_of if is_ordinary else words_of, texts))
        self._words = list(chain.from_iterable(pieces))
        # Each word's token.
        self._tokens = [number for number, piece in enumerate(pieces) for _ in piece]
        self._is_shared = len(self._words) > len(pieces) - pieces.count(()) or bool(split.code)
        # The word that stands for each piece of inline code, and the piece's last token.
        self._code = {self._word_at(a): self._token_at(b - 1) for a, b in split.code}

        if doc.has_annotation("SENT_START") and not one_sentence:
            readings = self._given_readings(split.segments)
        else:
            readings = map(self._reading, split.segments)
            mark_sentences(
                doc, [bisect_left(starts, at) for at in split.openings[1:] if at <= starts[-1]]
            )
        self.sentences: list[Sentence] = []
        self._places: list[Places] = []
        for reading in readings:
            if reading.own:
                self._add_sentence(reading, is_verb)
        self._chosen = self._add_predicates(list(predicates))
        add_benepar_trees(doc, self.sentences, self._places)
        if entities:
            for sentence, places in zip(self.sentences, self._places, strict=True):
                sentence.entities = [doc[token].ent_type_ for token in places.lasts]

    def on_tokens(self, found: Sequence[Sequence[Proposition]]) -> list[Proposition]:
        """Each sentence's propositions, with the Doc's token positions."""
        placed = []
        for propositions, places in zip(found, self._places, strict=True):
            placed += places.on_tokens(propositions)
        if self._chosen:
            placed = list(map(self._as_chosen, placed))
        may_collide = self._is_shared or any(places.seams for places in self._places)
        return merged(placed) if may_collide else placed

    def _token_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _word_from(self, offset: int) -> int:
        """The first word at or after a character."""
        token = self._token_at(offset)
        if token < 0:
            return 0
        first, start = bisect_left(self._tokens, token), self._starts[token]
        if offset == start:
            return first
        if offset >= start + self._lengths[token]:
            return bisect_right(self._tokens, token)
        passed = words_of(self._visible[start:offset])
        return min(first + len(passed), bisect_right(self._tokens, token))

    def _word_at(self, offset: int) -> int:
        """The word that holds a visible character."""
        return self._word_from(offset + 1) - 1

    def _word_range(self, start: int, end: int) -> range:
        return range(self._word_from(start), self._word_from(end))

    def _reading(self, segment: Segment) -> _WordRanges:
        stem = [self._word_range(*part) for part in segment.stem]
        return _WordRanges(self._word_range(segment.start, segment.end), stem)

    def _given_readings(self, segments: list[Segment]) -> Iterator[_WordRanges]:
        """The Doc's own sentences, cut again where the layout sets something off."""
        ours = list(map(self._reading, segments))
        agreed = {reading.own.start for reading in ours}
        is_parsed = self.doc.has_annotation("DEP")
        cuts = [
            word
            for token in np.flatnonzero(self.doc.to_array(SENT_START) == 1).tolist()
            if (word := bisect_left(self._tokens, token)) in agreed
            or not (is_parsed and self._is_beside_layout(token))
        ]
        blocks: list[_WordRanges] = []
        for segment, reading in zip(segments, ours, strict=True):
            is_adjacent = blocks and blocks[-1].own.stop == reading.own.start
            if segment.is_set_off or not is_adjacent or blocks[-1].stem:
                blocks.append(reading)
            else:
                blocks[-1] = _WordRanges(range(blocks[-1].own.start, reading.own.stop))
        for own, stem in blocks:
            # A parser knows nothing of stems, and so misreads the items that continue one.
            inside = (
                [] if stem else cuts[bisect_right(cuts, own.start) : bisect_left(cuts, own.stop)]
            )
            for start, end in pairwise([own.start, *inside, own.stop]):
                yield _WordRanges(range(start, end), stem)

    def _is_beside_layout(self, token: int) -> bool:
        """A dependency parser ends sentences at stray white space, marks and invisibles."""
        pair = range(max(token - 1, 0), token + 1)
        texts = (self._visible[self._starts[i] : self._starts[i] + self._lengths[i]] for i in pair)
        return any(text.isspace() or HIDDEN in text for text in texts)

    def _add_sentence(self, reading: _WordRanges, is_verb: Callable[[str], bool]) -> None:
        words, firsts, lasts = self._joined(reading.own, is_verb)
        seams: list[int] = []
        for part in reversed(reading.stem):
            stem_words, stem_firsts, stem_lasts = self._joined(part, is_verb)
            seams = [len(stem_words) + seam for seam in (0, *seams)]
            words = [*stem_words, _inside_a_sentence(words[0]), *words[1:]]
            firsts, lasts = stem_firsts + firsts, stem_lasts + lasts
        if words[-1][-1] == "." and words[-1][:-1].isalpha():
            # The tokenizer took the sentence's stop for an abbreviation's.
            words[-1:] = [words[-1][:-1], "."]
            firsts, lasts = firsts + lasts[-1:], lasts + lasts[-1:]
            self._is_shared = True
        code = [at for at, word in enumerate(words) if word == CODE_WORD] if self._code else ()
        self.sentences.append(Sentence(words))
        self._places.append(Places(firsts, lasts, seams, code))

    def _joined(
        self, part: range, is_verb: Callable[[str], bool]
    ) -> tuple[list[str], list[int], list[int]]:
        """Some words as the model reads them, with their first and last tokens."""
        words, firsts = self._words[part.start : part.stop], self._tokens[part.start : part.stop]
        if not self._code and JOINING_MARKS.isdisjoint(words[:-1]):
            return words, firsts, firsts
        lasts = list(firsts)
        for at, word in enumerate(part) if self._code else ():
            if word in self._code:
                words[at], lasts[at] = CODE_WORD, self._code[word]

        def touches_next(at: int) -> bool:
            token, following = lasts[at], firsts[at + 1]
            return self._starts[token] + self._lengths[token] == self._starts[following]

        for start, end, text in reversed(list(find_joins(words, touches_next, is_verb))):
            words[start:end] = [text]
            del firsts[start + 1 : end], lasts[start : end - 1]
        return words, firsts, lasts

    def _add_predicates(self, chosen: list[int]) -> set[int]:
        """A chosen token that the model doesn't read, such as a list marker, gets no frame."""
        for token in chosen:
            if not isinstance(token, int | np.integer) or not 0 <= token < len(self.doc):
                raise SrlError(f"predicate {token!r} is no position among {len(self.doc)} tokens")
            if not words_of(self.doc[token].text):
                raise SrlError(f"predicate {token} is white space, not a word")
        unique = set(map(int, chosen))
        for sentence, places in zip(self.sentences, self._places, strict=True) if unique else ():
            previous = -1
            for word, (first, last) in enumerate(zip(places.firsts, places.lasts, strict=True)):
                if first != previous and not unique.isdisjoint(range(first, last + 1)):
                    sentence.propositions.append(Proposition(word, ""))
                previous = first
        return unique

    def _as_chosen(self, proposition: Proposition) -> Proposition:
        """Of a hyphenated word's tokens, the predicate is the one that was asked for."""
        tokens = {proposition.predicate, *proposition.particles}
        if proposition.predicate in self._chosen or tokens.isdisjoint(self._chosen):
            return proposition
        predicate = min(tokens & self._chosen)
        return proposition._replace(
            predicate=predicate, particles=tuple(sorted(tokens - {predicate}))
        )


def _inside_a_sentence(word: str) -> str:
    """An item's first word, without the capital that it has only for being first."""
    is_name = bundled_splitter().cues.traits(word).habit == "name"
    return word.lower() if word.istitle() and not is_name and word != CODE_WORD else word
