"""Acquisition functions: how promising a point is, given the surrogate's belief about it."""

import numpy as np
from numpy.typing import ArrayLike

from tuning_lib.arguments import require


def upper_confidence_bound(mu: ArrayLike, sigma: ArrayLike, kappa: float = 2.0) -> np.ndarray:
    """Return the optimistic score mu + kappa * sigma of each point.

    `mu` and `sigma` are arrays of one shape: the posterior means and standard deviations.
    The result is an array of that shape.
    """
    ### BEGIN SOLUTION
    mu, sigma = np.asarray(mu, dtype=float), np.asarray(sigma, dtype=float)
    require(np.all(sigma >= 0), "sigma must not be negative or NaN")
    return mu + kappa * sigma
    ### END SOLUTION
