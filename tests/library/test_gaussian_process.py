"""The kernels and the posterior agree with scikit-learn's on real data."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

from tuning_lib.gaussian_process import gp_posterior, standardised
from tuning_lib.kernels import matern52_kernel, rbf_kernel

ROWS, TARGETS = load_diabetes(return_X_y=True)
X, Y, X_NEW = ROWS[:120], TARGETS[:120], ROWS[100:160]
KERNELS = pytest.mark.parametrize(
    ("ours", "theirs"), [(rbf_kernel, RBF), (matern52_kernel, partial(Matern, nu=2.5))]
)
MATERN = partial(matern52_kernel, length_scale=0.3)


@KERNELS
@pytest.mark.parametrize("length_scale", [0.05, 0.3, 4.0])
def test_kernels_match_scikit_learn(ours, theirs, length_scale):
    np.testing.assert_allclose(ours(X, X_NEW, length_scale), theirs(length_scale)(X, X_NEW))


@KERNELS
@pytest.mark.parametrize("noise", [1e-6, 0.005, 0.5])
@pytest.mark.parametrize("standardise", [False, True])
def test_posterior_matches_scikit_learn(ours, theirs, noise, standardise):
    oracle = GaussianProcessRegressor(
        theirs(0.15), alpha=noise, optimizer=None, normalize_y=standardise
    )
    raw = partial(gp_posterior, kernel=partial(ours, length_scale=0.15), noise=noise)
    np.testing.assert_allclose(
        (standardised(raw) if standardise else raw)(X, Y, X_NEW),
        oracle.fit(X, Y).predict(X_NEW, return_std=True),
        rtol=1e-6,
    )


@pytest.mark.parametrize("level", [0.0, 0.1, 0.77, -3e8])
def test_equal_scores_keep_the_prior_uncertainty(level):
    mu, sigma = standardised(partial(gp_posterior, kernel=MATERN))(X[:7], np.full(7, level), X_NEW)
    np.testing.assert_allclose(mu, level)
    np.testing.assert_allclose(sigma, gp_posterior(X[:7], np.zeros(7), X_NEW, MATERN)[1])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seed=st.integers(0, 2**32), n=st.integers(1, 12), dims=st.integers(1, 4))
def test_another_observation_never_adds_uncertainty(seed, n, dims):
    rng = np.random.default_rng(seed)
    points, scores, new = rng.random((n + 1, dims)), rng.normal(size=n + 1), rng.random((9, dims))
    _, before = gp_posterior(points[:n], scores[:n], new, MATERN)
    _, after = gp_posterior(points, scores, new, MATERN)
    assert np.all((after >= 0) & (after <= before + 1e-6) & (before <= 1))


@pytest.mark.parametrize("kernel", [rbf_kernel, matern52_kernel])
@pytest.mark.parametrize("length_scale", [0, -1, np.nan])
def test_kernels_refuse_a_bad_length_scale(kernel, length_scale):
    with pytest.raises(ValueError, match=r"^length_scale"):
        kernel(X, X, length_scale)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("X", {"X": X[:0], "y": Y[:0]}),
        ("y", {"y": Y[:-1]}),
        ("y", {"y": Y[:, np.newaxis]}),
        ("y", {"y": np.append(Y[1:], np.nan)}),
        ("noise", {"noise": -0.1}),
        ("noise", {"noise": np.nan}),
    ],
)
def test_posterior_refuses_bad_arguments(name, changes):
    with pytest.raises(ValueError, match=f"^{name} must"):
        gp_posterior(**{"X": X, "y": Y, "X_new": X_NEW, "kernel": MATERN} | changes)


def test_standardising_refuses_an_empty_history():
    with pytest.raises(ValueError, match=r"^y must"):
        standardised(partial(gp_posterior, kernel=MATERN))(X[:0], Y[:0], X_NEW)
