"""The two blind searches of the unit cube, against which the informed ones are measured."""

from collections.abc import Callable

import numpy as np

from tuning_lib.arguments import require_room


def grid_search(
    objective: Callable[[np.ndarray], float], dimensions: int, budget: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return `(points, scores)` for the finest even grid of at most `budget` points.

    Each axis runs from 0 to 1, the last one fastest. A grid of one point is the cube's centre.
    """
    require_room(dimensions, budget)
    levels = round(budget ** (1 / dimensions))
    levels -= levels**dimensions > budget
    if levels == 1:
        return _evaluate(objective, np.full((1, dimensions), 0.5))
    steps = np.indices([levels] * dimensions).reshape(dimensions, -1).T
    return _evaluate(objective, steps / (levels - 1))


def random_search(
    objective: Callable[[np.ndarray], float], dimensions: int, budget: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return `(points, scores)` for `budget` uniform points."""
    require_room(dimensions, budget)
    return _evaluate(objective, rng.random((budget, dimensions)))


def _evaluate(
    objective: Callable[[np.ndarray], float], points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return points, np.array([objective(point) for point in points], dtype=float)
