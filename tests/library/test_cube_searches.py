"""What the grid, random, genetic and swarm searches of the unit cube promise."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.random import default_rng

from tuning_lib import genetic, swarm
from tuning_lib.baselines import grid_search, random_search
from tuning_lib.genetic import evolve, population_diversity, split_generations
from tuning_lib.swarm import fly_swarm

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
dimensions, budgets, seeds = st.integers(1, 5), st.integers(1, 90), st.integers(0, 2**32 - 1)


def bowl(x):
    return -float(np.sum((x - 0.3) ** 2))


def terraces(x):
    return round(bowl(x), 1)


@pytest.mark.parametrize("search", [random_search, evolve, fly_swarm])
class TestEverySearch:
    @seeded
    @given(dimensions, budgets, seeds)
    def test_spends_the_budget_in_the_cube_and_reports_it_truly(self, search, d, budget, seed):
        seen = []

        def objective(x):
            seen.append(x.copy())
            return terraces(x)

        points, scores = search(objective, d, budget, default_rng(seed))
        assert points.shape == (budget, d) and np.array_equal(points, seen)
        assert points.min() >= 0 and points.max() <= 1
        assert scores.tolist() == [terraces(x) for x in seen]

    @seeded
    @given(dimensions, budgets, seeds)
    def test_a_seed_and_the_order_of_the_scores_decide_the_run(self, search, d, budget, seed):
        first, _ = search(terraces, d, budget, default_rng(seed))
        second, _ = search(lambda x: np.exp(terraces(x)), d, budget, default_rng(seed))
        assert np.array_equal(first, second)

    @pytest.mark.parametrize(("d", "budget", "named"), [(0, 5, "dimensions"), (2, 0, "budget")])
    def test_bad_arguments(self, search, d, budget, named):
        with pytest.raises(ValueError, match=named):
            search(bowl, d, budget, default_rng(0))


@pytest.mark.parametrize("search", [evolve, fly_swarm])
def test_informed_searches_close_in_on_a_smooth_peak(search):
    def regret(method):
        return -np.median([method(bowl, 4, 200, default_rng(seed))[1].max() for seed in range(9)])

    assert regret(search) < regret(random_search) / 10


@seeded
@given(dimensions, st.integers(1, 300))
def test_the_grid_is_the_finest_that_fits(d, budget):
    points, _ = grid_search(bowl, d, budget)
    levels = len(np.unique(points))
    assert len(np.unique(points, axis=0)) == len(points) == levels**d <= budget < (levels + 1) ** d
    assert points.mean(axis=0) == pytest.approx(np.full(d, 0.5))


@seeded
@given(dimensions, st.integers(2, 8), st.integers(8, 60), seeds)
def test_selection_sees_the_generations_and_the_best_never_dies(d, n, budget, seed):
    rng, offered = default_rng(seed), []

    def select(fitness, rng):
        offered.append(list(fitness))
        return genetic.tournament_select(fitness, rng)

    operators = select, genetic.blend_crossover, genetic.decaying_mutation
    points, scores = genetic.genetic_search(terraces, rng.random((n, d)), budget, *operators, rng)
    fitness = [list(map(terraces, rows)) for rows in split_generations(points, scores, n)]
    assert offered[:: 2 * (n - 1)] == fitness[:-1]
    bests = list(map(max, fitness))
    assert bests == sorted(bests) and bests[-1] == max(scores)


def test_genetic_search_evolves_dicts():
    kinds = {"depth": "integer", "rule": "category"}
    start = [
        {"depth": 0, "rule": "good"},
        {"depth": 10, "rule": "good"},
        {"depth": 0, "rule": "bad"},
    ]
    _, scores = genetic.genetic_search(
        lambda member: (member["rule"] == "good") - abs(member["depth"] - 5),
        start * 4,
        100,
        genetic.tournament_select,
        lambda a, b, rng: genetic.mixed_crossover(a, b, kinds, rng),
        lambda child, progress, rng: child,
        default_rng(0),
    )
    assert max(scores) == 1


@seeded
@given(dimensions, st.integers(1, 6), seeds)
def test_no_particle_exceeds_the_speed_limit(d, n, seed):
    points, _ = fly_swarm(bowl, d, 8 * n, default_rng(seed), size=n)
    assert np.abs(np.diff(points.reshape(8, n, d), axis=0)).max() <= 0.3 + 1e-12


@seeded
@given(arrays(float, (6, 3), elements=st.floats(-10, 10)), st.floats(-5, 5), seeds)
def test_diversity_ignores_shifts_and_rotations_and_follows_scale(rows, scale, seed):
    rotation, _ = np.linalg.qr(default_rng(seed).normal(size=(3, 3)))
    moved = population_diversity(scale * rows @ rotation + [1, -2, 3])
    assert moved == pytest.approx(abs(scale) * population_diversity(rows), abs=1e-9)


@pytest.mark.parametrize(
    ("function", "arguments", "named"),
    [
        (population_diversity, ([],), "population"),
        (population_diversity, ([1.0, 2.0],), "population"),
        (population_diversity, ([[np.nan]],), "population"),
        (genetic.tournament_select, ([], None), "scores"),
        (genetic.tournament_select, ([1.0], None, 0), "size"),
        (genetic.blend_crossover, ([1.0], [1.0, 2.0], None), "same shape"),
        (genetic.mixed_crossover, ({"a": 1}, {"b": 1}, {"a": "real"}, None), "same keys"),
        (genetic.mixed_crossover, ({"a": 1}, {"a": 1}, {"a": "int"}, default_rng(0)), "kinds"),
        (genetic.decaying_mutation, ([0.5], 1.5, None), "progress"),
        (genetic.decaying_mutation, ([0.5], 0.5, None, -1), "sigma"),
        (genetic.genetic_search, (bowl, [[0.5]], 5, *[None] * 4), "population"),
        (genetic.genetic_search, (bowl, [[0.5]] * 3, 2, *[None] * 4), "budget"),
        (swarm.swarm_update, (*[np.zeros(1)] * 7, 1, 1, 0), "v_max"),
        (swarm.swarm_search, (bowl, np.zeros((3, 1)), 2, None, None), "budget"),
        (evolve, (bowl, 2, 9, None, 1), "size"),
        (fly_swarm, (bowl, 2, 9, None, 0), "size"),
        (grid_search, (bowl, 2, 0), "budget"),
    ],
)
def test_bad_arguments(function, arguments, named):
    with pytest.raises(ValueError, match=named):
        function(*arguments)
