"""Stand-ins for the collaborators of the halving exercises. They record how they are used."""

import numpy as np

from labcheck import expect, expect_equal


class Scoreboard:
    """An `evaluate` that gives the candidate {"name": name} the score `table[resource][name]`."""

    def __init__(self, table):
        self.table = table
        self.evaluated = {resource: [] for resource in table}

    def evaluate(self, candidate, resource):
        expect(isinstance(candidate, dict), "Give `evaluate` a candidate, not its index.")
        expect(resource in self.table, "Give `evaluate` the resource of a round of `schedule`.")
        self.evaluated[resource].append(candidate["name"])
        return self.table[resource][candidate["name"]]

    def run(self, impl, names, schedule):
        return impl.successive_halving(self.evaluate, [{"name": name} for name in names], schedule)

    def verify_rounds(self, expected, mistakes=None):
        """`expected` maps each resource to the names, in alphabetical order, that it goes to."""
        rounds = {resource: "".join(sorted(names)) for resource, names in self.evaluated.items()}
        hint = "These candidates got each resource. Evaluate the best n of the last round, once."
        expect_equal(rounds, expected, hint, mistakes)


class Brackets:
    """One run of `hyperband`. Candidates are "c0", "c1", ...; the last of a bracket wins it."""

    def __init__(self, impl, brackets, winning_scores, rng=None):
        self.brackets, self.winning_scores = brackets, winning_scores
        self.n_drawn, self.n_run, self.waiting = 0, 0, []
        self.result = impl.hyperband(
            self.sample, self.halve, brackets, rng or np.random.default_rng(0)
        )
        expect(self.n_run == len(brackets), "Call `halve` once for every bracket.")
        expect(not self.waiting, "Draw only the candidates that the brackets need.")

    def sample(self, rng):
        expect(isinstance(rng, np.random.Generator), "Pass `rng` on to `sample`.")
        rng.random()
        self.waiting.append(f"c{self.n_drawn}")
        self.n_drawn += 1
        return self.waiting[-1]

    def halve(self, candidates, schedule):
        expect(self.n_run < len(self.brackets), "Run each bracket only once.")
        expect_equal(schedule, self.brackets[self.n_run], "Run the brackets in order, unchanged.")
        expect_equal(len(candidates), schedule[0][0], "Fill the bracket's first round exactly.")
        expect_equal(
            sorted(candidates),
            sorted(self.waiting),
            "Draw new candidates for each bracket, after the one before it has finished.",
        )
        winner = self.waiting[-1], self.winning_scores[self.n_run]
        self.n_run, self.waiting = self.n_run + 1, []
        return winner
