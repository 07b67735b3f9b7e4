"""Scores a classifier's settings, so that a search need only choose them."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import _safe_indexing, indexable

Params = dict[str, Any]
SEED = 42


def cv_scorer(
    estimator_cls: Callable[..., Any], X: ArrayLike, y: ArrayLike, cv: int = 3
) -> Callable[[Params], float]:
    """Return `score(params)`: the mean accuracy of `estimator_cls(**params)` over `cv` folds.

    The folds are those of `StratifiedKFold(cv, shuffle=True, random_state=42)`, made once. The
    score equals `cross_val_score(...).mean()`, and comes sooner. A classifier that takes a
    `random_state` and is given none gets 42, so that scores repeat. Settings that the classifier
    refuses score minus infinity, with a warning.
    """
    table, labels = indexable(X, np.ravel(y))
    folds = _folds(tuple(labels.tolist()), cv)

    def rows(which: np.ndarray) -> Any:
        return table[which] if isinstance(table, np.ndarray) else _safe_indexing(table, which)

    def accuracy(params: Params, train: np.ndarray, test: np.ndarray) -> float:
        model = estimator_cls(**params)
        if getattr(model, "random_state", SEED) is None:
            model.random_state = SEED
        model.fit(rows(train), labels[train])
        return np.mean(np.ravel(model.predict(rows(test))) == labels[test])

    def score(params: Params) -> float:
        try:
            first = accuracy(params, *folds[0])
            with config_context(skip_parameter_validation=True):  # the first fit has checked them
                rest = [accuracy(params, *fold) for fold in folds[1:]]
        except ValueError as error:
            warnings.warn(f"{params} could not be scored: {error}", FitFailedWarning, stacklevel=2)
            return -np.inf
        return float(np.mean([first, *rest]))

    return score


@functools.lru_cache(maxsize=4)
def _folds(labels: tuple, cv: int) -> list[tuple[np.ndarray, np.ndarray]]:
    y = np.array(labels)
    return list(StratifiedKFold(cv, shuffle=True, random_state=SEED).split(y, y))
