import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.svm.calibration import fit_curve


def test_a_curve_finds_the_true_shares():
    rng = np.random.default_rng(0)
    claimed = rng.uniform(0.3, 1, 50_000)
    curve = fit_curve(claimed, rng.random(len(claimed)) < claimed**2)
    probes = np.array([0.4, 0.6, 0.8, 0.95])
    np.testing.assert_allclose(np.interp(probes, *curve), probes**2, atol=0.025)


def test_a_few_examples_barely_move_it():
    curve = fit_curve(np.array([0.5, 0.9, 0.99]), np.array([1, 0, 0]))
    np.testing.assert_allclose(*curve, atol=0.01)


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), max_size=40))
def test_a_curve_keeps_the_order_and_the_range(examples):
    claimed, hits = np.array(examples, dtype=float).reshape(-1, 2).T
    values = np.interp(np.linspace(0, 1, 50), *fit_curve(claimed, hits))
    assert (np.diff(values) >= -1e-12).all() and 0 <= values.min() <= values.max() <= 1
