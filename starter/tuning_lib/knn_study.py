"""A small tuning problem on synthetic data, quick enough to search thousands of times.

A point (a, b, c) of the unit cube sets a nearest-neighbour classifier's k, Minkowski exponent and
weight blend. Its score is the five-fold accuracy on 200 rows from two overlapping classes.
"""

import functools

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from tuning_lib.arguments import require
from tuning_lib.portable_random import PortableGenerator

ROWS, FOLDS, MAX_K = 200, 5, 49
CLASS_MEANS = np.array([[2.0, 2.0], [3.0, 3.0]])
CLASS_SPREADS = np.array([[1.4, 1.0], [1.0, 1.4]])


def draw_rows(
    per_class: int, rng: np.random.Generator | PortableGenerator
) -> tuple[np.ndarray, np.ndarray]:
    """Return new rows `X` and labels `y` from the study's two classes, class 0 first."""
    y = np.repeat([0, 1], per_class)
    return CLASS_MEANS[y] + CLASS_SPREADS[y] * rng.standard_normal((len(y), 2)), y


def study_data() -> tuple[np.ndarray, np.ndarray]:
    """Return the study's 200 rows and their labels. Row i is in fold i mod 5."""
    X, y = draw_rows(ROWS // 2, PortableGenerator(20240718))
    order, rng = list(range(ROWS)), PortableGenerator(7777)
    for i in range(ROWS - 1, 0, -1):
        j = rng.integers(i + 1)
        order[i], order[j] = order[j], order[i]
    return X[order], y[order]


def study_settings(point: ArrayLike) -> tuple[int, float, float]:
    """Return what a point stands for: an odd k in 1-49, an exponent in 1-4 and a blend in 0-1."""
    point = np.asarray(point, dtype=float)
    in_cube = point.shape == (3,) and point.min() >= 0 and point.max() <= 1
    require(in_cube, "point must be three numbers between 0 and 1")
    a, b, c = point.tolist()
    k = round(1 + (MAX_K - 1) * a)
    return k + (k % 2 == 0), 1 + 3 * b, c


def study_objective(point: ArrayLike) -> float:
    """Return the cross-validated accuracy at a point of the unit cube."""
    k, p, blend = study_settings(point)
    log_gaps, signs, y = _pair_tables()
    powers = np.exp(p * log_gaps[0]) + np.exp(p * log_gaps[1])
    inside = np.flatnonzero(powers <= np.partition(powers, k - 1)[:, k - 1, None])
    pulls = signs.take(inside) * _weight(powers.take(inside) ** (1 / p), blend)
    margins = np.bincount(inside // signs.shape[1], pulls)
    return float(np.mean((margins > 0) == y))


def study_model(point: ArrayLike) -> KNeighborsClassifier:
    """Return the unfitted scikit-learn classifier that a point stands for."""
    k, p, blend = study_settings(point)
    return KNeighborsClassifier(k, p=p, weights=functools.partial(_weight, blend=blend))


def _weight(distance: np.ndarray, blend: float) -> np.ndarray:
    return (1 - blend) + blend / (distance + 1e-9)


@functools.cache
def _pair_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return what no setting changes: for each row, its log gaps to its rivals, and their signs.

    In the plane, an exponent from 1 to 4 never brings a rival closer than its 4-norm nor pushes
    it past its 1-norm, so rivals that no setting could reach are left out.
    """
    X, y = study_data()
    fold = np.arange(ROWS) % FOLDS
    barred = np.where(fold[:, None] == fold, np.inf, 0)
    gaps = np.array([cdist(X[:, [axis]], X[:, [axis]]) for axis in (0, 1)]) + barred
    floor, ceiling = (cdist(X, X, "minkowski", p=p) + barred for p in (4, 1))
    reach = np.sort(ceiling)[:, MAX_K - 1, None]
    rivals = np.argsort(floor)[:, : (floor <= reach).sum(axis=1).max()]
    return np.log(np.take_along_axis(gaps, rivals[None], axis=2)), 2.0 * y[rivals] - 1, y
