"""Times the library's cross-validation against scikit-learn's, on work with equal results."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from tuning_lib.knn_study import FOLDS, ROWS, study_data, study_model, study_objective
from tuning_lib.search import grid_search_scratch

REPEATS = 5


def speed_up(ours: Callable[[], Any], theirs: Callable[[], Any]) -> float:
    """Return their median CPU time over ours, once an untimed call has shown equal results."""
    if (mine := ours()) != (other := theirs()):
        raise RuntimeError(f"The results differ: ours is {mine}, and theirs is {other}")
    times = [[_cpu_seconds(ours), _cpu_seconds(theirs)] for _ in range(REPEATS)]
    our_time, their_time = np.median(times, axis=0)
    return their_time / our_time


def grid_search_speed_up() -> float:
    X, y = (table[:150] for table in load_breast_cancer(return_X_y=True))
    # In alphabetical order, which is how GridSearchCV goes through them.
    grid: dict[str, Any] = {
        "max_depth": [1, 2, 4, 6],
        "min_samples_leaf": [1, 3, 9],
        "min_samples_split": [2, 5, 20],
    }

    def ours() -> tuple[dict, float]:
        params, score = grid_search_scratch(DecisionTreeClassifier, grid, X, y, cv=3)
        return params, round(score, 12)

    def theirs() -> tuple[dict, float]:
        folds = StratifiedKFold(3, shuffle=True, random_state=42)
        search = GridSearchCV(DecisionTreeClassifier(random_state=42), grid, cv=folds, refit=False)
        search.fit(X, y)
        return search.best_params_, round(search.best_score_, 12)

    return speed_up(ours, theirs)


def neighbour_objective_speed_up() -> float:
    X, y = study_data()
    folds = PredefinedSplit(np.arange(ROWS) % FOLDS)
    points = np.random.default_rng(0).random((30, 3))
    return speed_up(
        lambda: [round(study_objective(point), 12) for point in points],
        lambda: [round(cross_val_score(study_model(p), X, y, cv=folds).mean(), 12) for p in points],
    )


def _cpu_seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
