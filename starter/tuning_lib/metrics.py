"""Scores for a classifier with two classes. Class 1 is the positive one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tuning_lib.arguments import require


def confusion_scores(y_true: ArrayLike, y_pred: ArrayLike) -> dict[str, Any]:
    """Return the confusion matrix, and the precision, recall and F1 of class 1.

    `y_true` and `y_pred` are arrays of 0s and 1s, of one length. Either may hold only one class.
    The result is a dict with four keys:

        "confusion"  the counts [[TN, FP], [FN, TP]]: a row for each true class
        "precision"  TP / (TP + FP)
        "recall"     TP / (TP + FN)
        "f1"         2 TP / (2 TP + FP + FN)

    A score whose denominator is 0 is 0.0. Do not use scikit-learn's metrics.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def roc_auc(y_true: ArrayLike, scores: ArrayLike) -> float:
    """Return the area under the ROC curve, as a float.

    That is the share of (positive row, negative row) pairs in which the positive row has the
    higher score. A pair with equal scores counts as half.

    `y_true` is an array that holds both 0s and 1s. `scores` is an array of any finite numbers,
    one a row, in no particular order. Do not use scikit-learn's metrics or `mannwhitneyu`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()
