import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tuning_lib.validation import as_fit_predict, cross_validate_scaled


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_digits])
def test_matches_a_scikit_learn_pipeline(load):
    X, y = (part[:400] for part in load(return_X_y=True, as_frame=True))
    folds, model = np.arange(len(y)) % 4, SVC(gamma=0.1)
    pipeline = make_pipeline(StandardScaler(), model)
    expected = cross_val_score(pipeline, X, y, cv=PredefinedSplit(folds))
    np.testing.assert_allclose(cross_validate_scaled(as_fit_predict(model), X, y, folds), expected)
    assert not hasattr(model, "classes_")


def test_rounding_error_in_a_constant_column_is_not_magnified():
    X, seen = np.full((6, 1), 0.1), []
    assert X[:3].std() > 0

    def record(X_train, y_train, X_held_out):
        seen.append(X_train)
        return y_train

    cross_validate_scaled(record, X, np.zeros(6), np.arange(6) % 2)
    np.testing.assert_allclose(seen, np.zeros((2, 3, 1)), atol=1e-12)


@pytest.mark.parametrize(
    ("X", "folds", "problem"),
    [
        ([1, 2], [0, 1], "X must be a table"),
        ([[1], [2]], [0], "a fold for each row"),
        ([[1], [2]], [0, 0], "two different folds"),
    ],
)
def test_bad_input_is_refused(X, folds, problem):
    with pytest.raises(ValueError, match=problem):
        cross_validate_scaled(as_fit_predict(SVC()), X, [0, 1], folds)
