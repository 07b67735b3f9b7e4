"""The Gaussian process: a belief about the score everywhere, from the scores at a few points."""

from collections.abc import Callable

import numpy as np

from tuning_lib.arguments import require


def gp_posterior(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, kernel: Callable, noise: float = 1e-6
) -> tuple[np.ndarray, np.ndarray]:
    """Return (mu, sigma): the posterior mean and standard deviation at each row of `X_new`.

    The scores `y`, of shape (n,), were observed at the rows of `X`, of shape (n, dims).
    `X_new` has shape (m, dims), and both results have shape (m,). `kernel(A, B)` returns the
    matrix of covariances between the rows of A and of B; a point's own variance is always 1.
    The prior mean is 0: use `y` as it is. With K = kernel(X, X) + noise * I, and k the
    covariances between the rows of `X` and one new point,

        mu = k @ inverse(K) @ y        sigma**2 = 1 - k @ inverse(K) @ k

    `noise` is a variance, perhaps 0, and is not added to sigma**2. Rounding can leave sigma**2
    just below 0: sigma is then 0, never NaN. Do not use `GaussianProcessRegressor`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def standardised(surrogate: Callable) -> Callable:
    """Wrap `surrogate(X, y, X_new)` so that it sees scores of mean 0 and standard deviation 1.

    The prior then suits scores of any size. Mu and sigma come back in the scores' own units.
    """

    def in_own_units(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> tuple[np.ndarray, ...]:
        require(len(y) > 0, "y must hold at least one score")
        # Shifted first, equal scores have a spread of exactly 0 and not of 1e-16.
        centre, spread = np.mean(y), np.std(np.subtract(y, y[0])) or 1.0
        mu, sigma = surrogate(X, (y - centre) / spread, X_new)
        return centre + spread * np.asarray(mu), spread * np.asarray(sigma)

    return in_own_units
