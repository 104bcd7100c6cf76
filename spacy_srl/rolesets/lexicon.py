"""Which rolesets a word can have, and what each roleset allows."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..labels import pos_of
from ..records import Sentence
from ..text.normalize import plain_words
from . import morphology

if TYPE_CHECKING:
    from ..corpus.frame_files import Roleset

# How many words may follow a verb before its particle does.
PARTICLE_REACH = 12
# The first roleset stands for any that the lexicon lacks.
UNKNOWN = 0
# PropBank's letters for parts of speech, and for the aliases of light and multi-word verbs.
VERB, NOUN, ADJECTIVE, ADVERB = "vnjr"
_LIGHT_VERB, _MULTI_WORD = "lm"
# Also prepositions, and two letters for the rest.
_ANY_KIND = "vnjrpxf"
_KIND_OF_POS = {"verb": VERB, "noun": NOUN, "adjective": ADJECTIVE, "adverb": ADVERB}
# How many last letters of a stem are compared with those of known verbs, the most telling first.
_ENDING_LENGTHS = (3, 2, 1)


def kind_of(tag: str) -> str | None:
    """PropBank's letter for a Penn Treebank tag."""
    return _KIND_OF_POS.get(pos_of(tag) or "")


class Sense(NamedTuple):
    """One reading of a lemma."""

    roleset: int
    lemma: str
    # PropBank's letter for the part of speech: v, n, j, ...
    kind: str
    particles: tuple[str, ...]


class Lexicon:
    """Rolesets, numbered, with the lemmas that lead to them.

    Args:
        rolesets: Names such as `give.01`.
        traits: For each roleset, facts that similar rolesets share, such as `0=PAG`.
        senses: For each lemma, rows of roleset number, kind and space-separated particles.
    """

    def __init__(self, rolesets: list[str], traits: list[str], senses: dict[str, list]) -> None:
        self.rolesets = rolesets
        self.traits = traits
        self.senses = senses
        self.senses_of = lru_cache(maxsize=5_000)(self._senses_of)
        self.numbered_roles = lru_cache(maxsize=5_000)(self._numbered_roles)

    def __reduce__(self) -> tuple:
        return Lexicon, (self.rolesets, self.traits, self.senses)

    @classmethod
    def from_frames(cls, rolesets: Iterable[Roleset]) -> Lexicon:
        lexicon = cls([""], [""], {})
        for roleset in {roleset.id: roleset for roleset in rolesets}.values():
            number = len(lexicon.rolesets)
            lexicon.rolesets.append(roleset.id)
            lexicon.traits.append(_traits(roleset))
            for alias, kind in roleset.aliases:
                # In a light-verb alias, such as make_call, the noun has an alias of its own.
                if kind != _LIGHT_VERB and alias.strip("_ "):
                    lemma, *particles = alias.lower().replace("_", " ").split()
                    lexicon._add(lemma, number, VERB if kind == _MULTI_WORD else kind, particles)
        return lexicon

    @classmethod
    def load(cls, path: Path) -> Lexicon:
        return cls.from_bytes(path.read_bytes())

    @classmethod
    def from_bytes(cls, content: bytes) -> Lexicon:
        return cls(**json.loads(content))

    def to_bytes(self) -> bytes:
        fields = {"rolesets": self.rolesets, "traits": self.traits, "senses": self.senses}
        return json.dumps(fields, separators=(",", ":")).encode()

    def save(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())

    def extended(self, sentences: Iterable[Sentence]) -> Lexicon:
        """A copy that also reaches the rolesets of `sentences`. Old numbers stay valid."""
        senses = {lemma: list(rows) for lemma, rows in self.senses.items()}
        lexicon = Lexicon(list(self.rolesets), list(self.traits), senses)
        numbers = dict(self.numbers)
        for sentence in sentences:
            words = [word.lower() for word in plain_words(sentence.words)]
            for proposition in sentence.propositions:
                name, position = proposition.roleset, proposition.predicate
                if not name:
                    continue
                number = numbers.setdefault(name, len(numbers))
                if number == len(lexicon.rolesets):
                    lexicon.rolesets.append(name)
                    lexicon.traits.append("")
                kind = kind_of(proposition.tag) or VERB
                if not any(
                    sense.roleset == number and (sense.kind == kind or not proposition.tag)
                    for sense in lexicon.candidates(words, position)
                ):
                    lemma, *parts = name.rpartition(".")[0].split("_")
                    particles = [words[i] for i in proposition.particles if i > position]
                    following = words[position + 1 : position + 1 + PARTICLE_REACH]
                    word = words[position]
                    inflected = any(
                        stem == lemma and kind in kinds for stem, kinds in _readings(word)
                    )
                    lexicon._add(
                        lemma if inflected else word,
                        number,
                        kind,
                        [part for part in particles or parts if part in following],
                    )
        return lexicon

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.rolesets)}

    def candidates(self, words: Sequence[str], position: int) -> list[Sense]:
        """The senses of a lower-case word whose particles follow it."""
        following = words[position + 1 : position + 1 + PARTICLE_REACH]
        return [
            sense
            for sense in self.senses_of(words[position])
            if not sense.particles
            or (sense.particles[0] in following and sense.particles[-1] in following)
        ]

    def _numbered_roles(self, roleset: str) -> str:
        """The numbers that a roleset allows, such as `012`, or "" where they are unknown."""
        return "".join(re.findall(r"(?:^| )(\d)=", self.traits[self.numbers.get(roleset, UNKNOWN)]))

    def guess_lemma(self, word: str, tag: str) -> str:
        """The likeliest lemma of a word that has no roleset, judged by how known verbs end."""
        stems = []
        if tag in ("VBD", "VBN", "VBG"):
            stems = morphology.participle_stems(word) or morphology.irregular_lemmas(word)[:1]
        elif tag in ("VBZ", "NNS"):
            stems = morphology.plural_stems(word)
        endings = self._verb_endings
        return max(stems or [word], key=lambda stem: self._ending_score(stem, endings))

    @staticmethod
    def _ending_score(stem: str, endings: Counter[str]) -> tuple[int, ...]:
        # A final e is not counted in the length, so that both readings see the same letters.
        final_e = stem.endswith("e")
        return tuple(endings[stem[-(length + final_e) :]] for length in _ENDING_LENGTHS)

    @cached_property
    def _verb_endings(self) -> Counter[str]:
        verbs = {
            lemma for lemma, rows in self.senses.items() for _, kind, _ in rows if kind == VERB
        }
        lengths = (*_ENDING_LENGTHS, max(_ENDING_LENGTHS) + 1)
        return Counter([verb[-length:] for verb in verbs for length in lengths])

    def _add(self, lemma: str, roleset: int, kind: str, particles: list[str]) -> None:
        row = [roleset, kind, " ".join(particles)]
        if row not in self.senses.setdefault(lemma, []):
            self.senses[lemma].append(row)
            self.senses_of.cache_clear()

    def _senses_of(self, word: str) -> tuple[Sense, ...]:
        for spelling in (word, morphology.respell(word)):
            senses = tuple(
                Sense(roleset, lemma, kind, tuple(particles.split()))
                for lemma, kinds in _readings(spelling)
                for roleset, kind, particles in self.senses.get(lemma, ())
                if kind in kinds
            )
            # Without its hyphen, "re-sent" would be another verb.
            if senses or ("-" in word and morphology.irregular_lemmas(word)):
                break
        return senses


def _readings(word: str) -> list[tuple[str, str]]:
    """Each possible lemma of `word`, with the parts of speech that inflect that way."""
    return [
        (word, _ANY_KIND),
        *((lemma, VERB + NOUN + ADJECTIVE) for lemma in morphology.irregular_lemmas(word)),
        *((lemma, VERB) for lemma in morphology.participle_stems(word)),
        *((lemma, VERB + NOUN) for lemma in morphology.plural_stems(word)),
        *((lemma, ADJECTIVE) for lemma in morphology.comparative_stems(word)),
    ]


def _traits(roleset: Roleset) -> str:
    lemma, _, sense = roleset.id.rpartition(".")
    roles = [role for role in roleset.roles if role.number.isdigit()]
    traits = [
        *(f"{role.number}={role.function.upper()}" for role in roles),
        *(f"{role.number}~{role.verbnet.lower()}" for role in roles if role.verbnet),
        *(f"+{particle}" for particle in lemma.split("_")[1:]),
        *sorted({f"/{kind}" for _, kind in roleset.aliases}),
        f".{sense}",
    ]
    return " ".join(trait.replace(" ", "") for trait in traits)
