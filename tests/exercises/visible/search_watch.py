"""A classifier whose accuracy a check decides, and which notes how a search uses it."""

import functools

import numpy as np
from scipy import stats

from labcheck import expect, expect_close, expect_equal
from labcheck.spy import spy_classifier

SHORTCUTS = [
    "GridSearchCV",
    "RandomizedSearchCV",
    "HalvingGridSearchCV",
    "HalvingRandomSearchCV",
    "ParameterGrid",
    "ParameterSampler",
]


class Watch:
    """Row i of `X` holds i. With settings `params`, the first `right(params)` rows are right."""

    def __init__(self, right, rows=12):
        self.right = right
        self.X, self.y = np.arange(rows, dtype=float)[:, None], np.arange(rows) % 2
        self.classifier = spy_classifier(self.predict)
        self.settings = {}
        self.held_out = []

    @property
    def tried(self):
        """The different settings that were scored, in order."""
        return list(self.settings.values())

    def predict(self, params, X_train, y_train, X):
        train, test = X_train[:, 0].astype(int), X[:, 0].astype(int)
        expect(
            sorted([*train, *test]) == list(range(len(self.y))),
            "Score each fold with a model that was fitted on the other folds.",
        )
        self.settings.setdefault(repr(sorted(params.items())), params)
        self.held_out.append(sorted(test.tolist()))
        return np.where(test < self.right(params), self.y[test], 1 - self.y[test])

    def expect_folds(self, folds):
        expect_equal(
            sorted(map(list, {tuple(rows) for rows in self.held_out})),
            sorted(folds),
            "These are the rows held out. Pass `cv` on: the folds must be those of "
            "`StratifiedKFold(cv, shuffle=True, random_state=42)`.",
        )

    def expect_best(self, result):
        """The result is the first best of the settings that were scored. Needs equal folds."""
        expect(self.tried, "No setting was scored. Use `estimator_cls`.")
        best = max(self.tried, key=self.right)
        params, score = unpack(result)
        expect_equal(params, best, "Return the first of the settings with the highest score.")
        expect_close(score, self.right(best) / len(self.y), "Return the winner's mean accuracy.")


def unpack(result):
    expect(result is not None, "Did you forget `return`?")
    is_pair = isinstance(result, tuple | list) and len(result) == 2
    expect(is_pair and isinstance(result[0], dict), "Return the pair `(best_params, best_score)`.")
    return result


def is_one_of(value, options):
    """Compare values and types. A numpy scalar counts as its Python twin."""
    value = value.item() if isinstance(value, np.generic) else value
    return any(type(value) is type(option) and value == option for option in options)


@functools.cache
def uniform(low, width):
    """Return scipy's `uniform(low, width)`, which is slow to build."""
    return stats.uniform(low, width)
