import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.model_selection import StratifiedKFold

from tuning_lib.folds import stratified_folds


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_digits])
@pytest.mark.parametrize("n_folds", [2, 5, 7])
def test_each_class_is_shared_out_as_in_scikit_learn(load, n_folds):
    X, y = load(return_X_y=True)
    folds = stratified_folds(y, n_folds, np.random.default_rng(0))
    ours = [np.bincount(y[folds == fold]) for fold in range(n_folds)]
    theirs = [np.bincount(y[rows]) for _, rows in StratifiedKFold(n_folds).split(X, y)]
    np.testing.assert_array_equal(np.sort(ours, axis=0), np.sort(theirs, axis=0))


@settings(deadline=None, derandomize=True)
@given(st.lists(st.sampled_from("abcde"), min_size=6, max_size=60), st.integers(2, 6))
def test_classes_and_sizes_are_always_even(labels, n_folds):
    y = np.array(labels)
    folds = stratified_folds(labels, n_folds, np.random.default_rng(0))
    for group in [folds, *(folds[y == label] for label in set(labels))]:
        assert np.ptp(np.bincount(group, minlength=n_folds)) <= 1


@pytest.mark.parametrize(
    ("y", "n_folds", "problem"),
    [([0, 1], 1, "n_folds"), ([0, 1], 3, "n_folds"), ([[0], [1]], 2, "one-dimensional")],
)
def test_bad_input_is_refused(y, n_folds, problem):
    with pytest.raises(ValueError, match=problem):
        stratified_folds(y, n_folds, np.random.default_rng(0))
