"""The bundled parser's last lessons: the treebank and the model-labelled sentences."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.general_english import general_sentences
from ..model.preparation import prepared
from ..records import Sentence
from .masked import unmasked_sentences
from .variations import clauses, subject_names, varied

_SHORT = 10


class Lessons(NamedTuple):
    """Gold sentences, and model-labelled ones that were written for us or are from public texts."""

    treebank: list[Sentence]
    written: list[Sentence]
    public: list[Sentence]

    @classmethod
    def around(cls, treebank: Sequence[Sentence], assets: Path | None) -> Lessons:
        """With no `assets`, there are no public texts."""
        public = unmasked_sentences(assets / "model_labelled", assets) if assets else ()
        return cls(
            prepared(treebank, trees=True, verbs=False),
            general_sentences(),
            prepared(public, trees=False, verbs=False),
        )

    def mixed(self, epochs: Sequence[int], rng: random.Random) -> list[Sentence]:
        """Each of the three kinds that many times, with variations, and clauses on their own."""
        # Short sentences cost little, and give the network the fewest clues.
        short = [sentence for sentence in self.written if len(sentence.words) <= _SHORT]
        kinds = self.treebank, self.written + short * 2, self.public
        seen = [each for kind, times in zip(kinds, epochs, strict=True) for each in kind * times]
        sentences = [varied(sentence, rng) for sentence in seen]
        sources = self.treebank + self.written
        names = subject_names(sources)
        for sentence in sources:
            sentences += clauses(sentence, names, rng)
        return sentences
