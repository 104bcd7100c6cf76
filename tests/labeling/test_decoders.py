"""The decoders against brute force."""

import math
from functools import cache
from itertools import combinations, pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.labeling import sequence
from spacy_srl.labeling.decoders import LEAST_PROBABILITY, constrained, independent, no_overlaps
from spacy_srl.labeling.sequence import SequenceModel, best_sequence
from spacy_srl.records import Role
from spacy_srl.syntax.cky import best_brackets
from spacy_srl.syntax.spans import span_count, span_number

LABELS = ["", "ARG0", "ARG1", "ARGM-TMP"]
PREDICATE = 4
SPANS = [(a, b) for a, b in combinations(range(9), 2) if not a <= PREDICATE < b]
MODEL = SequenceModel.fit(
    [("give", 1, [Role("ARG0", 0, 1), Role("ARG1", 2, 3)])] * 3
    + [("rise", 1, [Role("ARG1", 0, 1)])]
)


@st.composite
def lattices(draw):
    spans = sorted(draw(st.sets(st.sampled_from(SPANS), min_size=1, max_size=5)))
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    return spans, rng.dirichlet([0.7] * len(LABELS), len(spans))


def candidates(spans, owner=None):
    start, end = np.array(spans).T.copy()
    return SimpleNamespace(start=start, end=end, owner=np.array(owner or [0] * len(spans)))


def without_overlaps(spans):
    for labels in product(range(len(LABELS)), repeat=len(spans)):
        used = [span for span, label in zip(spans, labels, strict=True) if label]
        if all(first[1] <= second[0] for first, second in pairwise(used)):
            yield labels


def likeliest_first(chances, labels):
    return sorted((chances[row, label] for row, label in enumerate(labels) if label), reverse=True)


@given(lattices())
def test_no_overlaps_keeps_the_likeliest(lattice):
    spans, chances = lattice
    best = independent(candidates(spans), chances, LABELS, MODEL)
    allowed = [
        labels
        for labels in without_overlaps(spans)
        if all(label in (0, own) for label, own in zip(labels, best, strict=True))
    ]
    expected = max(allowed, key=lambda labels: likeliest_first(chances, labels))
    assert tuple(no_overlaps(candidates(spans), chances, LABELS, MODEL)) == expected


@given(lattices())
def test_constrained_repeats_no_core_role(lattice):
    spans, chances = lattice
    allowed = [
        labels
        for labels in without_overlaps(spans)
        if labels.count(1) <= 1
        and labels.count(2) <= 1
        and min(likeliest_first(chances, labels), default=1) >= LEAST_PROBABILITY
    ]
    expected = max(allowed, key=lambda labels: likeliest_first(chances, labels))
    assert tuple(constrained(candidates(spans), chances, LABELS, MODEL)) == expected


def test_references_and_continuations_need_their_base():
    labels = ["", "ARG0", "C-ARG0", "R-ARG0", "R-ARG1"]
    wanted, owner = [2, 3, 1, 2, 4, 3], [0, 0, 0, 0, 0, 1]
    spans = candidates([(i, i + 1) for i in range(6)], owner)
    assert constrained(spans, np.eye(5)[wanted], labels, MODEL).tolist() == [0, 3, 1, 2, 0, 0]


@given(lattices(), st.sampled_from(["", "give", "rise", "unseen"]))
def test_viterbi_finds_the_best_sequence(lattice, lemma):
    spans, chances = lattice

    def score(labels):
        placed = [(s[0], LABELS[x]) for s, x in zip(spans, labels, strict=True) if x in (1, 2)]
        symbols = ["<", "<", *(name for _, name in sorted([*placed, (PREDICATE, "V")])), ">"]
        model = sum(
            MODEL.log_probability((symbols[i - 2], symbols[i - 1]), symbols[i], lemma)
            for i in range(2, len(symbols))
        )
        return np.log(chances[range(len(spans)), labels]).sum() + sequence.MODEL_WEIGHT * model

    worst = chances[:, 1:].argmin(1) + 1
    expected = max((x for x in without_overlaps(spans) if not (worst == x).any()), key=score)
    assert tuple(best_sequence(spans, chances, LABELS, PREDICATE, MODEL, lemma)) == expected


def test_the_trigram_model_is_a_distribution_that_knows_lemmas():
    symbols = ["ARG0", "ARG1", "V", ">", "unseen"]
    for history, lemma in product([("<", "<"), ("ARG0", "V"), ("x", "y")], ["", "rise"]):
        total = sum(math.exp(MODEL.log_probability(history, symbol, lemma)) for symbol in symbols)
        assert total == pytest.approx(1)
    first = {
        lemma: MODEL.log_probability(("<", "<"), "ARG1", lemma) for lemma in ("give", "", "rise")
    }
    assert first["give"] < first[""] < first["rise"]


@cache
def binary_trees(start, end):
    if end - start == 1:
        return [((start, end),)]
    return [
        ((start, end), *left, *right)
        for middle in range(start + 1, end)
        for left in binary_trees(start, middle)
        for right in binary_trees(middle, end)
    ]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=3), st.integers(0, 10_000))
def test_cky_finds_the_best_tree(lengths, seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(len(lengths), span_count(6))).astype(np.float32)
    phrases = rng.integers(1, 3, scores.shape)
    chains = np.array([[0, 0], [7, 0], [8, 9]])
    expected = []
    for row, length in enumerate(lengths):
        gains = np.maximum(scores[row], 0)
        best = max(binary_trees(0, length), key=lambda t: sum(gains[span_number(*s)] for s in t))
        expected += [
            [row, category, *span]
            for span in best
            for category in chains[phrases[row, span_number(*span)]]
            if category and gains[span_number(*span)]
        ]
    assert best_brackets(scores, phrases, np.array(lengths), chains).tolist() == expected


@pytest.mark.parametrize(
    ("opening", "rest", "expected"),
    [(0.15, 0.55, [1, 2]), (0.47, 0.33, [1, 2]), (0.9, 0.15, [1, 0]), (0.02, 0.9, [0, 0])],
)
def test_the_pieces_of_a_split_argument_are_judged_together(opening, rest, expected):
    chances = np.array([[1 - opening, opening, 0], [1 - rest, 0, rest]])
    chosen = constrained(candidates([(0, 2), (5, 8)]), chances, ["", "ARG1", "C-ARG1"], MODEL)
    assert chosen.tolist() == expected


@pytest.mark.parametrize(
    ("verb_label", "noun_label"), [("ARGM-PRR", "ARGM-LVB"), ("", "ARGM-LVB"), ("ARG1", "")]
)
def test_a_verb_is_light_or_full_but_not_both(verb_label, noun_label):
    labels = ["", "ARG1", "ARGM-LVB", "ARGM-PRR"]
    # In "made plans", each word is the other's candidate.
    batch = candidates([(1, 2), (0, 1)], owner=[0, 1])
    batch.predicates = SimpleNamespace(positions=np.array([0, 1]))
    chances = np.eye(len(labels))[[labels.index(verb_label), labels.index("ARGM-LVB")]]
    chosen = constrained(batch, chances, labels, MODEL)
    assert [labels[label] for label in chosen] == [verb_label, noun_label]
