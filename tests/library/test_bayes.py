"""The Bayesian search reproduces the reference runs and keeps its invariants."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.library.recipe import Recipe
from tuning_lib.acquisition import (
    compute_expected_improvement,
    probability_of_improvement,
    upper_confidence_bound,
)
from tuning_lib.baselines import random_search
from tuning_lib.bayes import (
    bayesian_search,
    constant_liar_batch,
    fixed_kernel_search,
    most_promising,
)
from tuning_lib.comparison import paired_comparison, regret_curves
from tuning_lib.forrester_study import FORRESTER_MINIMUM, forrester
from tuning_lib.gaussian_process import gp_posterior, standardised
from tuning_lib.kernels import matern52_kernel
from tuning_lib.knn_study import study_objective

SEEDED = settings(derandomize=True, deadline=None, max_examples=30)
GRID = np.linspace(0, 1, 401)[:, np.newaxis]
SURROGATE = standardised(partial(gp_posterior, kernel=partial(matern52_kernel, length_scale=0.1)))
START = np.array([[0.05], [0.5], [0.95]])
START_SCORES = -forrester(START[:, 0])


def forrester_score(point):
    return -float(forrester(point[0]))


def propose(X, y, acquisition=compute_expected_improvement):
    return most_promising(X, y, GRID, SURROGATE, acquisition)


class TestNeighbourStudy:
    def test_reference_run(self):
        X, y = fixed_kernel_search(study_objective, 3, 30, Recipe(7), standardise=False)
        assert np.rint(200 * y).tolist() == [
            *(151, 144, 150, 148, 145, 151, 149, 148, 150, 149, 149, 154, 151, 152, 146),
            *(143, 148, 141, 145, 150, 141, 149, 151, 143, 149, 143, 130, 142, 142, 151),
        ]
        assert (y.max(), y.argmax() + 1) == (0.77, 12)
        assert X[11].tolist() == [0.6915988922119141, 0.616952657699585, 0.7194833159446716]

    @pytest.mark.parametrize(("standardise", "mean_best"), [(False, 0.7673), (True, 0.7688)])
    def test_mean_best_over_thirty_seeds(self, standardise, mean_best):
        runs = [
            fixed_kernel_search(study_objective, 3, 30, Recipe(seed), standardise=standardise)
            for seed in range(1, 31)
        ]
        assert np.mean([y.max() for _, y in runs]) == pytest.approx(mean_best, abs=5e-5)


@pytest.fixture(scope="module")
def forrester_regrets():
    """The regret curves of Bayesian and of random search, for seeds 0 to 19."""
    rng = np.random.default_rng
    bayes = [
        bayesian_search(forrester_score, rng(s).random((3, 1)), 15, propose) for s in range(20)
    ]
    random = [random_search(forrester_score, 1, 15, rng(s)) for s in range(20)]
    return [regret_curves([y for _, y in runs], -FORRESTER_MINIMUM)[0] for runs in (bayes, random)]


class TestForresterStudy:
    def test_minimum(self):
        assert forrester(0.757249) == pytest.approx(-6.020740, abs=5e-7)
        assert 0 <= forrester(np.linspace(0, 1, 100_001)).min() - FORRESTER_MINIMUM < 1e-8

    @pytest.mark.parametrize(
        ("acquisition", "choice"),
        [
            (probability_of_improvement, 0.055),
            (compute_expected_improvement, 0.145),
            (lambda mu, sigma, best_y: upper_confidence_bound(mu, sigma), 0.1925),
        ],
    )
    def test_first_choice_of_each_rule(self, acquisition, choice):
        assert propose(START, START_SCORES, acquisition) == pytest.approx([choice])

    def test_seven_steps(self):
        X, y = bayesian_search(forrester_score, START, 10, propose)
        assert X[3:, 0] == pytest.approx([0.145, 0.245, 0.37, 0.645, 0.7075, 0.7475, 0.78])
        assert (X[y.argmax(), 0], -y.max()) == pytest.approx((0.7475, -5.971451), abs=5e-7)

    @pytest.mark.parametrize(
        ("evaluations", "means_and_spreads", "wins"),
        [
            (3, [3.6932, 2.1987, 3.6932, 2.1987], 0),
            (5, [2.1794, 2.3907, 2.9234, 2.1301], 14),
            (8, [1.1400, 2.0179, 1.7021, 1.6530], 14),
            (10, [0.0956, 0.1946, 1.2265, 1.2737], 18),
            (15, [0.0015, 0.0028, 0.8121, 0.9706], 20),
        ],
    )
    def test_regret_table(self, forrester_regrets, evaluations, means_and_spreads, wins):
        bayes, random = (curves[:, evaluations - 1] for curves in forrester_regrets)
        got = [bayes.mean(), bayes.std(ddof=1), random.mean(), random.std(ddof=1)]
        assert got == pytest.approx(means_and_spreads, abs=5e-5)
        assert paired_comparison(-bayes, -random)["wins"] == wins

    def test_runs_that_end_close(self, forrester_regrets):
        assert [np.sum(curves[:, -1] < 0.1) for curves in forrester_regrets] == [20, 3]


class TestInvariants:
    @SEEDED
    @given(
        seed=st.integers(0, 2**32),
        dims=st.integers(1, 5),
        budget=st.integers(1, 14),
        scale=st.sampled_from([0.0, 1e-9, 1.0, -1e9]),
        standardise=st.booleans(),
    )
    def test_search_keeps_budget_bounds_and_history(self, seed, dims, budget, scale, standardise):
        calls = []

        def objective(x):
            calls.append([*x, scale * np.sin(5 * x).sum()])
            return calls[-1][-1]

        search = partial(fixed_kernel_search, objective, dims, budget, standardise=standardise)
        X, y = search(np.random.default_rng(seed))
        assert (X.shape, y.shape) == ((budget, dims), (budget,))
        assert np.column_stack([X, y]).tolist() == calls
        assert X.min() >= 0 and X.max() <= 1
        np.testing.assert_array_equal(search(np.random.default_rng(seed))[0], X)

    @SEEDED
    @given(seed=st.integers(0, 2**32), budget=st.integers(1, 12), power=st.integers(-20, 20))
    def test_a_longer_search_in_other_units_starts_the_same(self, seed, budget, power):
        def run(unit, budget):
            rng = np.random.default_rng(seed)
            return fixed_kernel_search(lambda x: unit * np.sin(5 * x).sum(), 2, budget, rng)[0]

        np.testing.assert_array_equal(run(2.0**power, budget + 3)[:budget], run(1.0, budget))

    @SEEDED
    @given(seed=st.integers(0, 2**32), size=st.integers(1, 5), lie=st.sampled_from([min, max]))
    def test_a_batch_is_distinct_and_starts_with_the_usual_choice(self, seed, size, lie):
        X = np.random.default_rng(seed).random((4, 1))
        y = -forrester(X[:, 0])
        batch = constant_liar_batch(X, y, size, propose, lie(y))
        assert batch.shape == (size, 1)
        assert batch[0] == propose(X, y)
        assert len(np.unique(batch)) == size

    def test_an_objective_that_changes_its_point_cannot_change_the_history(self):
        def careless(x):
            x *= 0
            return 1.0

        X, _ = bayesian_search(careless, START, 4, lambda X, y: GRID[-1])
        assert X[:, 0].tolist() == [0.05, 0.5, 0.95, 1.0]
        assert GRID[-1] == 1


@pytest.mark.parametrize(
    ("name", "function", "arguments"),
    [
        ("y", most_promising, (START[:0], [], GRID, SURROGATE, compute_expected_improvement)),
        ("candidates", most_promising, (START, START_SCORES, [], SURROGATE, max)),
        ("X_start", bayesian_search, (forrester_score, START[:0], 5, propose)),
        ("X_start", bayesian_search, (forrester_score, [0.1, 0.2], 5, propose)),
        ("budget", bayesian_search, (forrester_score, START, 2, propose)),
        ("y", bayesian_search, (lambda x: np.nan, START, 4, propose)),
        ("size", constant_liar_batch, (START, START_SCORES, 0, propose, 0.0)),
        ("lie", constant_liar_batch, (START, START_SCORES, 2, propose, np.nan)),
    ],
)
def test_bad_arguments_are_named(name, function, arguments):
    with pytest.raises(ValueError, match=f"^{name} must"):
        function(*arguments)


@pytest.mark.parametrize(
    "name", ["dims", "budget", "n_start", "n_candidates", "length_scale", "noise"]
)
def test_the_fixed_kernel_search_names_a_negative_argument(name):
    arguments = {"dims": 1, "budget": 7, name: -1}
    with pytest.raises(ValueError, match=f"^{name} must"):
        fixed_kernel_search(forrester_score, rng=np.random.default_rng(0), **arguments)
