import numpy as np
import pytest

from labcheck import expect, expect_close, expect_equal

from .tpe_stand_ins import Lookup, Search


@pytest.mark.exercise("split_good_bad")
class TestSplitGoodBad:
    def test_worked_example(self, impl):
        """Puts the best rows in `good` and the rest in `bad`, each best first."""
        points = np.array([[0.1], [0.3], [0.5], [0.7]])
        expect_equal(
            impl.split_good_bad(points, np.array([0.6, 0.8, 0.9, 0.7]), 0.5),
            ([[0.5], [0.3]], [[0.7], [0.1]]),
            "Return the pair (good, bad) of rows of `points`.",
            mistakes={
                "These are the lowest scores. Higher is better.": ([[0.1], [0.7]], [[0.3], [0.5]]),
                "Order each group from its highest score.": ([[0.3], [0.5]], [[0.1], [0.7]]),
                "Return the points, not their scores.": ([0.9, 0.8], [0.7, 0.6]),
            },
        )

    def test_rounds_up(self, impl):
        """Takes ceil(gamma * n) good rows."""
        points = np.array([[0.1], [0.3], [0.5], [0.7], [0.9]])
        expect_equal(
            impl.split_good_bad(points, np.array([5.0, 4.0, 3.0, 2.0, 1.0]), 0.25),
            (points[:2], points[2:]),
            mistakes={"0.25 * 5 is 1.25. Round it up to 2.": (points[:1], points[1:])},
        )

    def test_ties(self, impl):
        """Puts the earlier of equal scores first."""
        points = np.array([[0.1], [0.3], [0.5], [0.7]])
        expect_equal(
            impl.split_good_bad(points, np.array([0.8, 0.9, 0.8, 0.8]), 0.5),
            ([[0.3], [0.1]], [[0.5], [0.7]]),
            'Of equal scores the earlier row comes first. Sort the negated scores, kind="stable".',
        )


@pytest.mark.exercise("parzen_density", forbid=["gaussian_kde", "KernelDensity"])
class TestParzenDensity:
    def test_worked_example(self, impl):
        """Averages one bump for each centre with the uniform prior."""
        x, centres = np.array([[0.5], [0.4], [0.9]]), np.array([[0.4], [0.6]])
        expect_close(
            impl.parzen_density(x, centres, np.array([0.1])),
            [1.94647, 1.84311, 0.34811],
            mistakes={
                "The prior is missing: add 1, and divide by n + 1.": [2.41971, 2.26467, 0.02217],
                "The prior counts as a centre: divide by n + 1.": [2.91971, 2.76467, 0.52217],
                "Divide each bump by h * sqrt(2 * pi).": [0.73769, 0.71178, 0.33704],
            },
            atol=1e-5,
        )

    def test_two_axes(self, impl):
        """Multiplies the axes within a bump, each with its own bandwidth."""
        x, centres = np.array([[0.2, 0.2], [0.2, 0.8]]), np.array([[0.2, 0.2], [0.8, 0.8]])
        expect_close(
            impl.parzen_density(x, centres, np.array([0.1, 0.2])),
            [2.98592, 0.36280],
            "For each centre, multiply over the axes. Only then sum over the centres.",
            atol=1e-5,
        )

    def test_no_centres(self, impl):
        """Is the uniform density when there are no centres."""
        got = impl.parzen_density(np.array([[0.2], [0.7]]), np.empty((0, 1)), np.array([0.1]))
        expect_close(got, [1, 1], "With no centres only the prior is left.")


@pytest.mark.exercise("categorical_density")
class TestCategoricalDensity:
    def test_worked_example(self, impl):
        """Adds the prior to each count, then normalises."""
        expect_close(
            impl.categorical_density(np.array([0, 2, 0, 0, 2]), 3),
            [4 / 8, 1 / 8, 3 / 8],
            mistakes={
                "These are raw shares. Add the prior to every count.": [0.6, 0, 0.4],
                "Every choice gets the prior, so add prior * n_choices.": [4 / 6, 1 / 6, 3 / 6],
            },
        )

    def test_prior(self, impl):
        """Uses the `prior` that it is given."""
        expect_close(
            impl.categorical_density(np.array([1, 1, 1]), 2, prior=0.5),
            [0.125, 0.875],
            mistakes={"This ignores `prior`.": [0.2, 0.8]},
        )

    def test_unseen_last_choice(self, impl):
        """Gives a probability to choices above the largest one observed."""
        got = impl.categorical_density(np.array([0, 1]), 4)
        expect_close(got, [2 / 6, 2 / 6, 1 / 6, 1 / 6], "Every choice needs an entry, seen or not.")


@pytest.mark.exercise("propose_by_ratio")
class TestProposeByRatio:
    def test_worked_example(self, impl):
        """Returns the candidate with the greatest l / g."""
        lookup = Lookup([[0.2], [0.4], [0.6], [0.8]], [3.0, 1.5, 0.2, 0.4], [1.5, 0.5, 0.1, 2.0])
        expect_close(
            lookup.proposal(impl, n_candidates=4),
            [0.4],
            mistakes={
                "This has the greatest l, or l - g. Use the ratio l / g.": [0.2],
                "This has the smallest g. Use the ratio l / g.": [0.6],
                "The ratio is upside down: l belongs to the good points.": [0.8],
                "Return the candidate, not its index.": 1,
            },
        )

    def test_number_of_candidates(self, impl):
        """Draws exactly `n_candidates` candidates."""
        lookup = Lookup([[0.2], [0.4], [0.6]], [1.0, 2.0, 3.0], [1.0, 1.0, 1.0])
        lookup.proposal(impl, n_candidates=2)
        expect_equal(lookup.dealt, 2, "Draw exactly `n_candidates` candidates from `sample`.")

    def test_ties(self, impl):
        """Takes the earliest of equal ratios."""
        lookup = Lookup([[0.5], [0.9], [0.1]], [2.0, 2.0, 2.0], [1.0, 1.0, 1.0])
        expect_close(lookup.proposal(impl, n_candidates=3), [0.5], "The earliest candidate wins.")


@pytest.mark.exercise("tpe_search")
class TestTpeSearch:
    def test_start_up_then_proposals(self, impl):
        """Evaluates `n_startup` random points, then proposals, and returns every trial."""
        search = Search(impl, 2, 5, np.random.default_rng(0), n_startup=3)
        search.verify_result()
        search.verify_proposals(n_startup=3)

    def test_small_budget(self, impl):
        """Stops at the budget, even during the start-up trials."""
        Search(impl, 1, 2, np.random.default_rng(0), n_startup=4).verify_result()

    def test_uses_rng(self, impl):
        """Draws the start-up points with `rng`."""
        first, again, other = (
            Search(impl, 2, 1, np.random.default_rng(seed), n_startup=1).points
            for seed in (1, 1, 2)
        )
        expect_close(again, first, "The same seed gave other points. Draw only with `rng`.")
        expect(not np.array_equal(first, other), "Another seed gave the same points. Use `rng`.")
