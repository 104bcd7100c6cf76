"""A sentence's propositions and tree, packed with enough of its text to recognise it again."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice
from operator import attrgetter, lt
from typing import Any, NamedTuple
from zlib import crc32

from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Token

from ..labels import extent
from ..records import Parse, Proposition, as_role
from .anchored import Anchored, anchor, realign, tokens_under

# Tokens of the same sentence on each side of a frame, which tell apart repeats of a short one.
_MARGIN = 2
# A role's start, end, head, object_start and object_head.
_POSITIONS_A_ROLE = 5


class Passage(NamedTuple):
    """A stretch of tokens with its propositions. Positions count from its first token.

    Propositions and roles are kept as columns, which are packed and read without a Python loop.
    """

    text: str
    # For each token, twice its length, plus one if a space follows.
    widths: Sequence[int]
    # Of the tokens. While a Doc's tokens have it, positions need no translating.
    checksum: int
    # Where the first predicate starts in `text`.
    home: int
    # The tree, if there is one. `places` is empty where each token is one of its words.
    nodes: bytes
    places: Sequence[int]
    # One value a proposition, in text order.
    predicates: Sequence[int]
    rolesets: Sequence[str]
    role_counts: Sequence[int]
    particles: Sequence[Sequence[int]]
    tags: Sequence[str]
    lemmas: Sequence[str]
    has_tree: Sequence[bool]
    # One value a role. `positions` has every start, then every end, and so on.
    labels: Sequence[str]
    scores: Sequence[float]
    positions: Sequence[int]

    def starts(self) -> list[int]:
        """Where each token starts in `text`."""
        return list(accumulate([sum(divmod(width, 2)) for width in self.widths], initial=0))

    def distances(self) -> list[int]:
        """How many characters after the first predicate each predicate starts."""
        starts = self.starts()
        return [starts[predicate] - self.home for predicate in self.predicates]

    def propositions(self, first: int) -> list[Proposition]:
        """The propositions, where the passage starts at token `first`."""
        count, positions = len(self.labels), _shifted(self.positions, first)
        starts, ends, *inner = (
            positions[number * count : (number + 1) * count] for number in range(_POSITIONS_A_ROLE)
        )
        roles = map(as_role, zip(self.labels, starts, ends, self.scores, *inner, strict=True))
        parse = Parse(self.nodes, self.tree_places(first))
        columns = (
            _shifted(self.predicates, first),
            self.rolesets,
            [tuple(islice(roles, size)) for size in self.role_counts],
            [_shifted(each, first) if each else () for each in self.particles],
            self.tags,
            self.lemmas,
            [parse if has_tree else None for has_tree in self.has_tree],
        )
        return list(map(Proposition, *columns))

    def tree_places(self, first: int) -> tuple[int, ...]:
        """The tokens of the tree's words, where the passage starts at token `first`."""
        return _shifted(self.places, first) or tuple(range(first, first + len(self.widths)))


def _shifted(positions: Iterable[int], offset: int) -> tuple[int, ...]:
    return tuple([-1 if position == -1 else position + offset for position in positions])


def pack_passages(
    doc: Doc, propositions: Iterable[Proposition]
) -> Iterator[tuple[Passage, list[tuple[str, int]]]]:
    """Each passage, with its predicates' texts and character offsets."""
    groups = _grouped(propositions, len(doc))
    if not groups:
        return
    text = doc.text
    words, starts, lengths, spaces = doc.to_array([ORTH, IDX, LENGTH, SPACY]).T.copy()
    starts, lengths, widths = starts.tolist(), lengths.tolist(), (2 * lengths + spaces).tolist()
    for parse, group in groups:
        predicates, rolesets, roles, particles, tags, lemmas, parses = zip(*group, strict=True)
        labels, scores, positions = _role_columns(roles)
        predicates = _plain(predicates)
        # The labeler's frames pass this check, which is much quicker than finding their extent.
        if parse and _lies_in(parse, [*predicates, *chain(*particles)], positions):
            first, last = int(parse.places[0]), int(parse.places[-1])
        else:
            first, last = _bounds(doc, parse, group)
        origin = starts[first]
        passage = Passage(
            text[origin : starts[last] + lengths[last]],
            tuple(widths[first : last + 1]),
            crc32(words[first : last + 1]),
            starts[predicates[0]] - origin,
            parse.nodes if parse else b"",
            _packed_places(parse.places, first, last) if parse else (),
            _shifted(predicates, -first),
            rolesets,
            tuple(map(len, roles)),
            tuple([_shifted(_plain(each), -first) if each else () for each in particles]),
            tags,
            lemmas,
            tuple([each is not None and each == parse for each in parses]),
            labels,
            scores,
            _shifted(positions, -first),
        )
        yield passage, [(text[starts[i] : starts[i] + lengths[i]], starts[i]) for i in predicates]


def _grouped(
    propositions: Iterable[Proposition], length: int
) -> list[tuple[Parse | None, list[Proposition]]]:
    """The propositions by their tree or, where they have none that fits the Doc, by predicate."""
    groups: list[tuple[Parse | None, list[Proposition]]] = []
    for proposition in sorted(propositions, key=attrgetter("predicate")):
        parse = proposition.parse
        if groups:
            shared, group = groups[-1]
            if (parse and parse == shared) or proposition.predicate == group[-1].predicate:
                group.append(proposition)
                continue
        fits = parse and parse.places[0] >= 0 and parse.places[-1] < length
        groups.append((parse if fits else None, [proposition]))
    return groups


def _plain(positions: Sequence[int]) -> Any:
    """Turns NumPy's scalars into values that msgpack gives back unchanged."""
    return array("q", positions).tolist()


def _role_columns(roles: Iterable[Any]) -> tuple[tuple[str, ...], tuple[float, ...], list[int]]:
    if not (columns := list(zip(*chain.from_iterable(roles), strict=True))):
        return (), (), []
    labels, starts, ends, scores, heads, object_starts, object_heads = columns
    positions = _plain(starts + ends + heads + object_starts + object_heads)
    return labels, tuple(map(float, scores)), positions


def _bounds(doc: Doc, parse: Parse | None, group: list[Proposition]) -> tuple[int, int]:
    """The first and last token of a group's passage."""
    first, last = extent(group, len(doc))
    if parse:
        return int(min(first, parse.places[0])), int(max(last, parse.places[-1]))
    for _ in range(_MARGIN):
        first -= first > 0 and not doc[first].is_sent_start
        last += last + 1 < len(doc) and not doc[last + 1].is_sent_start
    return int(first), int(last)


def _lies_in(parse: Parse, words: list[int], positions: list[int]) -> bool:
    """Whether `words` and roles' `positions` are well formed and all lie in the tree."""
    count = len(positions) // _POSITIONS_A_ROLE
    starts, ends = positions[:count], positions[count : 2 * count]
    words = [*words, *starts, *set(positions[2 * count :]) - {-1}]
    first, last = parse.places[0], parse.places[-1]
    is_inside = first <= min(words) and max(words) <= last and max(ends, default=0) <= last + 1
    return is_inside and all(map(lt, starts, ends))


def _packed_places(places: tuple[int, ...], first: int, last: int) -> tuple[int, ...]:
    return () if places == tuple(range(first, last + 1)) else _shifted(_plain(places), -first)


class PassageReader:
    """Gives a passage's propositions on a Doc that has its first predicate at character `home`."""

    def __init__(self, doc: Doc, passage: Passage, home: int) -> None:
        self._passage = passage
        self._origin = origin = home - passage.home
        span: Any = doc.char_span(origin, origin + len(passage.text)) if origin >= 0 else None
        self._is_unchanged = span is not None and crc32(span.to_array([ORTH])) == passage.checksum
        self._propositions = defaultdict(list)
        for proposition in passage.propositions(span.start if self._is_unchanged else 0):
            self._propositions[proposition.predicate].append(proposition)

    def at(self, token: Token) -> list[Proposition]:
        """The propositions of one predicate."""
        if self._is_unchanged:
            return self._propositions[token.i]
        predicate = bisect_right(self._starts, token.idx - self._origin) - 1
        if self._starts[predicate] + self._origin != token.idx:
            return []
        return [new for old in self._propositions[predicate] for new in self._realigned(token, old)]

    def _realigned(self, token: Token, stored: Proposition) -> list[Proposition]:
        """Each frame stands or falls by its own text, so that a cut sentence keeps some."""
        text, widths, starts = self._passage.text, self._passage.widths, self._starts
        first, last = extent([stored], len(widths))
        first, last = max(first - _MARGIN, 0), min(last + _MARGIN, len(widths) - 1)
        lefts = [start - starts[first] for start in starts]
        rights = [left + width // 2 for left, width in zip(lefts, widths, strict=False)]
        context = text[starts[first] : starts[first] + rights[last]]
        anchored = Anchored(context, lefts[stored.predicate], [anchor(stored, lefts, rights)])
        parse = stored.parse and self._realigned_parse(token, stored.parse)
        return [each._replace(lemma=stored.lemma, parse=parse) for each in realign(token, anchored)]

    def _realigned_parse(self, token: Token, stored: Parse) -> Parse | None:
        """The tree on the present tokens, if the Doc has the whole passage."""
        text, origin = self._passage.text, self._origin
        window = tokens_under(token, text, token.idx - origin)
        if window is None or origin < 0 or window.end_char < origin + len(text):
            return None
        present = [each.idx - origin for each in window]
        holders = [bisect_right(present, self._starts[place]) - 1 for place in stored.places]
        return Parse(stored.nodes, _shifted(holders, window.start))

    @cached_property
    def _starts(self) -> list[int]:
        return self._passage.starts()
