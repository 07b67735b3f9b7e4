"""What the course's three classifiers share: scikit-learn's rules for taking in data."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


def training_rows(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return `X` as floats, the labels numbered from 0, and the classes that they stand for."""
    rows, targets = validate_data(model, X, y, dtype=float)
    check_classification_targets(targets)
    classes, labels = np.unique(targets, return_inverse=True)
    return rows, labels, classes


def rows_to_predict(model: BaseEstimator, X: ArrayLike) -> np.ndarray:
    """Return `X` as floats, if the model was fitted on the same columns."""
    check_is_fitted(model)
    return validate_data(model, X, dtype=float, reset=False)
