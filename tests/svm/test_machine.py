import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from sklearn.svm import SVC

from spacy_srl.papers.kernel import one_hot
from spacy_srl.svm import fitting
from spacy_srl.svm.expansion import Rows, expand
from spacy_srl.svm.fitting import fit
from spacy_srl.svm.machine import build_machine, load_weights, probabilities


def problem(count, seed, noise=0.05):
    """Three classes that depend on a pair of features, so that no linear SVM can learn them."""
    rng = np.random.default_rng(seed)
    symbols = rng.integers(0, 4, (count, 6))
    labels = (symbols[:, 0] + symbols[:, 1]) % 3
    labels = np.where(rng.random(count) < noise, rng.integers(0, 3, count), labels)
    return Rows.from_columns([symbols], count), labels[:, None] == np.arange(3)


@given(st.lists(st.lists(st.integers(0, 3), min_size=5, max_size=5), min_size=1, max_size=6))
def test_the_expansion_is_the_kernel(values):
    symbols = np.array(values)
    *arrays, buckets = expand(*Rows.from_columns([symbols], len(symbols)), 22)
    expanded = csr_matrix(tuple(arrays), shape=(len(symbols), len(buckets))).toarray()
    shared = ((symbols[:, None] == symbols) & (symbols != 0)).sum(2)
    np.testing.assert_allclose(expanded @ expanded.T + 1, (shared + 1) ** 2)


def test_decisions_are_those_of_svc():
    (train, targets), (test, _) = problem(400, 0), problem(300, 1)
    machine = build_machine(cost=0.1, bits=22)
    fit(machine, train, targets, tolerance=1e-4)
    scores = machine.predict(test)
    sparse_train, sparse_test = one_hot(train, test)
    for column, target in enumerate(targets.T):
        svc = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=0.1, tol=1e-5)
        expected = svc.fit(sparse_train, target).decision_function(sparse_test)
        np.testing.assert_allclose(scores[:, column], expected, atol=0.02)
        assert np.array_equal(scores[:, column] > 0, expected > 0)


def test_working_sets_reach_the_whole_solution(monkeypatch):
    (train, targets), (test, _) = problem(6000, 0, noise=0.02), problem(1000, 1)
    whole, chunked = build_machine(cost=0.05, bits=16), build_machine(cost=0.05, bits=16)
    fit(whole, train, targets)
    monkeypatch.setattr(fitting, "SMALL_PROBLEM", 0)
    monkeypatch.setattr(fitting, "FIRST_SAMPLE", 200)
    monkeypatch.setattr(fitting, "MOST_JOBS", 1)
    fit(chunked, train, targets)
    assert np.array_equal(whole.predict(test).argmax(1), chunked.predict(test).argmax(1))


def test_probabilities_are_calibrated():
    (train, targets), (test, wanted) = problem(5000, 0, noise=0.3), problem(3000, 1, noise=0.3)
    machine = build_machine(cost=0.01, bits=16)
    fit(machine, train, targets)
    chances = probabilities(machine, test)
    assert chances[chances > 0.5].mean() == pytest.approx(wanted[chances > 0.5].mean(), abs=0.04)


def test_numbers_get_a_linear_kernel():
    values = np.random.default_rng(0).normal(size=(300, 2))
    rows, above = Rows.from_columns([values], 300), values.sum(1) > 0
    machine = build_machine(cost=10, bits=10)
    fit(machine, rows, above[:, None])
    assert ((machine.predict(rows)[:, 0] > 0) == above).mean() > 0.98


@pytest.mark.parametrize("count", [0, 1, 5])
def test_too_few_examples_still_give_a_machine(count):
    rows, _ = problem(count, 0)
    machine = build_machine(bits=10)
    fit(machine, rows, np.tile([True, False], (count, 1)))
    assert machine.predict(problem(3, 1)[0]).argmax(1).tolist() == [0, 0, 0]


def test_weights_are_stored_whole_and_checked():
    rows, targets = problem(200, 0)
    machine, loaded = build_machine(bits=12), build_machine()
    fit(machine, rows, targets)
    load_weights(loaded, machine.to_bytes())
    assert np.array_equal(probabilities(loaded, rows), probabilities(machine, rows))
    machine.set_param("entries", machine.get_param("entries")[:-5])
    with pytest.raises(ValueError, match="fit together"):
        load_weights(loaded, machine.to_bytes())
