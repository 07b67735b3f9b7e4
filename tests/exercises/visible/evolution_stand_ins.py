"""Scripted operators for the two evolutionary loops, which note how a loop calls them.

Evaluations are numbered from 0, and a point carries its number, so that a check can follow it.
"""

import numpy as np

from labcheck import expect, expect_close, expect_equal


class Script:
    """Point number k scores `scores[k]`. The budget is `len(scores)`."""

    def __init__(self, n, scores):
        self.n, self.scores, self.budget = n, scores, len(scores)
        self.evaluated = []

    def score(self, number):
        expect(
            number not in self.evaluated,
            f"Point {number} was evaluated twice. Keep the score that it already has.",
        )
        expect(
            len(self.evaluated) < self.budget and number < self.budget,
            "This is over the budget. The starting points count, and the last round may be cut.",
        )
        self.evaluated.append(number)
        return self.scores[number]

    def expect_history(self, result, points):
        expect(result is not None, "Did you forget `return`?")
        expect_equal(
            self.evaluated,
            list(range(self.budget)),
            "These points were evaluated. Spend the whole budget, in order.",
        )
        expect(len(result) == 2, "Return the pair `(points, scores)`.")
        expect_close(result[1], self.scores, "Return the score of every evaluation, in order.")
        expect_close(
            result[0],
            points,
            "Return every evaluated point, in order. A row of an array is a view: copy it if you "
            "change the array later.",
        )


class Breeder(Script):
    """Member k is the array [k]. `select` returns 0, 1, ..., n - 1, 0, 1, ... in turn."""

    def __init__(self, n, scores):
        super().__init__(n, scores)
        self.population = np.arange(n, dtype=float)[:, None]
        self.fitness, self.parents, self.progress = [], [], []

    def arguments(self, population=None):
        population = self.population if population is None else population
        operators = self.select, self.crossover, self.mutate
        return self.objective, population, self.budget, *operators, np.random.default_rng(0)

    def objective(self, member):
        expect(member[0] % 1 == 0, "Evaluate the child that `mutate` returns.")
        return self.score(int(member[0]))

    def select(self, fitness, rng):
        self.fitness.append(list(fitness))
        return (len(self.fitness) - 1) % self.n

    def crossover(self, parent_a, parent_b, rng):
        self.parents.append(sorted([parent_a[0], parent_b[0]]))
        return np.array([self.n + len(self.parents) - 0.5])

    def mutate(self, child, progress, rng):
        expect(child[0] % 1 == 0.5, "Mutate the child that `crossover` returns.")
        self.progress.append(progress)
        return np.floor(child)

    def expect_history(self, result):
        super().expect_history(result, np.arange(self.budget)[:, None])

    def expect_generations(self, generations):
        """`generations` lists the members of each generation that has children."""
        children = self.budget - self.n
        old = [generations[child // (self.n - 1)] for child in range(children)]
        expect(len(self.fitness) >= 2 * children, "Call `select` twice for each child.")
        expect_close(
            self.fitness[: 2 * children],
            [[self.scores[k] for k in members] for members in old for _ in "ab"],
            "These are the scores that `select` was given. A generation is the old one's best "
            "member (the first of equals), then its n - 1 children.",
        )
        selected = [old[call // 2][call % self.n] for call in range(2 * children)]
        expect_equal(
            self.by_generation(np.ravel(self.parents[:children])),
            self.by_generation(selected),
            "These are the parents that `crossover` was given in each generation. Look up both of "
            "`select`'s indices in the old generation, and replace it only when the new one is "
            "complete. The member that survives is the best, the first of equals.",
        )

    def by_generation(self, parents):
        """Within a generation, the selected parents may be paired off in any order."""
        size = 2 * (self.n - 1)
        return [sorted(parents[start : start + size]) for start in range(0, len(parents), size)]

    def expect_progress(self, progress):
        expect_close(
            self.progress[: len(progress)],
            progress,
            "This is the progress that `mutate` was given: g / G, with g counted from 0.",
        )


class Flight(Script):
    """Position k has k / 100 in every coordinate, and is reached at velocity k / 1000."""

    def __init__(self, n, scores, dimensions=2):
        super().__init__(n, scores)
        self.path = np.outer(np.arange(self.budget + n) / 100, np.ones(dimensions))
        self.moves = []

    def arguments(self, seed=0):
        start = self.path[: self.n]
        return self.objective, start, self.budget, self.update, np.random.default_rng(seed)

    def objective(self, x):
        return self.score(_number(x))

    def update(self, x, v, own_best, swarm_best, w, r1, r2):
        new_x = self.path[self.n + len(self.moves)]
        bests = {"own_best": own_best, "swarm_best": swarm_best}
        self.moves.append({"x": x, "v": v, "w": w, "r1": r1, "r2": r2} | bests)
        return new_x, new_x / 10

    def given(self, name):
        return [move[name] for move in self.moves[: self.budget - self.n]]

    def expect_history(self, result):
        super().expect_history(result, self.path[: self.budget])

    def expect_motion(self):
        x = self.path[: self.budget - self.n]
        expect_close(self.given("x"), x, "Move each particle from its latest position.")
        expect_close(
            self.given("v"),
            np.where(np.arange(len(x))[:, None] < self.n, 0, x / 10),
            "These are the velocities that `update` was given. Each particle starts at rest, and "
            "then keeps the velocity that `update` returned.",
        )

    def expect_bests(self, own, swarm):
        expect_equal(
            [_number(x) for x in self.given("own_best")],
            own,
            "These are the evaluations, from 0, that were passed as `own_best`. Each particle "
            "remembers its best position; only a strictly higher score replaces it. If positions "
            "change in place, store a copy.",
        )
        expect_equal(
            [_number(x) for x in self.given("swarm_best")],
            swarm,
            "These are the evaluations, from 0, that were passed as `swarm_best`. Update it "
            "before the next particle moves, on a strictly higher score. If positions change in "
            "place, store a copy.",
        )

    def expect_inertia(self, inertia):
        hint = "This is the inertia that `update` was given: 0.9 - 0.5 * t / T, with t from 0."
        expect_close(self.given("w"), inertia, hint)


def _number(position):
    expect(np.ndim(position) == 1, "Pass a position: a 1-D array, not a score or an index.")
    return round(100 * position[0])
