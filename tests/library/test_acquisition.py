"""The acquisition functions give the reference figures and match their definitions."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from tuning_lib.acquisition import (
    compute_expected_improvement,
    probability_of_improvement,
    upper_confidence_bound,
)

pytestmark = pytest.mark.filterwarnings("error")
ALL_RULES = pytest.mark.parametrize(
    "rule",
    [
        partial(probability_of_improvement, best_y=0.5),
        partial(compute_expected_improvement, best_y=0.5),
        upper_confidence_bound,
    ],
)


def test_expected_improvement_gives_the_reference_figures():
    got = compute_expected_improvement([0.95, 0.9], [0.05, 0.1], best_y=0.8, xi=0)
    assert got == pytest.approx([0.1500191077, 0.1083315471], abs=1e-10)


def test_certain_points_need_no_distribution():
    mu, sigma = [2.0, 1.5, 1.0], [0, 0, 0]
    assert compute_expected_improvement(mu, sigma, 1.0, xi=0.5).tolist() == [0.5, 0, 0]
    assert probability_of_improvement(mu, sigma, 1.0, xi=0.5).tolist() == [1, 0, 0]


@pytest.mark.parametrize(("mu", "sigma"), [(0.2, 0.4), (1.0, 2.0), (3.0, 0.7)])
def test_improvement_matches_its_definition(mu, sigma):
    excess = norm.expect(lambda score: score - 1.01, loc=mu, scale=sigma, lb=1.01)
    assert compute_expected_improvement(mu, sigma, 1.0) == pytest.approx(excess)
    assert probability_of_improvement(mu, sigma, 1.0) == pytest.approx(norm.sf(1.01, mu, sigma))


@settings(derandomize=True, deadline=None)
@given(mu=st.floats(-1e3, 1e3), sigma=st.floats(0, 1e3), step=st.floats(0, 10))
def test_expected_improvement_grows_with_mean_and_spread(mu, sigma, step):
    base, higher, wider = compute_expected_improvement(
        [mu, mu + step, mu], [sigma, sigma, sigma + step], 0.0, xi=0
    )
    assert base >= max(mu, 0) - 1e-9
    assert min(higher, wider) >= base - 1e-9


@ALL_RULES
@pytest.mark.parametrize("shape", [(), (3,), (2, 3)])
def test_the_result_is_an_array_of_the_same_shape(rule, shape):
    got = rule(np.ones(shape).tolist(), np.ones(shape, dtype=int).tolist())
    assert isinstance(got, np.ndarray)
    assert (got.shape, got.dtype) == (shape, float)


@ALL_RULES
@pytest.mark.parametrize("sigma", [-1e-9, np.nan])
def test_bad_sigma_is_refused(rule, sigma):
    with pytest.raises(ValueError, match=r"^sigma"):
        rule([0.0, 0.0], [1.0, sigma])
