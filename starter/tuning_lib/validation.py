"""Cross-validation in which nothing, not even the scaler, sees the held-out rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone

from tuning_lib.arguments import require


def cross_validate_scaled(
    fit_predict: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray],
    X: ArrayLike,
    y: ArrayLike,
    folds: ArrayLike,
) -> np.ndarray:
    """Return an array with the accuracy on each fold, fold 0 first.

    `X` has shape (n, d) and `y` holds n labels. `folds` gives each row's fold, numbered from 0
    without gaps. For each fold:

    1. Hold out its rows, and train on all the others. Keep the rows in their order.
    2. Standardise both parts with the mean and standard deviation (divisor n, as in `np.std`)
       of each column of the training part. If a column is constant there, still subtract its
       mean, but divide by 1.
    3. Call `fit_predict(X_train, y_train, X_held_out)` once, with arrays. It returns an array
       of labels for the held-out rows. The accuracy is the share that are right.

    Pass arguments by position, and leave `X` unchanged.
    You may use `StandardScaler`, but not scikit-learn's cross-validation.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def as_fit_predict(model: BaseEstimator) -> Callable[..., np.ndarray]:
    """Return a `fit_predict` function that trains a fresh copy of `model` at every call."""
    return lambda X_train, y_train, X_new: clone(model).fit(X_train, y_train).predict(X_new)
