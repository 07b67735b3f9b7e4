"""Forrester's test function: one axis, a shallow valley to get stuck in and a deep one to find."""

import numpy as np
from numpy.typing import ArrayLike

FORRESTER_MINIMUM = -6.020740055767083  # at x = 0.757249


def forrester(x: ArrayLike) -> np.ndarray:
    """Return the loss (6x - 2)**2 * sin(12x - 4) of each x in [0, 1]. Lower is better."""
    x = np.asarray(x, dtype=float)
    return (6 * x - 2) ** 2 * np.sin(12 * x - 4)
