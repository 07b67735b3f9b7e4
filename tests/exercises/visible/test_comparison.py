import numpy as np
import pytest

from labcheck import expect, expect_close, expect_equal

SEARCHES = ["GridSearchCV", "RandomizedSearchCV", "cross_val_score", "cross_validate"]
RUNS = np.array([[4.0, 2.0, 9.0, 7.0], [1.0, 6.0, 5.0, 8.0], [8.0, 3.0, 3.0, 10.0]])


def pair(result, names):
    expect(result is not None, "Did you forget `return`?")
    expect(np.iterable(result) and len(result) == 2, f"Return the pair ({names}).")
    return result


def entries(result, *keys):
    expect(isinstance(result, dict), "Return a dict.")
    for key in keys:
        expect(key in result, f'The key "{key}" is missing.')
    return [result[key] for key in keys]


def rows(*numbers):
    """Rows whose feature is their number and whose label is 100 more, so a check can trace them."""
    return np.array(numbers, dtype=float)[:, None], np.array(numbers) + 100


def numbers_of(X, y):
    hint = "`evaluate` takes X_fit, y_fit, X_score, y_score. Take the same rows of X and of y."
    expect_close(X, np.reshape(y, (-1, 1)) - 100, hint)
    return [int(label) - 100 for label in y]


@pytest.mark.exercise("regret_curves")
class TestRegretCurves:
    def test_curves(self, impl):
        """Gives each run's gap between the optimum and its best score so far."""
        curves, _ = pair(impl.regret_curves(RUNS, 10.0), "curves, quartiles")
        expected = np.array([[6, 6, 1, 1], [9, 4, 4, 2], [2, 2, 2, 0]])
        expect_close(
            curves,
            expected,
            mistakes={
                "Use the best score so far, not the latest.": 10 - RUNS,
                "Subtract the best score from the optimum.": -expected,
                "Work along each row, not down the seeds.": [
                    [6, 8, 1, 3],
                    [6, 4, 1, 2],
                    [2, 4, 1, 0],
                ],
                "Higher scores are better.": [[6, 8, 8, 8], [9, 9, 9, 9], [2, 7, 7, 7]],
            },
        )

    def test_quartiles(self, impl):
        """Gives the quartiles of the curves across seeds."""
        _, quartiles = pair(impl.regret_curves(RUNS, 10.0), "curves, quartiles")
        expect_close(
            quartiles,
            [[4, 3, 1.5, 0.5], [6, 4, 2, 1], [7.5, 5, 3, 1.5]],
            "Take the percentiles 25, 50 and 75 (not 0.25...) of each column of the curves.",
        )


@pytest.mark.exercise("paired_comparison", forbid=["ttest_rel", "ttest_1samp"])
class TestPairedComparison:
    A, B = np.array([12.0, 22.0, 32.0, 46.0]), np.array([10.0, 20.0, 30.0, 40.0])

    def test_worked_example(self, impl):
        """Gives the mean difference and its 95% interval."""
        mean, low, high = entries(impl.paired_comparison(self.A, self.B), "mean", "low", "high")
        expect_close(mean, 3.0, mistakes={"The difference is a - b, not b - a.": -3.0})
        margins = {
            "Use Student's t, not the normal distribution.": 1.96,
            "Divide by n - 1 in the standard deviation: `ddof=1`.": 2.7561,
            "Use n - 1 degrees of freedom.": 2.7764,
            "The interval has two tails: use (1 + confidence) / 2.": 2.3534,
            "Divide s by sqrt(n).": 6.3649,
        }
        expect_close(
            [low, high],
            [3 - 3.182446, 3 + 3.182446],
            "Take the spread of the differences (2, 2, 2, 6), not of a and b themselves.",
            mistakes={hint: [3 - margin, 3 + margin] for hint, margin in margins.items()},
            atol=1e-3,
        )

    def test_confidence(self, impl):
        """Widens the interval for a higher confidence."""
        result = impl.paired_comparison(2 * self.A, 2 * self.B, confidence=0.99)
        hint = "Use `confidence`, not a fixed value. Here q is 5.84, and s / sqrt(n) is 2."
        expect_close(entries(result, "high"), [17.681819], hint)

    def test_counts(self, impl):
        """Counts wins, ties and losses of a against b."""
        result = impl.paired_comparison(
            np.array([2.0, 5, 6, 3, 4, 0]), np.array([1.0, 1, 1, 3, 4, 2])
        )
        expect_equal(
            entries(result, "wins", "ties", "losses"),
            [3, 2, 1],
            "A tie is neither a win nor a loss.",
            mistakes={"A win is a pair where a is higher.": [1, 2, 3]},
        )


@pytest.mark.exercise("search_model_families")
class TestSearchModelFamilies:
    def search(self, impl, families, validation_scores):
        """Return the leaderboard, the test score, and the calls that scored the test rows."""
        final_calls, tried = [], []

        def evaluate(candidate, X_fit, y_fit, X_score, y_score):
            expect(candidate in list(validation_scores), "Pass `evaluate` one candidate.")
            fitted, scored = numbers_of(X_fit, y_fit), numbers_of(X_score, y_score)
            if scored == [5, 6]:
                final_calls.append((candidate, fitted))
                return 0.5
            hint = "To choose, fit on the training rows and score on the validation rows."
            expect_equal([fitted, scored], [[0, 1, 2], [3, 4]], hint)
            expect(candidate not in tried, "Evaluate each candidate once, and keep its score.")
            tried.append(candidate)
            return validation_scores[candidate]

        splits = rows(0, 1, 2), rows(3, 4), rows(5, 6)
        result = impl.search_model_families(families, *splits, evaluate)
        return *pair(result, "leaderboard, test score"), final_calls

    def worked_example(self, impl):
        families = {"line": ["weak", "strong"], "tree": ["stump", "deep"]}
        return self.search(impl, families, {"weak": 0.7, "strong": 0.8, "stump": 0.9, "deep": 0.6})

    def test_leaderboard(self, impl):
        """Lists each family's best candidate, best family first."""
        expected = [("tree", "stump", 0.9), ("line", "strong", 0.8)]
        expect_equal(
            self.worked_example(impl)[0],
            expected,
            "Give one (name, candidate, validation score) for each family.",
            mistakes={"Sort the families, highest score first.": expected[::-1]},
        )

    def test_final_score(self, impl):
        """Refits the winner on training and validation rows, and tests it alone."""
        _, test_score, final_calls = self.worked_example(impl)
        expect(len(final_calls) == 1, "Use the test rows exactly once, for the overall winner.")
        candidate, fitted = final_calls[0]
        expect_equal(candidate, "stump", "Test the candidate with the best validation score.")
        hint = "Refit the winner on the training rows followed by the validation rows."
        expect_equal(fitted, [0, 1, 2, 3, 4], hint)
        expect_close(test_score, 0.5, "Return the score on the test rows.")

    def test_ties(self, impl):
        """Puts the earlier of equal candidates, and of equal families, first."""
        families = {"m": ["m1", "m2"], "z": ["z1"], "a": ["a1"]}
        scores = dict.fromkeys(["m1", "m2", "z1", "a1"], 0.7)
        expect_equal(
            self.search(impl, families, scores)[0],
            [("m", "m1", 0.7), ("z", "z1", 0.7), ("a", "a1", 0.7)],
            "The earlier among equals goes first. Sort by the score alone, with a stable sort.",
        )


def two_halves(X, y):
    expect(len(X) == len(y), "Call `split(X, y)` with the same rows of both.")
    first, second = np.array_split(np.arange(len(y)), 2)
    return iter([(second, first), (first, second)])


@pytest.mark.exercise("nested_cross_validation", forbid=SEARCHES)
class TestNestedCrossValidation:
    def run(self, impl, evaluate):
        result = impl.nested_cross_validation(["p", "q"], *rows(*range(8)), two_halves, evaluate)
        return pair(result, "scores, winners")

    def test_worked_example(self, impl):
        """Chooses on the inner folds, and reports the outer scores."""
        # Scores by the held rows: two inner folds, then the outer fold that they choose for.
        table = {
            (4, 5): {"p": 0.9, "q": 0.8},
            (6, 7): {"p": 0.5, "q": 0.8},
            (0, 1, 2, 3): {"p": 0.75, "q": 0.7},
            (0, 1): {"p": 0.9, "q": 0.6},
            (2, 3): {"p": 0.7, "q": 0.8},
            (4, 5, 6, 7): {"p": 0.6, "q": 0.65},
        }

        def evaluate(candidate, X_fit, y_fit, X_score, y_score):
            held = tuple(numbers_of(X_score, y_score))
            expect(held in table, "Score on the held rows of one fold at a time.")
            return table[held][candidate]

        scores, winners = self.run(impl, evaluate)
        expect_equal(winners, ["q", "p"], "The winner has the highest mean of its inner scores.")
        expect_close(
            scores,
            [0.7, 0.6],
            "Report the winner's score on the outer fold's held rows.",
            mistakes={"These are the inner scores, which chose the winners.": [0.8, 0.8]},
        )

    def test_rows(self, impl):
        """Fits and scores on the right rows, and lets only the winner see the held rows."""
        calls = set()

        def evaluate(candidate, X_fit, y_fit, X_score, y_score):
            calls.add((candidate, (*numbers_of(X_fit, y_fit),), (*numbers_of(X_score, y_score),)))
            return {"p": 0.1, "q": 0.2}[candidate]

        self.run(impl, evaluate)
        expect_equal(
            sorted({(fit, held) for _, fit, held in calls if len(held) == 2}),
            [((0, 1), (2, 3)), ((2, 3), (0, 1)), ((4, 5), (6, 7)), ((6, 7), (4, 5))],
            "Inner positions refer to the outer fold's fitting rows, not to the whole of X.",
        )
        expect_equal(
            sorted(call for call in calls if len(call[2]) != 2),
            [("q", (0, 1, 2, 3), (4, 5, 6, 7)), ("q", (4, 5, 6, 7), (0, 1, 2, 3))],
            "Only the winner meets the held rows, after a fit on all the fold's fitting rows.",
        )

    def test_ties(self, impl):
        """Takes the first of equally good candidates."""
        _, winners = self.run(impl, lambda candidate, X_fit, y_fit, X_score, y_score: 0.5)
        expect_equal(winners, ["p", "p"], "The first among equals wins.")
