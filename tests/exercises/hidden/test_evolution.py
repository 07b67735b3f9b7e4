import math

import numpy as np
import pytest
from numpy.random import default_rng

from labcheck import expect, expect_close, expect_equal, expect_share

from ..visible.evolution_stand_ins import Breeder, Flight


def expect_uniform(draws):
    counts = np.histogram(draws, np.linspace(0, 1, 5))[0]
    expect_equal(counts.sum(), len(draws))
    for count in counts:
        expect_share(count, len(draws), 0.25, "")


@pytest.mark.exercise("tournament_select")
class TestTournamentSelect:
    @pytest.mark.core
    def test_best_entrant(self, impl):
        """Returns the index of the best entrant, wherever it stands."""
        for scores in ([-3.0, -2.0, -1.0], [4.0, 1.0, 2.0], [0.2, 0.3, 0.1]):
            expect_equal(impl.tournament_select(scores, default_rng(3), size=80), np.argmax(scores))

    @pytest.mark.core
    def test_chances(self, impl):
        """Each member wins as often as three draws with replacement imply."""
        winners = impl.tournament_select.repeat(200, [0.2, 0.4, 0.1, 0.3], default_rng(4))
        for index, sixty_fourths in enumerate([7, 37, 1, 19]):
            expect_share(winners.count(index), 200, sixty_fourths / 64, "")

    def test_one_entrant(self, impl):
        """A tournament of one picks any member, and a seed repeats its picks."""
        first, second = (
            impl.tournament_select.repeat(15, np.arange(9.0), default_rng(5), size=1) for _ in "ab"
        )
        expect(min(first) < 7, "")
        expect_equal(second, first)
        expect_equal(impl.tournament_select([0.5], default_rng(5)), 0)


@pytest.mark.exercise("blend_crossover")
class TestBlendCrossover:
    @pytest.mark.core
    def test_other_parents(self, impl):
        """Children of other parents lie at different places on the segment between them."""
        a, b = np.array([3.0, -1.0, 0.5, 8.0]), np.array([2.0, 4.0, 0.5, -7.0])
        children = np.array(impl.blend_crossover.repeat(4, a, b, default_rng(3)))
        alphas = children[:, 0] - 2
        expect(np.all((alphas >= 0) & (alphas <= 1)) and np.ptp(alphas) > 0, "")
        expect_close(children, b + np.outer(alphas, a - b))

    def test_uniform(self, impl):
        """Alpha is uniform between 0 and 1."""
        children = impl.blend_crossover.repeat(100, np.array([1.0]), np.zeros(1), default_rng(4))
        expect_uniform(np.ravel(children))


@pytest.mark.exercise("mixed_crossover")
class TestMixedCrossover:
    @pytest.mark.core
    def test_all_kinds(self, impl):
        """Treats each axis by its kind, with a uniform alpha and a fair coin of its own."""
        a, b = {"x": 3.0, "rule": "p", "n": 100}, {"x": 2.0, "rule": "q", "n": 300}
        kinds = {"x": "real", "rule": "category", "n": "integer"}
        children = impl.mixed_crossover.repeat(100, a, b, kinds, default_rng(3))
        x, rule, n = (np.array([child[name] for child in children]) for name in kinds)
        expect_uniform(x - 2)
        expect_close(n, 300 - 200 * (x - 2), atol=1)
        expect_equal(sorted(set(rule)), ["p", "q"])
        expect_share(np.sum(rule == "p"), 100, 0.5, "")
        expect_share(np.sum((rule == "p") == (x > 2.5)), 100, 0.5, "")

    def test_numeric_categories(self, impl):
        """Never blends a category, even a number, and matches the keys by name."""
        a, b = {"p": 1, "depth": None, "x": 4.0}, {"x": 4.0, "depth": 5, "p": 100}
        kinds = {"depth": "category", "x": "real", "p": "category"}
        for child in impl.mixed_crossover.repeat(5, a, b, kinds, default_rng(4)):
            expect(child["p"] in (1, 100) and child["depth"] in (None, 5), "")
            expect_close(child["x"], 4)

    def test_rounding_and_seed(self, impl):
        """Rounds negative blends to the nearest int too, and repeats itself for one seed."""
        a, b = {"x": 1.0, "n": -7, "c": "p"}, {"x": 0.0, "n": 0, "c": "q"}
        kinds = {"x": "real", "n": "integer", "c": "category"}
        first, second = (impl.mixed_crossover.repeat(10, a, b, kinds, default_rng(5)) for _ in "ab")
        expect_equal([child["n"] for child in first], [round(-7 * child["x"]) for child in first])
        expect_equal(second, first)


@pytest.mark.exercise("decaying_mutation")
class TestDecayingMutation:
    @pytest.mark.core
    def test_normal(self, impl):
        """Adds normal noise of mean 0 and the right size to each coordinate."""
        x = np.linspace(0.4, 0.6, 6000)
        z = (impl.decaying_mutation(x, 0.2, default_rng(3), sigma=0.05) - x) / 0.04
        for limit in (-2, -1, 0, 1, 2):
            expect_share(np.sum(z < limit), 6000, (1 + math.erf(limit / math.sqrt(2))) / 2, "")

    def test_walls(self, impl):
        """Coordinates that would leave the cube stop on its walls."""
        child = np.asarray(
            impl.decaying_mutation(np.full(500, 0.5), 0.0, default_rng(4), sigma=0.5)
        )
        for wall in (0, 1):
            expect_share(np.sum(child == wall), 500, 0.158655, "")

    def test_no_noise(self, impl):
        """Changes nothing at the end of the search, or when sigma is 0."""
        x = np.array([0.0, 0.3, 1.0])
        expect_close(impl.decaying_mutation(x, 1.0, default_rng(5)), x)
        expect_close(impl.decaying_mutation(x, 0.25, default_rng(5), sigma=0.0), x)


@pytest.mark.exercise("genetic_search")
class TestGeneticSearch:
    @pytest.mark.core
    def test_generations(self, impl):
        """Breeds from the old generation, whose best member lives on until it is beaten."""
        breeder = Breeder(2, [-4.0, -3.0, -6.0, -1.0, -2.0, -5.0])
        impl.genetic_search(*breeder.arguments())
        breeder.expect_generations([[0, 1], [1, 2], [1, 3], [3, 4]])

    @pytest.mark.core
    def test_history(self, impl):
        """Evaluates each mutated child once, and returns all evaluations in order."""
        breeder = Breeder(4, [0.4, 0.1, 0.3, 0.2, 0.6, 0.0, 0.5])
        breeder.expect_history(impl.genetic_search(*breeder.arguments()))
        breeder.expect_generations([[0, 1, 2, 3]])

    def test_progress(self, impl):
        """Passes g / G, keeps an elite that a child only equals, and leaves `population` alone."""
        breeder = Breeder(2, [1.0, 0.0, 1.0, 0.5, 2.0])
        changes = impl.genetic_search.changes_arguments(*breeder.arguments())
        expect(not changes, "")
        breeder.expect_progress([0, 1 / 3, 2 / 3])
        breeder.expect_generations([[0, 1], [0, 2], [0, 3]])

    def test_small_budgets(self, impl):
        """Handles a budget that leaves room for no child, or for one."""
        for scores in ([3.0, 1.0, 2.0], [3.0, 1.0, 2.0, 0.0]):
            breeder = Breeder(3, scores)
            breeder.expect_history(impl.genetic_search(*breeder.arguments()))


@pytest.mark.exercise("population_diversity")
class TestPopulationDiversity:
    @pytest.mark.core
    def test_other_populations(self, impl):
        """Gives the mean distance from the centroid for other shapes."""
        offsets = np.array([[1, 2, 2], [-1, -2, -2], [2, 3, 6], [-2, -3, -6], [0, 0, 0]])
        expect_close(impl.population_diversity(offsets + np.array([0.5, -3.0, 7.0])), 4)
        expect_close(impl.population_diversity(np.array([[1.0], [2.0], [9.0]])), 10 / 3)

    def test_whole_numbers(self, impl):
        """Takes a list of lists of whole numbers."""
        expect_close(impl.population_diversity([[0, 0], [1, 0], [0, 1], [1, 1]]), 0.5**0.5)

    def test_one_member(self, impl):
        """A single member has no diversity."""
        expect_close(impl.population_diversity(np.array([[0.2, 0.9, 0.4]])), 0)


@pytest.mark.exercise("swarm_update")
class TestSwarmUpdate:
    @pytest.mark.core
    def test_formula(self, impl):
        """Applies the formula to each coordinate, with other constants."""
        x, v, own, best = np.array([[0.3, 0.6], [0.05, -0.1], [0.4, 0.55], [0.2, 0.8]])
        r1, r2 = np.array([[0.9, 0.2], [0.3, 0.6]])
        got = impl.swarm_update(x, v, own, best, 0.6, r1, r2, c1=2.0, c2=0.5)
        expect_close(got, [[0.495, 0.58], [0.195, -0.02]])

    def test_speed_limit(self, impl):
        """Limits each coordinate of the velocity, in both directions, before moving."""
        x, r = np.full(3, 0.5), np.full(3, 0.5)
        got = impl.swarm_update(x, np.array([0.9, -0.7, 0.2]), x, x, 0.5, r, r)
        expect_close(got, [[0.8, 0.2, 0.6], [0.3, -0.3, 0.1]])

    def test_walls(self, impl):
        """Stops at both walls and keeps the velocity."""
        x, r = np.array([0.05, 0.95]), np.full(2, 0.5)
        got = impl.swarm_update(x, np.array([-0.4, 0.5]), x, x, 0.8, r, r, v_max=0.5)
        expect_close(got, [[0, 1], [-0.32, 0.4]])


@pytest.mark.exercise("swarm_search")
class TestSwarmSearch:
    @pytest.mark.core
    def test_bests(self, impl):
        """Keeps each particle's best position and the swarm's up to date."""
        flight = Flight(3, [-5.0, -7.0, -4.0, -6.0, -2.0, -3.0, -1.0, -2.5, -9.0])
        impl.swarm_search(*flight.arguments())
        flight.expect_bests(own=[0, 1, 2, 0, 4, 5], swarm=[2, 2, 4, 4, 6, 6])

    @pytest.mark.core
    def test_motion(self, impl):
        """Moves each particle on from its own position and velocity, and returns every step."""
        flight = Flight(2, [0.3, 0.1, 0.2, 0.6, 0.5, 0.4], dimensions=3)
        flight.expect_history(impl.swarm_search(*flight.arguments()))
        flight.expect_motion()

    def test_ties_and_inertia(self, impl):
        """Lowers the inertia, keeps the first of equal bests, and leaves `positions` alone."""
        flight = Flight(2, [1.0] * 7)
        expect(not impl.swarm_search.changes_arguments(*flight.arguments()), "")
        flight.expect_inertia(0.9 - 0.5 * np.array([0, 0, 1, 1, 2]) / 3)
        flight.expect_bests(own=[0, 1, 0, 1, 0], swarm=[0] * 5)

    def test_factors(self, impl):
        """The factors are uniform, come from `rng`, and are new in every sweep."""
        first, second = (Flight(1, [0.0, 1.0, 2.0], dimensions=150) for _ in "ab")
        for flight in (first, second):
            impl.swarm_search(*flight.arguments(seed=6))
        for name in ("r1", "r2"):
            draws = np.ravel(first.given(name))
            expect_uniform(draws)
            expect(len(np.unique(draws)) > 290, "")
            expect_close(second.given(name), first.given(name))

    def test_no_sweep(self, impl):
        """Handles a budget that covers only the starting points."""
        flight = Flight(2, [1.0, 2.0])
        flight.expect_history(impl.swarm_search(*flight.arguments()))
