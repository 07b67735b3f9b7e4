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
    ### BEGIN SOLUTION
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    require(y_true.shape == y_pred.shape, "y_true and y_pred must have the same shape")
    require(np.isin([y_true, y_pred], [0, 1]).all(), "y_true and y_pred must hold only 0 and 1")

    def count(true: int, predicted: int) -> int:
        return int(np.sum((y_true == true) & (y_pred == predicted)))

    def ratio(part: int, whole: int) -> float:
        return part / whole if whole else 0.0

    tn, fp, fn, tp = count(0, 0), count(0, 1), count(1, 0), count(1, 1)
    return {
        "confusion": np.array([[tn, fp], [fn, tp]]),
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
    }
    ### END SOLUTION


def roc_auc(y_true: ArrayLike, scores: ArrayLike) -> float:
    """Return the area under the ROC curve, as a float.

    That is the share of (positive row, negative row) pairs in which the positive row has the
    higher score. A pair with equal scores counts as half.

    `y_true` is an array that holds both 0s and 1s. `scores` is an array of any finite numbers,
    one a row, in no particular order. Do not use scikit-learn's metrics or `mannwhitneyu`.
    """
    ### BEGIN SOLUTION
    y_true, scores = np.asarray(y_true), np.asarray(scores, dtype=float)
    require(y_true.shape == scores.shape, "y_true and scores must have the same shape")
    require(set(y_true.flat) == {0, 1}, "y_true must hold both 0 and 1, and nothing else")
    require(np.isfinite(scores).all(), "scores must be finite")
    positives, negatives = scores[y_true == 1], scores[y_true == 0]
    wins = sum(np.sum(s > negatives) + np.sum(s == negatives) / 2 for s in positives)
    return float(wins / (len(positives) * len(negatives)))
    ### END SOLUTION
