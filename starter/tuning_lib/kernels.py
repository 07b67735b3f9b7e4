"""Kernels: how alike the scores of two points are expected to be, given their distance."""

import numpy as np
from scipy.spatial.distance import cdist

from tuning_lib.arguments import require


def rbf_kernel(A: np.ndarray, B: np.ndarray, length_scale: float) -> np.ndarray:
    """Return the matrix of exp(-d**2 / (2 * length_scale**2)) between two sets of points.

    `A` has shape (n, dims) and `B` has shape (m, dims). The result has shape (n, m), and for its
    entry [i, j], d is the Euclidean distance between A[i] and B[j].
    You may use `cdist`, but not scikit-learn's kernels.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def matern52_kernel(A: np.ndarray, B: np.ndarray, length_scale: float) -> np.ndarray:
    """Return the matrix of (1 + r + r**2 / 3) * exp(-r), where r = sqrt(5) * d / length_scale.

    `A` has shape (n, dims) and `B` has shape (m, dims). The result has shape (n, m), and for its
    entry [i, j], d is the Euclidean distance between A[i] and B[j]. Equal points give 1.
    You may use `cdist`, but not scikit-learn's kernels.
    """
    # YOUR CODE HERE
    raise NotImplementedError()
