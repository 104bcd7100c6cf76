"""Varied sentences keep their labels."""

import random

from helpers import SAMPLE, sentence_of
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.corpus import read_corpus
from spacy_srl.neural.variations import clauses, varied
from spacy_srl.records import Proposition, Role
from spacy_srl.syntax.forest import plant

GOLD = list(read_corpus(SAMPLE / "train.jsonl"))


def content(sentence):
    def words(start, end):
        lowered = [word.lower() for word in sentence.words[start:end]]
        return [word for word in lowered if word not in ("a", "an", "the", ".")]

    return [
        (words(p.predicate, p.predicate + 1), [(r.label, words(r.start, r.end)) for r in p.roles])
        for p in sentence.propositions
    ]


@given(st.sampled_from(GOLD), st.randoms(use_true_random=False))
def test_roles_keep_their_words_and_the_tree_fits(sentence, rng):
    before = list(sentence.words)
    changed = varied(sentence, rng, terse=0.7)
    assert content(changed) == content(sentence) and sentence.words == before
    for each in (changed, *clauses(sentence, ["Ann"], rng)):
        assert plant([each]).trees() == [each.tree]


def test_an_infinitive_becomes_a_command():
    sentence = sentence_of(
        "(S (NP (PRP We)) (VP (MD must) (VP (VB mend) (NP (DT the) (NN net)))) (. .))"
    )
    roles = Role("ARG0", 0, 1), Role("ARGM-MOD", 1, 2), Role("ARG1", 3, 5)
    sentence.propositions = [Proposition(2, "mend.01", roles, tag="VB")]
    found = [each for seed in range(30) for each in clauses(sentence, [], random.Random(seed))]
    assert {"Mend the net .", "Mend net ."} <= {" ".join(each.words) for each in found}
    assert all(content(each) == [(["mend"], [("ARG1", ["net"])])] for each in found)
