import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_breast_cancer

from tuning_lib.metrics import confusion_scores, roc_auc

X, Y = load_breast_cancer(return_X_y=True)


@pytest.mark.parametrize("radius", [0, 12, 15, 100])
def test_confusion_scores_match_scikit_learn(radius):
    predicted = X[:, 0] < radius
    got = confusion_scores(Y, predicted)
    *expected, _ = metrics.precision_recall_fscore_support(
        Y, predicted, average="binary", zero_division=0
    )
    np.testing.assert_array_equal(got["confusion"], metrics.confusion_matrix(Y, predicted))
    assert [got["precision"], got["recall"], got["f1"]] == pytest.approx(expected)


@pytest.mark.parametrize("decimals", [0, 6], ids=["many ties", "few ties"])
def test_roc_auc_matches_scikit_learn(decimals):
    for scores in X.T[::3].round(decimals):
        assert roc_auc(Y, scores) == pytest.approx(metrics.roc_auc_score(Y, scores))


@pytest.mark.parametrize(
    ("function", "y_true", "other", "problem"),
    [
        (confusion_scores, [0, 1], [0], "same shape"),
        (confusion_scores, [0, 2], [0, 1], "only 0 and 1"),
        (confusion_scores, [0, 1], [0.2, 0.9], "only 0 and 1"),
        (roc_auc, [0, 1], [0.5], "same shape"),
        (roc_auc, [1, 1], [0.1, 0.2], "both 0 and 1"),
        (roc_auc, [0, 1], [0.1, np.nan], "scores must be finite"),
    ],
)
def test_bad_input_is_refused(function, y_true, other, problem):
    with pytest.raises(ValueError, match=problem):
        function(y_true, other)
