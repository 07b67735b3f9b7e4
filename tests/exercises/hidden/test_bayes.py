import numpy as np
import pytest

from labcheck import expect, expect_close

X = np.array([[0.1, 0.9], [0.7, 0.3], [0.4, 0.5]])
Y = np.array([-4.0, -1.5, -2.0])
CANDIDATES = np.array([[0.3, 0.2], [0.7, 0.3], [0.9, 0.8], [0.5, 0.1], [0.2, 0.6]])


def surrogate(X_seen, y_seen, X_new):
    expect_close(X_seen, X)
    expect_close(y_seen, Y)
    return np.asarray(X_new)[:, 0], np.asarray(X_new)[:, 1]


def score(x):
    return float(x[0] - 3 * x[1] ** 2)


class Script:
    """Proposes the candidates in turn, and keeps what it was shown."""

    def __init__(self):
        self.shown = []

    def __call__(self, X_seen, y_seen):
        expect(len(self.shown) < len(CANDIDATES), "There are too many proposals.")
        self.shown.append((X_seen, y_seen))
        return CANDIDATES[len(self.shown) - 1]

    def expect_shown(self, points, scores):
        """Proposal i must have seen the observations and the i proposals before it."""
        expect(len(self.shown) == len(points) - len(X), "Propose once for each new point.")
        for count, (X_seen, y_seen) in enumerate(self.shown, start=len(X)):
            expect_close(X_seen, points[:count])
            expect_close(y_seen, scores[:count])


@pytest.mark.exercise("most_promising")
class TestMostPromising:
    @pytest.mark.core
    def test_several_axes(self, impl):
        """Follows the acquisition function's ranking, on several axes."""
        for weight, winner in ((2.0, 4), (-1.0, 2)):
            got = impl.most_promising(
                X, Y, CANDIDATES, surrogate, lambda mu, sigma, best_y, w=weight: sigma - w * mu
            )
            expect_close(got, CANDIDATES[winner])

    @pytest.mark.core
    def test_best_score(self, impl):
        """Passes the highest observed score as best_y, also when all scores are negative."""
        got = impl.most_promising(
            X, Y, CANDIDATES, surrogate, lambda mu, sigma, best_y: -abs(mu - 2 - best_y)
        )
        expect_close(got, CANDIDATES[3])

    def test_ties(self, impl):
        """Takes the first among equals, even if it was already evaluated."""
        values = np.array([-3.0, -2.0, -5.0, -2.0, -2.0])
        got = impl.most_promising(X, Y, CANDIDATES, surrogate, lambda mu, sigma, best_y: values)
        expect_close(got, CANDIDATES[1])


@pytest.mark.exercise("bayesian_search")
class TestBayesianSearch:
    @pytest.mark.core
    def test_history(self, impl):
        """Returns every point with its score, and shows each proposal all the earlier ones."""
        propose, expected = Script(), np.vstack([X, CANDIDATES[:4]])
        points, scores = impl.bayesian_search(score, X, 7, propose)
        expect_close(points, expected)
        expect_close(scores, [score(x) for x in expected])
        propose.expect_shown(expected, scores)

    def test_budget(self, impl):
        """Evaluates each point once and in order, and returns those very scores."""
        calls = []

        def drifting(x):
            calls.append(x)
            return -float(len(calls))

        _, scores = impl.bayesian_search(drifting, X[:1], 3, Script())
        expect_close(calls, [X[0], *CANDIDATES[:2]])
        expect_close(scores, [-1, -2, -3])

    def test_no_rounds(self, impl):
        """Proposes nothing when the starting points use the whole budget."""
        propose = Script()
        points, scores = impl.bayesian_search(score, X, 3, propose)
        expect_close(points, X)
        expect_close(scores, [score(x) for x in X])
        propose.expect_shown(X, scores)


@pytest.mark.exercise("constant_liar_batch")
class TestConstantLiarBatch:
    @pytest.mark.core
    def test_other_inputs(self, impl):
        """Shows each proposal the observations and the batch so far, scored with the lie."""
        propose = Script()
        expect_close(impl.constant_liar_batch(X, Y, 4, propose, 0.75), CANDIDATES[:4])
        propose.expect_shown(np.vstack([X, CANDIDATES[:4]]), [*Y, 0.75, 0.75, 0.75])

    def test_one_point(self, impl):
        """Returns one row for a batch of one."""
        expect_close(impl.constant_liar_batch(X, Y, 1, Script(), 0.0), CANDIDATES[:1])

    def test_observations_are_kept(self, impl):
        """Leaves X and y as they were."""
        changed = impl.constant_liar_batch.changes_arguments(X, Y, 2, Script(), 0.0)
        expect(not changed, "Build new arrays, for instance with `np.vstack` and `np.append`.")
