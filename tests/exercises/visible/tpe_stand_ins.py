"""Stand-ins for the collaborators of the TPE exercises. They record how they are used."""

import numpy as np

from labcheck import expect, expect_close, expect_equal


class Lookup:
    """A `sample` that deals fixed candidates, and a `density` that looks up their l and g."""

    def __init__(self, candidates, l_values, g_values):
        self.candidates = np.array(candidates, dtype=float)
        n_dims = self.candidates.shape[1]
        self.good, self.bad = np.full((2, n_dims), 0.25), np.full((3, n_dims), 0.75)
        self.l_values, self.g_values = np.array(l_values), np.array(g_values)
        self.dealt = 0

    def sample(self, centres, n, rng):
        expect(np.array_equal(centres, self.good), "Draw the candidates around the good points.")
        expect(isinstance(rng, np.random.Generator), "Pass `rng` on to `sample`.")
        rng.random(n)
        self.dealt += n
        return self.candidates[np.arange(self.dealt - n, self.dealt) % len(self.candidates)]

    def density(self, x, centres):
        expect(np.ndim(x) == 2, "`density` takes a 2-D array, with one point in each row.")
        is_good = np.array_equal(centres, self.good)
        expect(
            is_good or np.array_equal(centres, self.bad),
            "In `density(x, centres)`, the centres are either the good points or the bad points.",
        )
        matches = (np.asarray(x)[:, None] == self.candidates).all(axis=2)
        expect(matches.any(axis=1).all(), "Find the densities at the candidates from `sample`.")
        return (self.l_values if is_good else self.g_values)[matches.argmax(axis=1)]

    def proposal(self, impl, rng=None, **options):
        rng = rng or np.random.default_rng(0)
        return impl.propose_by_ratio(self.good, self.bad, rng, self.sample, self.density, **options)


class Search:
    """One run of `tpe_search`. `proposals` maps a trial's number to the point proposed for it."""

    def __init__(self, impl, n_dims, budget, rng, **options):
        self.n_dims, self.budget = n_dims, budget
        self.points, self.scores, self.proposals, self.halves = [], [], {}, None
        self.result = impl.tpe_search(
            self.objective, n_dims, budget, rng, self.split, self.propose, **options
        )

    def objective(self, point):
        expect(np.shape(point) == (self.n_dims,), "Give `objective` one point of shape (n_dims,).")
        expect(len(self.points) < self.budget, "`objective` was called more than `budget` times.")
        self.points.append(np.array(point, dtype=float))
        self.scores.append(float(np.sum(point)) - len(self.points) % 3)
        return self.scores[-1]

    def split(self, points, scores):
        hint = "Give `split` all the trials so far, in order, and no others."
        expect_close(points, self.points, hint)
        expect_close(scores, self.scores, hint)
        self.halves = np.array(self.points[-1:]), np.array(self.points[:-1])
        return self.halves

    def propose(self, good, bad, rng):
        expect(self.halves, "Call `split` again before each proposal.")
        expect_equal((good, bad), self.halves, "Give `propose` the good points, then the bad.")
        expect(isinstance(rng, np.random.Generator), "Pass `rng` on to `propose`.")
        self.halves = None
        self.proposals[len(self.points)] = rng.random(self.n_dims)
        return self.proposals[len(self.points)]

    def verify_result(self):
        expect_equal(len(self.points), self.budget, "Call `objective` exactly `budget` times.")
        expect(
            isinstance(self.result, tuple | list) and len(self.result) == 2,
            "Return the pair (points, scores).",
        )
        expect_close(self.result[0], self.points, "Return every point, in the order evaluated.")
        expect_close(self.result[1], self.scores, "Return every score, in the order evaluated.")

    def verify_proposals(self, n_startup):
        expect_equal(
            list(self.proposals),
            list(range(n_startup, self.budget)),
            "These trials (counted from 0) used `propose`. Exactly the first `n_startup` do not.",
        )
        for trial, point in self.proposals.items():
            expect_close(self.points[trial], point, "Evaluate the point that `propose` returns.")
