"""Choosing each predicate's roleset: an SVM ranks the senses that the lexicon offers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..candidates.predicates import Predicates, complements, subjects
from ..records import Role
from ..rolesets.lexicon import PARTICLE_REACH, UNKNOWN, VERB, Lexicon, Sense, kind_of
from ..svm.expansion import Rows
from ..svm.odds import log_odds, scaled_odds
from ..syntax import categories
from ..syntax.forest import Forest, mix
from ..syntax.parser import Proposals
from ..syntax.subwords import pad

# Of a word's senses, the first few have a symbol for their place, and the rest share one.
_LAST_PLACE = 3
_PARTICIPLES = ("ing", "ed", "en")


class SenseOptions:
    """The possible senses of the words at `positions`, as one flat list."""

    def __init__(self, forest: Forest, positions: np.ndarray, lexicon: Lexicon) -> None:
        self.forest = forest
        self.positions = positions
        self.lexicon = lexicon
        self.tags = [categories.NAMES[tag] for tag in forest.tags[positions].tolist()]
        sentences = forest.sentence_of[positions]
        places = zip(
            sentences.tolist(), (positions - forest.offsets[sentences]).tolist(), strict=True
        )
        self.words: list[str] = []
        self.senses: list[Sense] = []
        facts, numbers = [], []
        for (sentence, position), tag in zip(places, self.tags, strict=True):
            words, kind = forest.lowered[sentence], kind_of(tag)
            options: dict[int, Sense] = {}
            for sense in lexicon.candidates(words, position):
                if sense.roleset not in options or sense.kind == kind:
                    options[sense.roleset] = sense
            for sense in options.values():
                reach = words.index(sense.particles[0], position + 1) if sense.particles else 0
                facts.append((sense.roleset, sense.kind == kind, reach and reach - position))
            self.words.append(words[position])
            self.senses += options.values()
            numbers.append(list(options))
        self.counts = np.array(list(map(len, numbers)), dtype=np.int64)
        self.owner = np.arange(len(numbers)).repeat(self.counts)
        self.numbers, self.fits_tag, self.reach = np.array(facts, dtype=np.int64).reshape(-1, 3).T
        # (predicates, most senses), padded with zeros.
        self.table = pad(numbers)

    def prior(self, proposals: Proposals | None) -> np.ndarray:
        """The role head's log-probability of each sense, or zeros for a recipe without it."""
        return np.zeros(len(self.owner)) if proposals is None else proposals.senses[self.table > 0]

    def rows(self, proposals: Proposals | None) -> Rows:
        """One row a sense."""
        forest, positions = self.forest, self.positions[self.owner]
        leaves, objects = forest.leaf[positions], complements(forest, positions)
        particles = forest.leaf[positions + self.reach]
        attached = forest.parent[forest.parent[particles]] == forest.parent[leaves]
        # The particle's tag, then one bit for hanging beside the verb and one for being next to it.
        particle = (forest.label[particles] << 2 | attached << 1 | (self.reach == 1)) * (
            self.reach > 0
        )
        # Senses are listed from the most basic on.
        place = np.arange(len(positions)) - (self.counts.cumsum() - self.counts)[self.owner]
        context = (
            forest.tags[positions],
            forest.rule[forest.parent[leaves]],
            forest.label[objects],
            forest.words[forest.head[objects]],
            forest.tags[forest.head[objects]],
            forest.words[forest.head[forest.complement[objects]]],
            forest.words[forest.head[forest.right[objects]]],
            forest.words[forest.head[subjects(forest, positions)]],
            forest.words[forest.neighbour(positions, 1)],
            forest.words[forest.neighbour(positions, -1)],
        )
        columns = [
            self.numbers,
            np.minimum(place, _LAST_PLACE) + 1,
            self.fits_tag + 1,
            particle + 1,
            # The context is the same for all of a word's senses, and counts only beside one.
            mix(self.numbers, np.array(context)).T,
        ]
        if proposals is not None:
            columns.append(scaled_odds(log_odds(np.exp(self.prior(proposals)))))
        return Rows.from_columns(columns, len(positions))

    def targets(self, rolesets: Sequence[str]) -> np.ndarray:
        gold = [self.lexicon.numbers.get(name, UNKNOWN) for name in rolesets]
        return self.numbers == np.array(gold, dtype=np.int64)[self.owner]

    def choose(self, scores: np.ndarray, given: Sequence[str]) -> Predicates:
        """Take each predicate's best sense, or its `given` roleset where that isn't empty."""
        if any(given):
            scores = np.where(self.targets(given), np.inf, scores)
        ranked = np.lexsort((-scores, self.owner)).tolist()
        firsts = (self.counts.cumsum() - self.counts).tolist()
        found = Predicates(self.forest, self.positions, self.tags, [], [], [], [])
        for word, tag, name, first, count in zip(
            self.words, self.tags, given, firsts, self.counts.tolist(), strict=True
        ):
            sense = self.senses[ranked[first]] if count else None
            if sense and sense.kind != VERB and tag[0] == "V" and not word.endswith(_PARTICIPLES):
                # "To action" is no sense of the noun "action", whose roleset is the verb act's.
                verbs = (self.senses[option] for option in ranked[first : first + count])
                sense = next((verb for verb in verbs if verb.kind == VERB), None)
            lemma = sense.lemma if sense else self.lexicon.guess_lemma(word, tag)
            name = name or (self.lexicon.rolesets[sense.roleset] if sense else f"{lemma}.01")
            found.rolesets.append(name)
            found.lemmas.append(lemma)
            found.particles.append(sense.particles if sense else ())
            found.allowed_roles.append(self.lexicon.numbered_roles(name))
        return found


def find_particles(
    words: Sequence[str], position: int, particles: Sequence[str], roles: Sequence[Role]
) -> tuple[int, ...]:
    """The positions of a phrasal verb's other words, which lie in none of its roles."""
    found: list[int] = []
    for place in range(position + 1, min(position + 1 + PARTICLE_REACH, len(words))):
        if len(found) == len(particles):
            break
        if words[place] == particles[len(found)] and not any(
            role.start <= place < role.end for role in roles
        ):
            found.append(place)
    return tuple(found)
