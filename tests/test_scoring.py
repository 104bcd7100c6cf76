import pytest
from corpus_strategies import propositions
from hypothesis import given

from spacy_srl.errors import SrlError
from spacy_srl.labels import join_continuations
from spacy_srl.records import Proposition, Role
from spacy_srl.scoring import Counts, score_propositions


def frame(*roles, predicate=9, roleset="a.01", particles=()):
    return Proposition(predicate, roleset, tuple(Role(*role) for role in roles), particles)


@pytest.mark.parametrize(
    ("gold", "predicted", "counts"),
    [
        ([("ARG0", 0, 2)], [("ARG0", 0, 2)], (1, 0, 0)),
        ([("ARG0", 0, 2)], [("ARG1", 0, 2)], (0, 1, 1)),
        ([("ARG0", 0, 2)], [("ARG0", 0, 1)], (0, 1, 1)),
        ([("ARG0", 0, 2)], [("C-ARG0", 0, 2)], (1, 0, 0)),
        ([("ARG0", 0, 2)], [("R-ARG0", 0, 2)], (0, 1, 1)),
        ([("ARG0", 0, 2)], [("ARG0", 0, 1), ("C-ARG0", 1, 2)], (0, 1, 1)),
        ([("ARG1", 0, 1), ("C-ARG1", 3, 4)], [("ARG1", 0, 1), ("C-ARG1", 3, 4)], (1, 0, 0)),
        ([("ARG1", 0, 1), ("C-ARG1", 3, 4)], [("ARG1", 0, 1), ("ARG1", 3, 4)], (0, 2, 1)),
    ],
)
def test_the_official_rules(gold, predicted, counts):
    assert score_propositions([[frame(*gold)]], [[frame(*predicted)]]).overall == Counts(*counts)


def test_a_continuation_joins_the_latest_argument():
    roles = Role("C-X", 4, 5), Role("X", 0, 1), Role("X", 2, 3), Role("C-Y", 6, 7)
    wholes = [(whole.label, whole.spans) for whole in join_continuations(roles)]
    assert wholes == [("X", ((0, 1),)), ("X", ((2, 3), (4, 5))), ("Y", ((6, 7),))]


@pytest.mark.parametrize(("end_to_end", "excess"), [(False, 0), (True, 1)])
def test_missed_and_extra_predicates(end_to_end, excess):
    gold, predicted = frame(("ARG0", 0, 1)), frame(("ARG0", 0, 1), predicate=8)
    scores = score_propositions([[gold]], [[predicted]], end_to_end=end_to_end)
    assert scores.by_label == {"ARG0": Counts(0, excess, 1)}
    assert scores.predicates == Counts(0, 1, 1)


def test_the_verb_is_scored_apart():
    scores = score_propositions([[frame(particles=(11,))]], [[frame()]])
    assert (scores.verb, scores.overall, scores.perfect) == (Counts(0, 1, 1), Counts(), 100)


def test_roleset_accuracy_skips_unknown_senses():
    gold = [[frame(roleset=roleset)] for roleset in ("a.01", "a.02", "a.XX", "")]
    assert score_propositions(gold, [[frame()]] * 4).roleset_accuracy == 50


def test_counts():
    counts = Counts(1, 1, 0) + Counts(0, 0, 3)
    assert (counts.p, counts.r, round(counts.f, 2), Counts().f) == (50, 25, 33.33, 0)


def test_sides_of_different_length():
    with pytest.raises(SrlError, match="predicted side ends after 1"):
        score_propositions([[], []], [[]])


@given(propositions(2, 6), propositions(2, 6))
def test_swapping_the_sides_swaps_excess_and_missed(first, second):
    there = score_propositions([[first]], [[second]]).overall
    back = score_propositions([[second]], [[first]]).overall
    assert there == Counts(back.correct, back.missed, back.excess)
    assert there.correct + there.missed == len(join_continuations(first.roles))
