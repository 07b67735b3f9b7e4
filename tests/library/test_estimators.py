import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from tuning_lib.logistic import LogisticClassifier
from tuning_lib.neighbours import NeighboursClassifier
from tuning_lib.trees import TreeClassifier


@pytest.mark.parametrize(
    "model", [LogisticClassifier(n_steps=50), NeighboursClassifier(), TreeClassifier()], ids=repr
)
def test_passes_the_estimator_checks_of_scikit_learn(model):
    results = check_estimator(model, on_skip=None, on_fail=None)
    failures = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert results and not failures


def test_can_be_tuned_by_scikit_learn():
    X, y = load_wine(return_X_y=True, as_frame=True)
    ours = GridSearchCV(NeighboursClassifier(), {"k": [1, 6, 25]}).fit(X, y)
    theirs = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 6, 25]}).fit(X, y)
    scores = ours.cv_results_["mean_test_score"]
    assert scores == pytest.approx(theirs.cv_results_["mean_test_score"])
