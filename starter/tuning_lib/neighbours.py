"""k nearest neighbours: measure the distances, then let the closest rows vote."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import gen_batches

from tuning_lib.arguments import require
from tuning_lib.estimators import rows_to_predict, training_rows

ROWS_AT_ONCE = 128  # limits the memory that a table of distances takes


def minkowski_distances(A: ArrayLike, B: ArrayLike, p: float = 2.0) -> np.ndarray:
    """Return the Minkowski distance from each row of `A` to each row of `B`.

    `A` has shape (m, d) and `B` has shape (n, d). The result has shape (m, n), and entry [i, j] is

        (sum over the columns c of |A[i, c] - B[j, c]| ** p) ** (1 / p)

    `p` is finite and at least 1, and need not be a whole number. The arrays may hold integers.
    Do not use scipy's or scikit-learn's distance functions.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def neighbour_vote(
    distances: ArrayLike, labels: ArrayLike, k: int, blend: float = 0.0
) -> np.ndarray:
    """Return an array of m classes: for each new row, the one that its k nearest neighbours elect.

    `distances[i, j]` is the distance from new row i to training row j, so its shape is (m, n).
    `labels` holds the n training rows' classes: integers from 0 up, of which there may be many.
    `k` is from 1 to n. Of training rows that are equally far for the last place, take any.

    A neighbour at distance d, which may be 0, votes for its class with the weight

        (1 - blend) + blend / (d + 1e-9)

    The class with the greatest total wins, and of equal totals the lowest class.
    Do not use scikit-learn's models.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


class NeighboursClassifier(ClassifierMixin, BaseEstimator):
    """k nearest neighbours as a scikit-learn estimator. It does not scale the features.

    `measure` and `vote` do the work of the two functions above; pass your own to try them.
    """

    def __init__(
        self,
        k: int = 5,
        p: float = 2.0,
        blend: float = 0.0,
        measure: Callable[..., np.ndarray] = minkowski_distances,
        vote: Callable[..., np.ndarray] = neighbour_vote,
    ) -> None:
        self.k = k
        self.p = p
        self.blend = blend
        self.measure = measure
        self.vote = vote

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.rows_, self.labels_, self.classes_ = training_rows(self, X, y)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        X = rows_to_predict(self, X)
        winners = np.empty(len(X), dtype=int)
        for batch in gen_batches(len(X), ROWS_AT_ONCE):
            distances = np.asarray(self.measure(X[batch], self.rows_, self.p))
            winners[batch] = self.vote(distances, self.labels_, self.k, self.blend)
        return self.classes_[winners]
