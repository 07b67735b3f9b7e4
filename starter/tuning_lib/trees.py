"""A decision tree: ask the question that best separates the classes, then repeat on each side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from tuning_lib.arguments import require
from tuning_lib.estimators import rows_to_predict, training_rows


def gini_impurity(labels: ArrayLike) -> float:
    """Return the Gini impurity of a group of rows: 1 minus the sum of the squared class shares.

    `labels` is an array of classes: integers from 0 up, of which there may be many, and of
    which some may be absent. An empty group has impurity 0.0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def best_split(
    X: ArrayLike, y: ArrayLike, impurity: Callable[[np.ndarray], float]
) -> tuple[int, float, float] | None:
    """Return `(feature, threshold, cost)` for the cheapest way to split the rows in two.

    `X` has shape (n, d) and `y` holds n labels. `impurity(labels)` takes an array of labels and
    returns a number; it need not be Gini's. In every column, try each threshold that lies
    halfway between two neighbouring distinct values. Rows with X[:, feature] <= threshold go
    left, the others go right, and the split costs

        (n_left * impurity(y_left) + n_right * impurity(y_right)) / n

    Of equal costs, the lowest feature wins, and then the lowest threshold. Return the cheapest
    split even if it is no better than not splitting, and None if there is no threshold to try.
    Pass `impurity` its argument by position. Leave `X` and `y` unchanged.
    Do not use scikit-learn's trees.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


@dataclass(frozen=True)
class Leaf:
    """How many training rows of each class ended here."""

    counts: np.ndarray


@dataclass(frozen=True)
class Branch:
    """A question. Rows whose feature is at most the threshold go left."""

    feature: int
    threshold: float
    left: "Branch | Leaf"
    right: "Branch | Leaf"


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """A decision tree as a scikit-learn estimator. `print(tree.to_text())` shows its questions.

    `impurity` and `split` do the work of the two functions above; pass your own to try them.
    """

    def __init__(
        self,
        max_depth: int = 3,
        min_samples_split: int = 2,
        impurity: Callable[[np.ndarray], float] = gini_impurity,
        split: Callable[..., tuple[int, float, float] | None] = best_split,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.impurity = impurity
        self.split = split

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require(
            isinstance(self.max_depth, int | np.integer) and self.max_depth >= 0,
            "max_depth must be an integer, 0 or more",
        )
        require(self.min_samples_split >= 2, "min_samples_split must be at least 2")
        X, labels, self.classes_ = training_rows(self, X, y)
        self.root_ = self._grow(X, labels, depth=0)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        counts = np.array([_find_leaf(self.root_, row).counts for row in rows_to_predict(self, X)])
        return counts / counts.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> np.ndarray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def to_text(
        self, feature_names: Sequence[str] | None = None, class_names: Sequence[str] | None = None
    ) -> str:
        """Return the tree as nested questions, with each leaf's class and its training rows."""
        check_is_fitted(self)
        numbered = [f"x[{i}]" for i in range(self.n_features_in_)]
        features = getattr(self, "feature_names_in_", numbered)
        features = list(features if feature_names is None else feature_names)
        classes = list(self.classes_ if class_names is None else class_names)
        require(len(features) == self.n_features_in_, "feature_names must name every column")
        require(len(classes) == len(self.classes_), "class_names must name every class")
        return "\n".join(_lines(self.root_, features, classes, indent=""))

    def _grow(self, X: np.ndarray, y: np.ndarray, depth: int) -> Branch | Leaf:
        leaf = Leaf(np.bincount(y, minlength=len(self.classes_)))
        if depth == self.max_depth or len(y) < self.min_samples_split or np.all(y == y[0]):
            return leaf
        split = self.split(X, y, self.impurity)
        if split is None:
            return leaf
        feature, threshold, _ = split
        is_left = X[:, feature] <= threshold
        if is_left.all():  # two values so close that their midpoint rounds up
            return leaf
        left, right = (self._grow(X[side], y[side], depth + 1) for side in (is_left, ~is_left))
        return Branch(feature, threshold, left, right)


def _find_leaf(node: Branch | Leaf, row: np.ndarray) -> Leaf:
    while isinstance(node, Branch):
        node = node.left if row[node.feature] <= node.threshold else node.right
    return node


def _lines(
    node: Branch | Leaf, features: list[str], classes: list[Any], indent: str
) -> Iterator[str]:
    if isinstance(node, Leaf):
        winner = node.counts.argmax()
        yield f"{indent}{classes[winner]} ({node.counts[winner]} of {node.counts.sum()} rows)"
    else:
        yield f"{indent}if {features[node.feature]} <= {node.threshold:g}:"
        yield from _lines(node.left, features, classes, indent + "    ")
        yield f"{indent}else:"
        yield from _lines(node.right, features, classes, indent + "    ")
