"""Bayesian optimisation wired up for real tuning: spread out, search, then refine the best."""

from collections.abc import Callable

import numpy as np
from scipy.stats import qmc

from tuning_lib.bayes import bayesian_search
from tuning_lib.learned_process import Learner, Process
from tuning_lib.proposals import best_untried, log_expected_improvement
from tuning_lib.spaces import Space
from tuning_lib.warping import WarpedLearner, shortfalls

# Exploring cannot pay off in the last few trials, so they trust the mean and shrink sigma.
CLOSING_DOUBT = 0.3


def tune_with_bayes(
    objective: Callable[[np.ndarray], float], space: Space, budget: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise `objective` on the unit cube of `space`. Return `(points, scores)`."""
    n_start = min(6 + 2 * space.dims, max(budget // 2, 3), budget)
    n_closing = min(3 + space.dims // 2, budget // 5)
    model = WarpedLearner(space.feature_axes)

    def propose(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        shortfall, leader = shortfalls(y), X[np.argmax(y)]
        if np.ptp(shortfall) == 0:  # Equal scores teach nothing.
            return space.snap(rng.random(space.dims))
        process = model.update(space.features(X), shortfall)
        if budget - len(y) <= n_closing:
            return _refine(process, space, X, y, rng)
        promise = _promise(process, space.features, doubt=1.0)
        cube = np.zeros(space.dims), np.ones(space.dims)
        return best_untried(promise, space, cube, X, leader, rng)

    start = space.snap(qmc.LatinHypercube(space.dims, rng=rng).random(n_start))
    return bayesian_search(objective, start, budget, propose)


def _refine(
    process: Process, space: Space, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Propose from a process fitted to the best point's neighbours, which sees finer detail."""
    best = np.argmax(y)
    distances = np.linalg.norm((process.X - process.X[best]) / process.length_scales, axis=1)
    near = np.argsort(distances)[: 4 + 3 * space.dims]
    shortfall = shortfalls(y[near])
    reach = np.maximum(np.abs(X[near] - X[best]).max(axis=0), 1e-3)
    zoom = np.minimum(2 * reach, 1)[space.feature_axes]

    if np.ptp(shortfall) > 0:
        local = Learner(process.X[near] / zoom, space.feature_axes).learn(-shortfall)
        promise = _promise(local, lambda points: space.features(points) / zoom, CLOSING_DOUBT)
    else:
        promise = _promise(process, space.features, CLOSING_DOUBT)

    # On a discrete axis the next value may lie beyond the neighbours' reach.
    radius = np.where([axis.size < np.inf for axis in space.axes], reach + 0.5, reach / 2)
    box = np.maximum(X[best] - radius, 0), np.minimum(X[best] + radius, 1)
    return best_untried(promise, space, box, X, X[best], rng)


def _promise(
    process: Process, features: Callable[[np.ndarray], np.ndarray], doubt: float
) -> Callable[[np.ndarray], np.ndarray]:
    # The highest score may be lucky, so the mark to beat is the highest posterior mean.
    best_y = process.predict(process.X)[0].max()

    def promise(points: np.ndarray) -> np.ndarray:
        mu, sigma = process.predict(features(points))
        return log_expected_improvement(mu, doubt * sigma, best_y)

    return promise
