from itertools import pairwise

import numpy as np


def _splits(X, y):
    for feature in range(X.shape[1]):
        values = sorted(set(X[:, feature]))
        for i in range(1, len(values)):
            threshold = (values[i - 1] + values[i]) / 2
            is_left = X[:, feature] <= threshold
            yield feature, threshold, y[is_left], y[~is_left]


def _costs(X, y, impurity):
    return [
        (feature, threshold, sum(len(side) / len(y) * impurity(side) for side in sides))
        for feature, threshold, *sides in _splits(X, y)
    ]


def right_running_best(X, y, impurity):
    best = None
    for split in _costs(X, y, impurity):
        if best is None or split[2] < best[2]:
            best = split
    return best


def right_sorted_rows(X, y, impurity):
    n, found = len(y), []
    for feature in reversed(range(X.shape[1])):
        order = np.argsort(X[:, feature])
        x, labels = X[order, feature], y[order]
        for i in np.flatnonzero(np.diff(x)) + 1:
            cost = (i * impurity(labels[:i]) + (n - i) * impurity(labels[i:])) / n
            found.append([cost, feature, x[i - 1 : i + 1].mean()])
    if found:
        cost, feature, threshold = min(found)
        return [feature, threshold, cost]


def right_from_the_lesson(X, y, impurity):
    options = []
    for feature in range(X.shape[1]):
        for low, high in pairwise(sorted(set(X[:, feature]))):
            threshold = (low + high) / 2
            left = X[:, feature] <= threshold
            cost = left.mean() * impurity(y[left]) + (~left).mean() * impurity(y[~left])
            options.append((cost, feature, threshold))
    if not options:
        return None
    cost, feature, threshold = min(options)
    return feature, threshold, cost


def wrong_unweighted(X, y, impurity):
    """Weight each side"""
    costs = [(f, t, (impurity(left) + impurity(right)) / 2) for f, t, left, right in _splits(X, y)]
    return min(costs, key=lambda split: split[2], default=None)


def wrong_threshold_on_a_value(X, y, impurity):
    """halfway"""
    if best := right_running_best(X, y, impurity):
        feature, threshold, cost = best
        return feature, X[X[:, feature] < threshold, feature].max(), cost


def wrong_own_gini(X, y, impurity):
    """Call the `impurity`"""
    return right_running_best(X, y, lambda side: 1 - np.sum((np.bincount(side) / len(side)) ** 2))


def wrong_first_column_only(X, y, impurity):
    """every column"""
    return right_running_best(X[:, :1], y, impurity)


def partial_last_of_equals(X, y, impurity):
    """last of equal costs"""
    return min(_costs(X, y, impurity)[::-1], key=lambda split: split[2], default=None)


def partial_must_improve(X, y, impurity):
    """no better than not splitting"""
    best = right_running_best(X, y, impurity)
    return best if best and best[2] < impurity(y) else None


def partial_never_none(X, y, impurity):
    """Return None"""
    return right_running_best(X, y, impurity) or (None, None, np.inf)
