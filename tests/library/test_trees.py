import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.tree import DecisionTreeClassifier

from tuning_lib.trees import TreeClassifier, best_split, gini_impurity


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_first_split_matches_scikit_learn(load):
    X, y = load(return_X_y=True)
    stump = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y).tree_
    cost = np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    assert gini_impurity(y) == pytest.approx(stump.impurity[0])
    expected = (stump.feature[0], stump.threshold[0], cost)
    assert best_split(X, y, gini_impurity) == pytest.approx(expected)


@pytest.mark.parametrize("load", [load_iris, load_wine])
@pytest.mark.parametrize(("max_depth", "min_samples_split"), [(2, 2), (3, 2), (9, 2), (9, 50)])
def test_leaves_match_scikit_learn(load, max_depth, min_samples_split):
    # On the training rows, since scikit-learn picks at random among equally good splits.
    X, y = load(return_X_y=True)
    settings = {"max_depth": max_depth, "min_samples_split": min_samples_split}
    theirs = DecisionTreeClassifier(random_state=0, **settings).fit(X, y)
    ours = TreeClassifier(**settings).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_prints_the_whole_tree():
    iris = load_iris()
    tree = TreeClassifier(max_depth=2).fit(iris.data, iris.target)
    assert tree.to_text(iris.feature_names, iris.target_names).splitlines() == [
        "if petal length (cm) <= 2.45:",
        "    setosa (50 of 50 rows)",
        "else:",
        "    if petal width (cm) <= 1.75:",
        "        versicolor (49 of 54 rows)",
        "    else:",
        "        virginica (45 of 46 rows)",
    ]


def test_prints_the_names_that_came_with_the_data():
    tree = TreeClassifier().fit(pd.DataFrame({"age": [1, 3]}), ["young", "old"])
    assert tree.to_text().splitlines()[:2] == ["if age <= 2:", "    young (1 of 1 rows)"]
    assert tree.fit([[1], [3]], [0, 1]).to_text().startswith("if x[0] <= 2:")
    with pytest.raises(ValueError, match="feature_names"):
        tree.to_text(["one", "too many"])


def test_learns_exclusive_or_although_no_first_split_helps():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert TreeClassifier(max_depth=2).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("values", [[1.0, 1.0], [np.nextafter(1, 0), 1.0]])
def test_rows_that_no_threshold_separates_share_a_leaf(values):
    tree = TreeClassifier().fit(np.reshape(values, (2, 1)), [1, 0])
    assert tree.predict_proba([[0.0], [2.0]]).tolist() == [[0.5, 0.5]] * 2


@pytest.mark.parametrize(
    ("name", "value"), [("max_depth", -1), ("max_depth", None), ("min_samples_split", 1)]
)
def test_bad_settings_are_refused(name, value):
    with pytest.raises(ValueError, match=name):
        TreeClassifier(**{name: value}).fit([[1], [2]], [0, 1])


@pytest.mark.parametrize("X", [[1, 2], [[1]], [[1], [np.nan]]])
def test_bad_tables_are_refused(X):
    with pytest.raises(ValueError, match="X must"):
        best_split(X, [0, 1], gini_impurity)
