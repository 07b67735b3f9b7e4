"""Acquisition functions: how promising a point is, given the surrogate's belief about it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import norm

from tuning_lib.arguments import require


def probability_of_improvement(
    mu: ArrayLike, sigma: ArrayLike, best_y: float, xi: float = 0.01
) -> np.ndarray:
    """Return each point's chance of scoring more than best_y + xi.

    `mu` and `sigma` are arrays of one shape: the posterior means and standard deviations.
    The result is an array of that shape. With g = mu - best_y - xi it is Phi(g / sigma), where
    Phi is `norm.cdf`. Where sigma is 0 the score is certain: the chance is 1 if g > 0, else 0.
    """
    ### BEGIN SOLUTION
    mu, sigma = np.asarray(mu, dtype=float), np.asarray(sigma, dtype=float)
    require(np.all(sigma >= 0), "sigma must not be negative or NaN")
    g = mu - best_y - xi
    with np.errstate(all="ignore"):  # np.where works out both branches
        return np.where(sigma == 0, g > 0, norm.cdf(g / sigma))
    ### END SOLUTION


def compute_expected_improvement(
    mu: ArrayLike, sigma: ArrayLike, best_y: float, xi: float = 0.01
) -> np.ndarray:
    """Return how far each point is expected to rise above best_y + xi, counting a fall as 0.

    `mu` and `sigma` are arrays of one shape: the posterior means and standard deviations.
    The result is an array of that shape. With g = mu - best_y - xi it is

        g * Phi(g / sigma) + sigma * phi(g / sigma)

    where Phi is `norm.cdf` and phi is `norm.pdf`. Where sigma is 0 it is max(g, 0).
    """
    ### BEGIN SOLUTION
    mu, sigma = np.asarray(mu, dtype=float), np.asarray(sigma, dtype=float)
    require(np.all(sigma >= 0), "sigma must not be negative or NaN")
    g = mu - best_y - xi
    with np.errstate(all="ignore"):  # np.where works out both branches
        z = g / sigma
        return np.where(sigma == 0, np.maximum(g, 0), g * norm.cdf(z) + sigma * norm.pdf(z))
    ### END SOLUTION


def upper_confidence_bound(mu: ArrayLike, sigma: ArrayLike, kappa: float = 2.0) -> np.ndarray:
    """Return the optimistic score mu + kappa * sigma of each point.

    `mu` and `sigma` are arrays of one shape: the posterior means and standard deviations.
    The result is an array of that shape.
    """
    ### BEGIN SOLUTION
    mu, sigma = np.asarray(mu, dtype=float), np.asarray(sigma, dtype=float)
    require(np.all(sigma >= 0), "sigma must not be negative or NaN")
    return np.asarray(mu + kappa * sigma)
    ### END SOLUTION
