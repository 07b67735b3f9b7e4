"""Chooses the scale on which the scores look most like a Gaussian process.

A few dreadful scores would otherwise flatten all the differences between the good ones.
"""

import numpy as np

from tuning_lib.learned_process import Learner, Process
from tuning_lib.trials import FAILED

# A warp is -log(shortfall + offset * the median shortfall). None leaves the scores as they are.
OFFSETS = None, 1.0, 0.1, 0.01


def shortfalls(scores: np.ndarray) -> np.ndarray:
    """Return how far each score is below the best, from 0 to 1. A failure counts as the worst."""
    failed = scores == FAILED
    gaps = np.where(failed, 0.0, scores.max() / 2 - scores / 2)  # Halved, so as not to overflow.
    return np.where(failed, 1.0, gaps / (gaps.max() or 1.0))


def warp(shortfall: np.ndarray, offset: float | None) -> tuple[np.ndarray, float]:
    """Return the warped scores, and the cost that makes likelihoods of different warps comparable.

    That cost is minus the logarithm of the warp's Jacobian.
    """
    if offset is None:
        return -shortfall, 0.0
    logs = np.log(shortfall + offset * max(np.median(shortfall[shortfall > 0]), 1e-300))
    return -logs, logs.sum()


class WarpedLearner:
    """Follows a growing set of trials with the most probable warp and process."""

    def __init__(self, axes: np.ndarray) -> None:
        self.axes = axes
        self.thetas: dict[float | None, np.ndarray] = {}
        self.offset: float | None = None
        self.rivals: list[float | None] = list(OFFSETS[1:])
        self.learned_at = 0

    def update(self, X: np.ndarray, shortfall: np.ndarray) -> Process:
        learner = Learner(X, self.axes)
        if len(X) < 1.02 * self.learned_at:  # Too little is new to change theta.
            return learner.fit(warp(shortfall, self.offset)[0], self.thetas[self.offset])[0]

        # After the first round, the rivals take turns to challenge the warp in use.
        challengers = self.rivals[:1] if self.thetas else self.rivals
        processes, costs = {}, {}
        for offset in [self.offset, *challengers]:
            y, warp_cost = warp(shortfall, offset)
            processes[offset] = process = learner.learn(y, self.thetas.get(offset))
            self.thetas[offset], costs[offset] = process.theta, process.cost + warp_cost
        queue = [*self.rivals[1:], self.rivals[0], self.offset]
        self.offset, self.learned_at = min(costs, key=costs.__getitem__), len(X)
        self.rivals = [offset for offset in queue if offset != self.offset]
        return processes[self.offset]
