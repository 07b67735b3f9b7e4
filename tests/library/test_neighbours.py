import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from tuning_lib.neighbours import NeighboursClassifier, minkowski_distances, neighbour_vote


@pytest.mark.parametrize("p", [1, 2, 3.5])
def test_distances_match_scikit_learn(p):
    A, B = np.split(load_wine().data, [50])
    expected = pairwise_distances(A, B, metric="minkowski", p=p)
    np.testing.assert_allclose(minkowski_distances(A, B, p), expected)


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
@pytest.mark.parametrize(("k", "p"), [(1, 2), (4, 1), (30, 2.5)])
@pytest.mark.parametrize(
    ("blend", "weights"), [(0, "uniform"), (1, "distance"), (0.4, lambda d: 0.6 + 0.4 / d)]
)
def test_predictions_match_scikit_learn(load, k, p, blend, weights):
    X, y = load(return_X_y=True)
    X = scale(X)
    ours = NeighboursClassifier(k, p, blend).fit(X[::2], y[::2])
    theirs = KNeighborsClassifier(k, p=p, weights=weights).fit(X[::2], y[::2])
    np.testing.assert_array_equal(ours.predict(X[1::2]), theirs.predict(X[1::2]))


@pytest.mark.parametrize(
    ("function", "arguments", "problem"),
    [
        (minkowski_distances, ([[1, 2]], [[1]]), "equal width"),
        (minkowski_distances, ([[1]], [[1]], 0.5), "p must"),
        (minkowski_distances, ([[1]], [[1]], np.inf), "p must"),
        (neighbour_vote, ([[1, 2]], [0], 1), "a column for each label"),
        (neighbour_vote, ([[1, 2]], [0, 1], 0), "k must"),
        (neighbour_vote, ([[1, 2]], [0, 1], 3), "k must"),
        (neighbour_vote, ([[1, 2]], [0, 1], 1, 1.5), "blend must"),
    ],
)
def test_bad_input_is_refused(function, arguments, problem):
    with pytest.raises(ValueError, match=problem):
        function(*arguments)
