"""Grid and random search over a classifier's settings, and the tools to aim and judge them."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tuning_lib.arguments import require
from tuning_lib.scoring import cv_scorer


def grid_search_scratch(
    estimator_cls: type, param_grid: dict[str, Sequence], X: ArrayLike, y: ArrayLike, cv: int = 3
) -> tuple[dict[str, Any], float]:
    """Score every combination in `param_grid` and return `(best_params, best_score)`.

    `param_grid` maps any number of parameter names to lists of values. Go through their Cartesian
    product with the keys in the dict's own order, the last key varying fastest. The highest score
    wins, and the first of equal scores. `best_params` is a dict with one value for each name.

    The score of `params` is the mean accuracy of `estimator_cls(**params)` over
    `StratifiedKFold(cv, shuffle=True, random_state=42)`. The given helper computes it:
    `score = cv_scorer(estimator_cls, X, y, cv)`, then `score(params)`. You may use
    `cross_val_score` instead, but not scikit-learn's searches, `ParameterGrid` or
    `ParameterSampler`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def random_search_scratch(
    estimator_cls: type,
    param_dists: dict[str, Any],
    n_iter: int,
    X: ArrayLike,
    y: ArrayLike,
    cv: int = 3,
    random_state: int = 42,
) -> tuple[dict[str, Any], float]:
    """Score `n_iter` random settings and return `(best_params, best_score)`.

    Each setting draws one value for every name in `param_dists`, independently of all other draws:

    - from a list, tuple, range or array, one element, each as likely as any other. Elements keep
      their types, as in `["sqrt", 0.5, None]` or `[(8,), (8, 8)]`;
    - from an object with an `rvs` method, such as a scipy distribution, one sample;
    - anything else, a string included, is a constant and is used as it stands.

    The same `random_state` gives the same result, and another gives other draws. The highest
    score wins, and the first of equal scores.

    Scores are those of `cv_scorer(estimator_cls, X, y, cv)`: mean accuracy over
    `StratifiedKFold(cv, shuffle=True, random_state=42)`, whatever `random_state` is. You may use
    `cross_val_score` instead, but not scikit-learn's searches, `ParameterGrid` or
    `ParameterSampler`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def sample_log_uniform(low: float, high: float, size: int, rng: np.random.Generator) -> np.ndarray:
    """Return an array of `size` independent draws whose logarithms are uniform.

    The draws lie between `low` and `high`, where 0 < low <= high. These are the bounds themselves,
    not their exponents. All randomness comes from `rng`. Do not use scipy's `loguniform` or
    `reciprocal`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def iterations_to_threshold(history: ArrayLike, fraction: float) -> int:
    """Return how many evaluations a search needed to come close to its own best score.

    `history` is a list or array of scores, in the order of evaluation; `best` is its maximum. The
    result is an int, counted from 1: the first evaluation whose score is at least
    best - (1 - fraction) * abs(best). Scores may be negative, and 0 <= fraction <= 1. Raw and
    best-so-far histories give the same answer.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def penalised_objective(
    score: Callable[[dict], float], complexity: Callable[[dict], float], strength: float
) -> Callable[[dict], float]:
    """Return a new objective: the function `params -> score - strength * complexity`.

    `score(params)` and `complexity(params)` each take a dict of settings and return a number. They
    are costly, so each call of the new objective calls each of them at most once. `strength` is
    zero or more. The objective's value may be negative.
    """
    # YOUR CODE HERE
    raise NotImplementedError()
