import numpy as np
import pytest

from labcheck import expect, expect_close, expect_equal, expect_share

from .search_watch import SHORTCUTS, Watch, is_one_of, uniform, unpack


@pytest.mark.exercise("grid_search_scratch", forbid=SHORTCUTS)
class TestGridSearch:
    def test_worked_example(self, impl):
        """Scores every combination and returns the best.

        Of 12 rows, the four settings get 6, 3, 9 and 7 right.
        """
        right = {(1, "a"): 6, (1, "b"): 3, (2, "a"): 9, (2, "b"): 7}
        grid = {"depth": [1, 2], "rule": ["a", "b"]}

        def rows_right(params):
            expect(params.keys() == grid.keys(), "Build the model as `estimator_cls(**params)`.")
            return right[params["depth"], params["rule"]]

        watch = Watch(rows_right)
        params, score = unpack(impl.grid_search_scratch(watch.classifier, grid, watch.X, watch.y))
        expect_equal(len(watch.tried), 4, "Score every combination: the Cartesian product.")
        expect_equal(
            params,
            {"depth": 2, "rule": "a"},
            mistakes={
                "This is the last setting, not the best.": {"depth": 2, "rule": "b"},
                "This is the worst setting. Scores are maximised.": {"depth": 1, "rule": "b"},
            },
        )
        expect_close(score, 0.75, "Return the winner's mean accuracy over the folds.")

    def test_ties(self, impl):
        """The first of equal scores wins, with the last key varying fastest."""
        watch = Watch(lambda params: 9 if params["width"] != params["depth"] else 3)
        grid = {"width": [1, 2], "depth": [1, 2]}
        params, _ = unpack(impl.grid_search_scratch(watch.classifier, grid, watch.X, watch.y, cv=2))
        expect_equal(
            params,
            {"width": 1, "depth": 2},
            "Two settings tie here. Keep the keys in the dict's order, vary the last one fastest, "
            "and replace the best only with a strictly higher score.",
        )

    def test_folds(self, impl):
        """Uses `cv` shuffled, stratified folds."""
        watch = Watch(lambda params: 6)
        impl.grid_search_scratch(watch.classifier, {"depth": [1]}, watch.X, watch.y, cv=2)
        watch.expect_folds([[0, 2, 3, 5, 6, 7], [1, 4, 8, 9, 10, 11]])


@pytest.mark.exercise("random_search_scratch", forbid=SHORTCUTS)
class TestRandomSearch:
    def test_draws_and_best(self, impl):
        """Scores `n_iter` different draws from a distribution and returns the best."""

        def rows_right(params):
            expect(isinstance(params["rate"], float), "Draw one number from `rate` with `rvs`.")
            return int(12 * params["rate"])

        watch = Watch(rows_right)
        dists = {"rate": uniform(0, 1)}
        result = impl.random_search_scratch(watch.classifier, dists, 4, watch.X, watch.y, cv=2)
        expect_equal(
            len(watch.tried),
            4,
            "This is the number of different settings that were scored. It should be `n_iter`.",
            mistakes={"Every draw is the same. Make one generator, outside the loop.": 1},
        )
        watch.expect_best(result)

    def test_types(self, impl):
        """Elements of a list keep their types, and anything else is a constant."""
        watch = Watch(lambda params: 6)
        dists = {"share": ["sqrt", 0.5] * 2, "layers": [(8,), (8, 8)], "rule": "gini", "seed": 7}
        dists |= {f"share_{i}": ["sqrt", 0.5] for i in range(8)}
        hint = "`rng.choice` turns a list into an array. Draw an index, then look up the element."
        try:
            impl.random_search_scratch(watch.classifier, dists, 1, watch.X, watch.y, cv=2)
        except Exception as error:
            expect("inhomogeneous" not in str(error), hint)
            raise
        expect(watch.tried, "No setting was scored. Use `estimator_cls`.")
        params = watch.tried[0]
        expect_equal(
            [params.get("rule"), params.get("seed")],
            ["gini", 7],
            "A string or a number is a constant: pass it on as it stands.",
        )
        lists = {name: values for name, values in dists.items() if isinstance(values, list)}
        expect(all(is_one_of(params[name], values) for name, values in lists.items()), hint)

    def test_seed(self, impl):
        """The same `random_state` gives the same result, and leaves the folds alone."""
        watch = Watch(lambda params: 6)
        dists = {"rate": uniform(0, 1), "depth": range(1000)}
        first, second = impl.random_search_scratch.repeat(
            2, watch.classifier, dists, 1, watch.X, watch.y, cv=2, random_state=5
        )
        expect_equal(
            unpack(second)[0],
            unpack(first)[0],
            "Two calls differ. Seed a generator with `random_state`, and pass it to `rvs` too.",
        )
        watch.expect_folds([[0, 2, 3, 5, 6, 7], [1, 4, 8, 9, 10, 11]])

    def test_every_element(self, impl):
        """Can draw each element of a list, the last one included."""
        watch = Watch(lambda params: 6)
        dists = {f"coin_{i}": [0, 1] for i in range(40)}
        impl.random_search_scratch(watch.classifier, dists, 1, watch.X, watch.y, cv=2)
        expect_equal(
            sorted({value for params in watch.tried for value in params.values()}),
            [0, 1],
            "Forty draws from [0, 1] should give both values. Draw afresh for each name, and "
            "note that `rng.integers(n)` already stops at n - 1.",
        )


@pytest.mark.exercise("sample_log_uniform", forbid=["loguniform", "reciprocal"])
class TestSampleLogUniform:
    def test_bounds(self, impl):
        """Returns `size` draws between `low` and `high`."""
        draws = impl.sample_log_uniform(0.01, 100.0, 30, np.random.default_rng(0))
        expect_equal(np.shape(draws), (30,), "Return an array of `size` numbers.")
        expect(
            np.min(draws) >= 0.01 - 1e-12 and np.max(draws) <= 100 + 1e-9,
            "Some draws are out of bounds. `low` and `high` are values, not exponents, and the "
            "power must undo the logarithm: the same base for both.",
        )

    def test_decades(self, impl):
        """Gives each factor of ten the same share of the draws."""
        draws = impl.sample_log_uniform(0.01, 100.0, 1000, np.random.default_rng(1))
        for count in np.histogram(draws, [0.01, 0.1, 1, 10, 100])[0]:
            hint = "Each decade should get a quarter. Draw the logarithm uniformly, not the value."
            expect_share(count, 1000, 0.25, hint)

    def test_uses_rng(self, impl):
        """Takes its randomness from `rng`."""
        first, second = impl.sample_log_uniform.repeat(2, 1.0, 10.0, 3, np.random.default_rng(2))
        again = impl.sample_log_uniform(1.0, 10.0, 3, np.random.default_rng(2))
        expect_close(again, first, "The same seed should repeat. Draw from `rng`, not `np.random`.")
        expect(not np.array_equal(first, second), "Two calls in a row should differ: use `rng`.")


@pytest.mark.exercise("iterations_to_threshold")
class TestIterationsToThreshold:
    def test_worked_example(self, impl):
        """Counts from 1 to the first score within reach of the best."""
        got = impl.iterations_to_threshold([0.50, 0.70, 0.78, 0.60, 0.77, 0.80], 0.95)
        expect_equal(
            got,
            3,
            "The threshold is 0.95 * 0.80 = 0.76.",
            mistakes={
                "This is an index. Evaluations are counted from 1.": 2,
                "This is where the best itself appears. Stop at the first that is close enough.": 6,
            },
        )
        expect(isinstance(got, int | np.integer), "Return an int.")

    def test_on_the_threshold(self, impl):
        """A score equal to the threshold counts, and the best need not come last."""
        expect_equal(
            impl.iterations_to_threshold(np.array([2.0, 6.0, 8.0, 1.0]), 0.75),
            2,
            "The threshold is 6.",
            mistakes={
                "A score equal to the threshold is enough: use >=.": 3,
                "The best is the maximum, not the last score, and the count starts at 1.": 1,
            },
        )

    def test_negative_scores(self, impl):
        """Handles negative scores, such as a negated loss."""
        expect_equal(
            impl.iterations_to_threshold([-9.0, -6.0, -4.3, -4.0], 0.9),
            3,
            "With negative scores, fraction * best lies above the best. "
            "Use best - (1 - fraction) * abs(best).",
        )


@pytest.mark.exercise("penalised_objective")
class TestPenalisedObjective:
    def test_worked_example(self, impl):
        """Subtracts strength times complexity from the score."""

        def score(params):
            return {4: 0.90, 16: 0.93}[params["leaves"]]

        def complexity(params):
            return params["leaves"]

        objective = impl.penalised_objective(score, complexity, 0.005)
        expect(callable(objective), "Return the new function itself, without calling it.")
        expect_close(
            [objective({"leaves": 4}), objective({"leaves": 16})],
            [0.88, 0.85],
            mistakes={
                "This rewards complexity. Scores are maximised, so subtract.": [0.92, 1.01],
                "This ignores `strength`.": [-3.1, -15.07],
                "This scales the score. Subtract the penalty from it.": [0.882, 0.8556],
            },
        )

    def test_calls_once(self, impl):
        """Calls `score` and `complexity` at most once for each evaluation."""
        calls = []

        def score(params):
            calls.append("score")
            return 0.5

        def complexity(params):
            calls.append("complexity")
            return 2

        impl.penalised_objective(score, complexity, 0.1)({"leaves": 2})
        expect_equal(sorted(calls), ["complexity", "score"], "Each is costly: call it once.")
