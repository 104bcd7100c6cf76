"""Small builders that several test files share."""

from pathlib import Path

import numpy as np

from spacy_srl.candidates.predicates import Predicates
from spacy_srl.corpus.treebank import parse_trees
from spacy_srl.records import Sentence
from spacy_srl.syntax.forest import plant

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
AWARD = "The committee gave her the award in May."
AWARD_ROLES = [
    ("ARG0", "The committee"),
    ("ARG2", "her"),
    ("ARG1", "the award"),
    ("ARGM-TMP", "in May"),
]


def roles(doc, word):
    """The labels and texts of the arguments of the first predicate spelled `word`."""
    return [(argument.label, argument.span.text) for argument in frame(doc, word).arguments]


def frame(doc, word):
    found = [each for each in doc._.srl if each.predicate.text == word]
    assert found, f"{word!r} is no predicate in {doc._.srl}"
    return found[0]


def summary(doc):
    return [
        (
            each.predicate.i,
            each.roleset,
            [(a.label, a.span.start, a.span.end, a.score) for a in each.arguments],
        )
        for each in doc._.srl
    ]


def sentence_of(bracketed):
    (full,) = parse_trees([bracketed])
    return Sentence(list(full.words), tree=full.plain())


def predicates_of(sentences, positions):
    """Predicates at these positions of the forest, whose lemmas are their words."""
    forest = plant(sentences)
    words = [word for sentence in forest.lowered for word in sentence]
    lemmas = [words[position] for position in positions]
    count = len(positions)
    rolesets = [f"{lemma}.01" for lemma in lemmas]
    places = np.array(positions, dtype=np.int64)
    return Predicates(forest, places, ["VB"] * count, rolesets, lemmas, [()] * count, [""] * count)
