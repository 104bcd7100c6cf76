"""Corpus sentences as the model reads them, for training and for evaluation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..labels import has_sense
from ..records import Proposition, Sentence
from ..text.normalize import plain_words


def is_verb(proposition: Proposition) -> bool:
    """Predicates without a tag count as verbs, since older corpora have no others."""
    return proposition.tag[:1] in ("V", "")


def prepared(sentences: Iterable[Sentence], *, trees: bool, verbs: bool) -> list[Sentence]:
    """Normalized copies, which keep their trees if `trees`, and only their verbs if `verbs`."""
    return [
        replace(
            sentence,
            words=plain_words(sentence.words),
            tree=sentence.tree if trees else None,
            propositions=[
                p if has_sense(p) else p._replace(roleset="")
                for p in sorted(sentence.propositions)
                if not verbs or is_verb(p)
            ],
        )
        for sentence in sentences
    ]
