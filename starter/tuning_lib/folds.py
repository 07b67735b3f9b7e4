"""Deals the rows into folds that each look like the whole table."""

import numpy as np
from numpy.typing import ArrayLike

from tuning_lib.arguments import require


def stratified_folds(y: ArrayLike, n_folds: int, rng: np.random.Generator) -> np.ndarray:
    """Return an integer array that gives each row's fold, from 0 to `n_folds` - 1.

    `y` is an array of classes: integers from 0 up, of which there may be many, in any order.
    `n_folds` is from 2 to len(y). A class may have fewer rows than there are folds.

    - For each class, any two folds' counts of that class differ by at most 1.
    - Any two folds' total sizes also differ by at most 1.
    - The rows of each class are shuffled, with every order equally likely. Use `rng` for this
      and no other source of randomness, so that the same seed gives the same folds.

    Leave `y` unchanged. Do not use scikit-learn's splitters.
    """
    # YOUR CODE HERE
    raise NotImplementedError()
