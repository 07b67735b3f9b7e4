import functools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from labcheck import expect_close


def exponential_kernel(A, B):
    return np.exp(-cdist(A, B))


@functools.cache
def case(n, m, dims, noise):
    """Observations, new points, and scikit-learn's (mu, sigma) for them."""
    rng = np.random.default_rng(33)
    X, y, X_new = rng.random((n, dims)), rng.normal(2, 3, size=n), rng.random((m, dims))
    oracle = GaussianProcessRegressor(Matern(nu=0.5), alpha=noise, optimizer=None).fit(X, y)
    return X, y, X_new, oracle.predict(X_new, return_std=True)


@pytest.mark.exercise("gp_posterior")
class TestGpPosterior:
    @pytest.mark.core
    def test_mean(self, impl):
        """Gives the posterior mean on several axes, with another kernel."""
        *data, (mu, _) = case(5, 3, 2, 1e-6)
        got, _ = impl.gp_posterior(*data, exponential_kernel)
        expect_close(got, mu, atol=1e-4)

    @pytest.mark.core
    def test_standard_deviation(self, impl):
        """Gives the posterior standard deviation on several axes, with another kernel."""
        *data, (_, sigma) = case(5, 3, 2, 1e-6)
        _, got = impl.gp_posterior(*data, exponential_kernel)
        expect_close(got, sigma, atol=1e-4)

    def test_noise(self, impl):
        """Adds the noise variance to the diagonal of K, and nowhere else."""
        *data, expected = case(4, 4, 3, 0.3)
        expect_close(impl.gp_posterior(*data, exponential_kernel, noise=0.3), expected)

    def test_observed_points(self, impl):
        """Without noise, returns the observed scores with a sigma of 0, never NaN."""
        X, y, *_ = case(12, 1, 2, 0.0)
        got = impl.gp_posterior(X, y, X, exponential_kernel, noise=0.0)
        expect_close(got, [y, np.zeros(12)], atol=1e-3)
