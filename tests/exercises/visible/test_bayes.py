import numpy as np
import pytest

from labcheck import expect, expect_close

X, Y = np.array([[0.0], [1.0], [0.5]]), np.array([2.0, 7.0, 4.0])
CANDIDATES = np.array([[0.2], [0.4], [0.6], [0.8]])


def surrogate(X_seen, y_seen, X_new):
    expect_close(X_seen, X, "Call `surrogate(X, y, candidates)`, in that order.")
    expect_close(y_seen, Y, "Pass the scores `y` to the surrogate as they are.")
    expect_close(X_new, CANDIDATES, "Pass all the candidates to the surrogate at once.")
    return np.array([6.0, 5.0, 3.0, 1.0]), np.array([0.1, 2.0, 0.5, 3.0])


def pair(result):
    expect(result is not None, "Did you forget `return`?")
    expect(np.iterable(result) and len(result) == 2, "Return the pair (X, y).")
    return result


@pytest.mark.exercise("most_promising")
class TestMostPromising:
    def test_worked_example(self, impl):
        """Returns the candidate with the greatest acquisition value."""

        def acquisition(mu, sigma, best_y):
            expect_close(mu, [6.0, 5.0, 3.0, 1.0], "Call `acquisition(mu, sigma, best_y)`.")
            expect_close(best_y, 7.0, "best_y is the highest score observed, in `y`.")
            return np.array([0.2, 0.9, 0.1, 0.4])

        expect_close(
            impl.most_promising(X, Y, CANDIDATES, surrogate, acquisition),
            [0.4],
            "Return the candidate's row, not its position or its value.",
            mistakes={
                "This has the lowest acquisition value. Take the greatest.": [0.6],
                "This has the highest mean. Rank by the acquisition values.": [0.2],
                "This is a row of `X`. Choose among the candidates.": [1.0],
            },
        )

    def test_ties(self, impl):
        """Takes the first of equally promising candidates."""
        values = np.array([0.0, 0.0, 1.0, 1.0])
        expect_close(
            impl.most_promising(X, Y, CANDIDATES, surrogate, lambda mu, sigma, best_y: values),
            [0.6],
            mistakes={"This is the last among equals. `np.argmax` gives the first.": [0.8]},
        )


@pytest.mark.exercise("bayesian_search")
class TestBayesianSearch:
    def test_worked_example(self, impl):
        """Evaluates the starting points, then each proposal, and returns them in order."""

        def propose(X_seen, y_seen):
            hint = "Give `propose` every point so far, with its score."
            expect_close(y_seen, 10 * np.ravel(X_seen), hint)
            expect(np.all(X_seen), "Give `propose` only the rows that are filled in so far.")
            return np.sum(X_seen, axis=0)

        start = np.array([[1.0], [2.0]])
        points, scores = pair(impl.bayesian_search(lambda x: 10 * x[0], start, 5, propose))
        expect_close(
            points,
            [[1], [2], [3], [6], [12]],
            "The stand-in proposes the sum of all the points that it is given.",
            mistakes={
                "The starting points count towards the budget.": np.c_[[1, 2, 3, 6, 12, 24, 48]],
                "Add each new point to X before the next proposal.": np.c_[[1, 2, 3, 3, 3]],
                "Return the starting points too.": np.c_[[3, 6, 12]],
            },
        )
        expect_close(scores, [10, 20, 30, 60, 120], "Return the score of each point.")

    def test_budget(self, impl):
        """Calls the objective exactly `budget` times, even when a point repeats."""
        calls = []

        def objective(x):
            expect(np.shape(x) == (1,), "`objective` takes one point at a time.")
            calls.append(x)
            expect(len(calls) <= 5, "Too many evaluations. Keep each score, and count them all.")
            return 1.0

        impl.bayesian_search(objective, X, 5, lambda X_seen, y_seen: np.array([0.5]))
        expect(len(calls) == 5, f"The objective was called {len(calls)} times, not 5.")


@pytest.mark.exercise("constant_liar_batch")
class TestConstantLiarBatch:
    def test_worked_example(self, impl):
        """Makes each proposal in the knowledge of the earlier ones."""
        expect_close(
            impl.constant_liar_batch(X, Y, 3, lambda X_seen, y_seen: np.sum(X_seen, axis=0), -1.0),
            [[1.5], [3.0], [6.0]],
            "The stand-in proposes the sum of all the points that it is given.",
            mistakes={
                "Add each proposal to the points before asking again.": np.c_[[1.5, 1.5, 1.5]],
                "Keep all the earlier proposals, not just the latest.": np.c_[[1.5, 3, 4.5]],
                "Return only the new points.": np.c_[[0, 1, 0.5, 1.5, 3, 6]],
            },
        )

    def test_lies(self, impl):
        """Shows `propose` the real scores, then the lie once for each point of the batch so far."""
        shown = []

        def propose(X_seen, y_seen):
            hint = "Append `lie` to the scores after each proposal."
            expect_close(y_seen, [2.0, 7.0, 4.0] + [-1.0] * len(shown), hint)
            shown.append(y_seen)
            return np.array([0.25])

        batch = impl.constant_liar_batch(X, Y, 4, propose, -1.0)
        expect(len(shown) == 4, "Call `propose` once for each point of the batch.")
        expect(len(batch) == 4, "Return `size` points.")
