"""Bayesian optimisation: model the scores so far, and evaluate where the model sees promise."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tuning_lib.acquisition import compute_expected_improvement
from tuning_lib.arguments import require
from tuning_lib.gaussian_process import gp_posterior, standardised
from tuning_lib.kernels import rbf_kernel


def most_promising(
    X: np.ndarray, y: np.ndarray, candidates: np.ndarray, surrogate: Callable, acquisition: Callable
) -> np.ndarray:
    """Return the row of `candidates` with the greatest acquisition value, the first among equals.

    The scores `y` were observed at the rows of `X`, and higher is better. `candidates` has shape
    (m, dims) and the result has shape (dims,). Candidates that were already evaluated still count.

    `surrogate(X, y, candidates)` takes all the candidates at once, and returns arrays (mu, sigma).
    `acquisition(mu, sigma, best_y)` returns an array of one value for each candidate, where
    best_y is the highest score observed. Pass their arguments by position.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def bayesian_search(
    objective: Callable, X_start: np.ndarray, budget: int, propose: Callable
) -> tuple[np.ndarray, np.ndarray]:
    """Evaluate the rows of `X_start` in order, then proposed points until `budget` is spent.

    `objective(x)` takes one point, of shape (dims,), and returns its score. Call it exactly
    `budget` times, the starting points included; `budget` is at least len(X_start).
    `propose(X, y)` takes arrays of all the points and scores so far, in order, and returns the
    next point. Call it once for each new point, and evaluate that point even if it is a repeat.
    Pass arguments by position.

    Return (X, y), of shapes (budget, dims) and (budget,), in the order of evaluation.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def constant_liar_batch(
    X: np.ndarray, y: np.ndarray, size: int, propose: Callable, lie: float
) -> np.ndarray:
    """Return `size` points to evaluate side by side, as an array of shape (size, dims).

    The scores `y` were observed at the rows of `X`. `propose(X, y)` takes arrays of points and
    scores, and returns the next point. Call it once for each point of the batch: with the real
    observations, followed by the batch so far, in order, each with the pretended score `lie`.
    Pass its arguments by position.

    Return only the new points, in order. `size` is at least 1. Do not change `X` or `y`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fixed_kernel_search(
    objective: Callable,
    dims: int,
    budget: int,
    rng: np.random.Generator,
    *,
    n_start: int = 5,
    n_candidates: int = 400,
    length_scale: float = 0.35,
    noise: float = 0.005,
    standardise: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise on the unit cube with an RBF kernel and expected improvement. Return (X, y).

    The search starts from `n_start` random points, and draws new candidates in every round.
    """
    counts = {"dims": dims, "budget": budget, "n_start": n_start, "n_candidates": n_candidates}
    for name, count in counts.items():
        require(count >= 1, f"{name} must be at least 1")
    raw = partial(gp_posterior, kernel=partial(rbf_kernel, length_scale=length_scale), noise=noise)
    surrogate = standardised(raw) if standardise else raw
    acquisition = partial(compute_expected_improvement, xi=0.0)

    def propose(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return most_promising(X, y, rng.random((n_candidates, dims)), surrogate, acquisition)

    return bayesian_search(objective, rng.random((min(n_start, budget), dims)), budget, propose)
