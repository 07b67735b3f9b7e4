"""The comparisons agree with scipy and scikit-learn on real data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, PredefinedSplit, StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from tuning_lib.comparison import (
    nested_cross_validation,
    paired_comparison,
    regret_curves,
    search_model_families,
)

X, Y = load_wine(return_X_y=True)
FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)
NEIGHBOURS = [KNeighborsClassifier(k) for k in (3, 5, 9, 27)]
TREES = [DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in (1, 2, 4)]
ROWS = (X, Y)


def accuracy(model, X_fit, y_fit, X_score, y_score):
    return clone(model).fit(X_fit, y_fit).score(X_score, y_score)


def failing(*arguments):
    return np.nan


@pytest.mark.parametrize("as_frame", [False, True])
def test_nested_cross_validation_matches_scikit_learn(as_frame):
    data = load_wine(return_X_y=True, as_frame=as_frame)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3, 5, 9, 27]}, cv=FOLDS)
    theirs = cross_validate(search, X, Y, cv=FOLDS, return_estimator=True)
    scores, winners = nested_cross_validation(NEIGHBOURS, *data, FOLDS.split, accuracy)
    chosen = [each.best_params_["n_neighbors"] for each in theirs["estimator"]]
    assert scores.tolist() == theirs["test_score"].tolist()
    assert [winner.n_neighbors for winner in winners] == chosen
    assert len(set(chosen)) > 1


def test_the_family_search_matches_scikit_learn():
    train, validation, test = (np.arange(start, len(Y), 3) for start in (1, 2, 0))
    pairs = [(X[rows], Y[rows]) for rows in (train, validation, test)]
    families = {"neighbours": NEIGHBOURS, "trees": TREES}
    leaderboard, test_score = search_model_families(families, *pairs, accuracy)

    known = np.concatenate([train, validation])
    one_split = PredefinedSplit([-1] * len(train) + [0] * len(validation))
    theirs = GridSearchCV(
        Pipeline([("model", TREES[0])]), {"model": NEIGHBOURS + TREES}, cv=one_split
    ).fit(X[known], Y[known])
    scores = theirs.cv_results_["mean_test_score"]
    assert [(name, score) for name, _, score in leaderboard] == [
        ("trees", scores[4:].max()),
        ("neighbours", scores[:4].max()),
    ]
    assert leaderboard[0][1] is (NEIGHBOURS + TREES)[theirs.best_index_]
    assert test_score == theirs.score(X[test], Y[test])


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_the_paired_interval_matches_scipy(confidence):
    a, b = X[:25, 5], X[:25, 6]
    got = paired_comparison(a, b, confidence)
    expected = stats.ttest_rel(a, b).confidence_interval(confidence)
    assert (got["low"], got["high"]) == pytest.approx(tuple(expected))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), min_size=2, max_size=12))
def test_swapping_the_methods_mirrors_the_comparison(pairs):
    a, b = zip(*pairs, strict=True)
    ab, ba = paired_comparison(a, b), paired_comparison(b, a)
    assert (ab["low"], ab["mean"], ab["wins"]) == (-ba["high"], -ba["mean"], ba["losses"])
    assert ab["wins"] + ab["ties"] + ab["losses"] == len(pairs)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-99, 99)))
def test_regret_never_rises_and_ends_at_the_best_score(scores):
    curves, quartiles = regret_curves(scores, 100)
    assert np.all(np.diff(curves) <= 0) and np.all(np.diff(quartiles) <= 0)
    assert curves[:, -1].tolist() == (100 - scores.max(axis=1)).tolist()
    assert quartiles[1].tolist() == np.median(curves, axis=0).tolist()


@pytest.mark.parametrize(
    ("name", "function", "arguments"),
    [
        ("scores", regret_curves, ([1.0, 2.0], 3)),
        ("scores", regret_curves, ([[]], 3)),
        ("scores", regret_curves, ([[1.0, np.nan]], 3)),
        ("a and b", paired_comparison, ([1, 2], [1, 2, 3])),
        ("a and b", paired_comparison, ([1], [2])),
        ("a and b", paired_comparison, ([1, np.inf], [1, 2])),
        ("confidence", paired_comparison, ([1, 2], [2, 4], 95)),
        ("families", search_model_families, ({}, ROWS, ROWS, ROWS, accuracy)),
        ("families", search_model_families, ({"trees": []}, ROWS, ROWS, ROWS, accuracy)),
        ("evaluate", search_model_families, ({"trees": TREES}, ROWS, ROWS, ROWS, failing)),
        ("candidates", nested_cross_validation, ([], X, Y, FOLDS.split, accuracy)),
        ("X and y", nested_cross_validation, (TREES, X, Y[1:], FOLDS.split, accuracy)),
        ("evaluate", nested_cross_validation, (TREES, X, Y, FOLDS.split, failing)),
    ],
)
def test_bad_arguments_are_named(name, function, arguments):
    with pytest.raises(ValueError, match=f"^{name} must"):
        function(*arguments)
