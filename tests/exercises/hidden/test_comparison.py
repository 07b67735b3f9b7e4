import functools

import numpy as np
import pytest
from scipy import stats

from labcheck import expect, expect_close, expect_equal

RUNS = np.random.default_rng(71).uniform(0.2, 0.9, size=(6, 5))
A, B = np.random.default_rng(72).normal(0.8, 0.05, size=(2, 9))


@functools.cache
def regrets():
    return np.array([[0.95 - max(run[: t + 1]) for t in range(len(run))] for run in RUNS])


@functools.cache
def interval(confidence):
    return tuple(stats.ttest_rel(A, B).confidence_interval(confidence))


def rows(numbers):
    """Rows that can be traced: both features and the label follow from the row's number."""
    numbers = np.array(numbers)
    return np.column_stack([numbers, -numbers]).astype(float), numbers + 50


def numbers_of(X, y):
    numbers = [int(label) - 50 for label in y]
    expect(np.asarray(X).tolist() == [[n, -n] for n in numbers], "X and y do not match.")
    return numbers


@pytest.mark.exercise("regret_curves")
class TestRegretCurves:
    @pytest.mark.core
    def test_curves(self, impl):
        """Gives the gap between the optimum and the best score so far, on other runs."""
        expect_close(impl.regret_curves(RUNS, 0.95)[0], regrets())

    @pytest.mark.core
    def test_quartiles(self, impl):
        """Gives the three quartiles across seeds, lowest first."""
        expected = np.quantile(regrets(), [0.25, 0.5, 0.75], axis=0)
        expect_close(impl.regret_curves(RUNS, 0.95)[1], expected)

    def test_negative_scores(self, impl):
        """Handles a single run of negative scores."""
        curves, quartiles = impl.regret_curves(np.array([[-7.0, -9.0, -3.0]]), -2.0)
        expect_close(curves, [[5, 5, 1]])
        expect_close(quartiles, [[5, 5, 1]] * 3)

    def test_scores_are_kept(self, impl):
        """Leaves the scores as they were."""
        expect(not impl.regret_curves.changes_arguments(RUNS, 0.95), "Work on a new array.")


@pytest.mark.exercise("paired_comparison")
class TestPairedComparison:
    @pytest.mark.core
    def test_mean(self, impl):
        """Gives the mean difference and counts the wins and losses, on other scores."""
        got = impl.paired_comparison(A, B)
        expect_close(got["mean"], A.mean() - B.mean())
        expect_equal([got["wins"], got["ties"], got["losses"]], [sum(A > B), 0, sum(A < B)])

    @pytest.mark.core
    def test_interval(self, impl):
        """Gives the t interval of the differences, on other scores."""
        got = impl.paired_comparison(A, B)
        expect_close([got["low"], got["high"]], interval(0.95))

    def test_confidence(self, impl):
        """Gives the interval at another confidence."""
        got = impl.paired_comparison(A, B, confidence=0.8)
        expect_close([got["low"], got["high"]], interval(0.8))

    def test_equal_differences(self, impl):
        """Gives an interval of no width, never NaN, when all the differences are equal."""
        keys = "mean", "low", "high", "wins", "ties", "losses"
        got = impl.paired_comparison(np.array([1.0, 4.0]), np.array([1.5, 4.5]))
        expect_close([got[key] for key in keys], [-0.5, -0.5, -0.5, 0, 0, 2])
        got = impl.paired_comparison(A, A)
        expect_close([got[key] for key in keys], [0, 0, 0, 0, 9, 0])


@pytest.mark.exercise("search_model_families")
class TestSearchModelFamilies:
    TRAIN, VALIDATION, TEST = (7, 2, 9, 4), (1, 8, 3), (6, 0)

    def search(self, impl, scores):
        """Search families whose candidates are dicts that hold their own validation score."""
        families = {
            name: [{"id": f"{name}{i}", "score": score} for i, score in enumerate(each)]
            for name, each in scores.items()
        }
        calls = []

        def evaluate(candidate, X_fit, y_fit, X_score, y_score):
            fitted, scored = tuple(numbers_of(X_fit, y_fit)), tuple(numbers_of(X_score, y_score))
            calls.append((candidate["id"], fitted, scored))
            return candidate["score"] if scored == self.VALIDATION else 1 - candidate["score"]

        splits = map(rows, (self.TRAIN, self.VALIDATION, self.TEST))
        leaderboard, test_score = impl.search_model_families(families, *splits, evaluate)
        return [(name, best["id"], score) for name, best, score in leaderboard], test_score, calls

    @pytest.mark.core
    def test_leaderboard(self, impl):
        """Ranks the families by their best validation score."""
        leaderboard, _, _ = self.search(impl, {"c": [0.6], "a": [0.2, 0.9, 0.5], "b": [0.1, 0.7]})
        expect_equal(leaderboard, [("a", "a1", 0.9), ("b", "b1", 0.7), ("c", "c0", 0.6)])

    @pytest.mark.core
    def test_protocol(self, impl):
        """Validates each candidate once, then refits and tests the winner alone."""
        _, test_score, calls = self.search(impl, {"a": [0.4], "b": [0.3, 0.75], "c": [0.5]})
        validations = [(each, self.TRAIN, self.VALIDATION) for each in ("a0", "b0", "b1", "c0")]
        expect_equal(sorted(calls[:-1]), validations)
        expect_equal(calls[-1], ("b1", self.TRAIN + self.VALIDATION, self.TEST))
        expect_close(test_score, 0.25)

    def test_ties(self, impl):
        """Prefers what is listed earlier among equal scores."""
        leaderboard, _, calls = self.search(impl, {"k": [0.1, 0.5, 0.5], "x": [0.5], "b": [0.5]})
        expect_equal(leaderboard, [("k", "k1", 0.5), ("x", "x0", 0.5), ("b", "b0", 0.5)])
        expect_equal(calls[-1][0], "k1")

    def test_negative_scores(self, impl):
        """Handles a single family whose scores are all negative."""
        leaderboard, test_score, _ = self.search(impl, {"a": [-8.0, -3.0, -5.0]})
        expect_equal([leaderboard, test_score], [[("a", "a1", -3.0)], 4.0])


def every_nth(n_folds):
    def split(X, y):
        folds = np.arange(len(numbers_of(X, y))) % n_folds
        held = [folds == i for i in range(n_folds)]
        return iter([(np.flatnonzero(~each), np.flatnonzero(each)) for each in held])

    return split


@pytest.mark.exercise("nested_cross_validation")
class TestNestedCrossValidation:
    @pytest.mark.core
    def test_other_data(self, impl):
        """Gives each outer fold's winner and its held-out score, on other data and folds."""

        def evaluate(guess, X_fit, y_fit, X_score, y_score):
            fitted, held = numbers_of(X_fit, y_fit), numbers_of(X_score, y_score)
            return 99 + sum(fitted) / 100 - abs(guess - sum(held) / len(held))

        X, y = rows([20, 2, 11, 17, 3, 9, 30, 1, 12])
        scores, winners = impl.nested_cross_validation([15, 7], X, y, every_nth(3), evaluate)
        expect_equal(winners, [7, 15, 15])
        expect_close(scores, [99.38 - 46 / 3, 99.99 - 13, 99.73 - 13 / 3])

    def test_rows(self, impl):
        """Keeps each outer fold's held rows from all but its winner."""
        calls = set()

        def evaluate(candidate, X_fit, y_fit, X_score, y_score):
            calls.add((candidate, (*numbers_of(X_fit, y_fit),), (*numbers_of(X_score, y_score),)))
            return candidate / 10

        impl.nested_cross_validation([2, 1], *rows([5, 6, 7, 8]), every_nth(2), evaluate)
        inner = [((5,), (7,)), ((7,), (5,)), ((6,), (8,)), ((8,), (6,))]
        expected = [(each, *fold) for each in (1, 2) for fold in inner]
        expected += [(2, (5, 7), (6, 8)), (2, (6, 8), (5, 7))]
        expect_equal(sorted(calls), sorted(expected))

    def test_ties(self, impl):
        """Takes the first among equal means, also when all scores are negative."""
        table = {"poor": -9.0, "good": -2.0, "same": -2.0}
        scores, winners = impl.nested_cross_validation(
            list(table), *rows([1, 2, 3, 4]), every_nth(2), lambda name, *rows: table[name]
        )
        expect_equal([scores, winners], [[-2.0, -2.0], ["good", "good"]])

    def test_plain_mean(self, impl):
        """Ranks by the plain mean of the inner scores, whatever the sizes of the folds."""
        by_size = {"big": {1: 0.1, 2: 0.9, 3: 0.3}, "even": {1: 0.55, 2: 0.55, 3: 0.4}}

        def evaluate(candidate, X_fit, y_fit, X_score, y_score):
            return by_size[candidate][len(y_score)]

        got = impl.nested_cross_validation(list(by_size), *rows(range(6)), every_nth(2), evaluate)
        expect_equal(got, [[0.4, 0.4], ["even", "even"]])
