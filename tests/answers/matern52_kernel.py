import math

import numpy as np
from scipy.spatial.distance import cdist


def right_from_the_lesson(A, B, length_scale):
    r = 5**0.5 * np.linalg.norm(A[:, None] - B[None], axis=-1) / length_scale
    return (1 + r + r**2 / 3) * np.exp(-r)


def wrong_no_root_five(A, B, length_scale):
    """sqrt(5) is missing"""
    r = cdist(A, B) / length_scale
    return (1 + r + r**2 / 3) * np.exp(-r)


def wrong_three_halves(A, B, length_scale):
    """the term r**2 / 3 is missing"""
    r = np.sqrt(5) * cdist(A, B) / length_scale
    return (1 + r) * np.exp(-r)


def wrong_squared_distance(A, B, length_scale):
    """not the squared distance"""
    r = np.sqrt(5) * cdist(A, B, "sqeuclidean") / length_scale
    return (1 + r + r**2 / 3) * np.exp(-r)


def partial_nan_for_equal_points(A, B, length_scale):
    """never NaN"""
    r = np.sqrt(5) * cdist(A, B) / length_scale
    return r * (1 / r + 1 + r / 3) * np.exp(-r)


def right_plain_loops(A, B, length_scale):
    def entry(d):
        scaled = d / length_scale
        return (1 + 5**0.5 * scaled + 5 * scaled**2 / 3) * math.exp(-(5**0.5) * scaled)

    return [[entry(math.dist(a, b)) for b in B] for a in A]


def right_clipped_expansion(A, B, length_scale):
    squares = (A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T
    r = np.sqrt(5 * squares.clip(0)) / length_scale
    return np.polyval([1 / 3, 1, 1], r) / np.exp(r)
