import math

import numpy as np
from scipy.spatial.distance import cdist


def right_from_the_lesson(A, B, length_scale):
    return np.exp(-(cdist(A, B) ** 2) / (2 * length_scale**2))


def wrong_no_half(A, B, length_scale):
    """The 2 in the denominator is missing"""
    return np.exp(-cdist(A, B, "sqeuclidean") / length_scale**2)


def wrong_plain_distance(A, B, length_scale):
    """Square the distance"""
    return np.exp(-cdist(A, B) / (2 * length_scale**2))


def wrong_transposed(A, B, length_scale):
    """compares row i of `A` with row j of `B`"""
    return np.exp(-cdist(B, A, "sqeuclidean") / (2 * length_scale**2))


def wrong_first_axis_only(A, B, length_scale):
    """over all the axes"""
    return np.exp(-((A[:, :1] - B[:, 0]) ** 2) / (2 * length_scale**2))


def wrong_library_kernel(A, B, length_scale):
    """It uses RBF"""
    from sklearn.gaussian_process.kernels import RBF

    return RBF(length_scale)(A, B)


def right_plain_loops(A, B, length_scale):
    return [[math.exp(-0.5 * (math.dist(a, b) / length_scale) ** 2) for b in B] for a in A]


def right_expanded_square(A, B, length_scale):
    squares = (A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T
    return np.exp(-0.5 * squares / length_scale**2)
