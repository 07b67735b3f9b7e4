import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from tuning_lib.logistic import LogisticClassifier, fit_logistic


@pytest.mark.parametrize("l2", [0.02, 0.5])
def test_reaches_the_optimum_that_scikit_learn_finds(l2):
    cancer = load_breast_cancer()
    X, y = scale(cancer.data), cancer.target_names[cancer.target]
    ours = LogisticClassifier(n_steps=2000, l2=l2).fit(X, y)
    theirs = LogisticRegression(C=1 / (l2 * len(y)), solver="newton-cholesky", tol=1e-10).fit(X, y)
    np.testing.assert_allclose(ours.w_, theirs.coef_[0], atol=1e-6)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


def test_only_a_penalty_stops_the_weights_on_separable_data():
    def growth(l2):
        early, late = (fit_logistic([[-1], [1]], [0, 1], 1.0, n, l2)[0][0] for n in (200, 2000))
        return late - early

    assert growth(0.0) == pytest.approx(np.log(10), abs=0.05)
    assert growth(0.1) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"X": [1, 2]}, "X must be a table"),
        ({"y": [0]}, "a label in y per row"),
        ({"y": [-1, 1]}, "only 0 and 1"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"n_steps": -1}, "n_steps"),
        ({"l2": -0.1}, "l2"),
    ],
)
def test_bad_input_is_refused(changes, problem):
    with pytest.raises(ValueError, match=problem):
        fit_logistic(**{"X": [[1], [2]], "y": [0, 1], "learning_rate": 1, "n_steps": 1} | changes)


def test_three_classes_are_refused_with_a_way_forward():
    with pytest.raises(ValueError, match="OneVsRestClassifier"):
        LogisticClassifier().fit([[1], [2], [3]], [0, 1, 2])


def test_a_penalty_that_would_diverge_is_refused():
    with pytest.raises(ValueError, match=r"learning_rate \* l2"):
        LogisticClassifier(l2=10).fit([[1], [2]], [0, 1])
