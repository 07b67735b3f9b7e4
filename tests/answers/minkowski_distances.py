import numpy as np
from scipy.spatial.distance import cdist


def right_plain_loops(A, B, p=2.0):
    return [[sum(abs(u - v) ** p for u, v in zip(a, b)) ** (1 / p) for b in B] for a in A]


def right_norm(A, B, p=2.0):
    return np.stack([np.linalg.norm(A - b, ord=p, axis=1) for b in B], axis=1)


def right_from_the_lesson(A, B, p=2.0):
    return (np.abs(A[:, np.newaxis] - B) ** p).sum(axis=2) ** (1 / p)


def wrong_no_root(A, B, p=2.0):
    """p-th root"""
    return right_norm(A, B, p) ** p


def wrong_no_absolute_value(A, B, p=2.0):
    """absolute value"""
    return ((A[:, None] - B) ** p).sum(axis=2) ** (1 / p)


def wrong_always_euclidean(A, B, p=2.0):
    """ignores `p`"""
    return right_norm(A, B)


def wrong_transposed(A, B, p=2.0):
    """transposed"""
    return right_norm(B, A, p)


def wrong_shortcut(A, B, p=2.0):
    """It uses cdist"""
    return cdist(A, B, "minkowski", p=p)


def partial_integer_result(A, B, p=2.0):
    """rounded down"""
    return right_norm(A, B, p).astype(A.dtype)
