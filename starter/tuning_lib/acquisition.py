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
    # YOUR CODE HERE
    raise NotImplementedError()


def compute_expected_improvement(
    mu: ArrayLike, sigma: ArrayLike, best_y: float, xi: float = 0.01
) -> np.ndarray:
    """Return how far each point is expected to rise above best_y + xi, counting a fall as 0.

    `mu` and `sigma` are arrays of one shape: the posterior means and standard deviations.
    The result is an array of that shape. With g = mu - best_y - xi it is

        g * Phi(g / sigma) + sigma * phi(g / sigma)

    where Phi is `norm.cdf` and phi is `norm.pdf`. Where sigma is 0 it is max(g, 0).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def upper_confidence_bound(mu: ArrayLike, sigma: ArrayLike, kappa: float = 2.0) -> np.ndarray:
    """Return the optimistic score mu + kappa * sigma of each point.

    `mu` and `sigma` are arrays of one shape: the posterior means and standard deviations.
    The result is an array of that shape.
    """
    # YOUR CODE HERE
    raise NotImplementedError()
