"""Honest comparisons: of searches over many seeds, and of models on rows that chose nothing."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from tuning_lib.arguments import require


def regret_curves(scores: np.ndarray, optimum: float) -> tuple[np.ndarray, np.ndarray]:
    """Return (curves, quartiles): how far short of `optimum` a search is after each evaluation.

    `scores` has shape (seeds, evaluations). Each row holds one run's scores in the order of
    evaluation. Higher is better, and `optimum` is the highest score possible.

    `curves` has the same shape: entry [s, t] is `optimum` minus the best score of run s up to
    and including evaluation t. `quartiles` has shape (3, evaluations): the 25th, 50th and 75th
    percentiles of the curves across seeds, as `np.percentile` gives them by default.
    Do not change `scores`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def paired_comparison(a: np.ndarray, b: np.ndarray, confidence: float = 0.95) -> dict[str, float]:
    """Compare two methods whose scores a[i] and b[i] came from the same seed.

    `a` and `b` have shape (n,), with n at least 2. With d = a - b, return a dict with six keys:

        "mean"                    the mean of d
        "low", "high"             mean - q * s / sqrt(n) and mean + q * s / sqrt(n)
        "wins", "ties", "losses"  how many d are above 0, exactly 0, and below 0

    Here s is the standard deviation of d with divisor n - 1, and q is
    `stats.t.ppf((1 + confidence) / 2, n - 1)`. If all d are equal, low and high equal the mean.
    Do not use scipy's `ttest_rel` or `ttest_1samp`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def search_model_families(
    families: dict[str, list], train: tuple, validation: tuple, test: tuple, evaluate: Callable
) -> tuple[list[tuple], float]:
    """Choose a model on the validation rows, then score it once on the test rows.

    `families` maps each family's name to a list of candidates. `train`, `validation` and `test`
    are pairs (X, y) of arrays. `evaluate(candidate, X_fit, y_fit, X_score, y_score)` fits a
    candidate on the first rows and returns its score on the others. Higher is better, and scores
    may be negative. Pass its arguments by position.

    Evaluate every candidate once, fitted on `train` and scored on `validation`. The leaderboard
    is a list of one tuple (name, best candidate, its score) for each family, best family first.
    Among equal scores, of candidates or of families, the one that is listed earlier goes first.
    Then fit the overall winner on the training rows followed by the validation rows, and score
    it on `test`. Nothing else may see the test rows. Return (leaderboard, test score).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def nested_cross_validation(
    candidates: list, X: np.ndarray, y: np.ndarray, split: Callable, evaluate: Callable
) -> tuple[np.ndarray, list]:
    """Estimate the score of "tune by cross-validation, then fit the winner" on unseen rows.

    `split(X, y)` yields a pair (fit, held) for each fold: arrays of positions in the arrays that
    it was given. Like scikit-learn's splitters, it can be run through only once for each call.
    `evaluate(candidate, X_fit, y_fit, X_score, y_score)` fits a candidate on the first rows and
    returns its score on the others. Higher is better, and scores may be negative.
    Pass arguments by position.

    Split all the rows into outer folds. In each, split only its fitting rows into inner folds.
    The winner is the candidate with the highest plain mean of its inner scores, the first among
    equals. Fit it on all the outer fold's fitting rows, and score it on the held rows, which no
    other candidate may see. Return (scores, winners): one entry of each for every outer fold, in
    order. Do not use scikit-learn's searches or cross-validation functions.
    """
    # YOUR CODE HERE
    raise NotImplementedError()
