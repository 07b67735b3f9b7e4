"""The front door: tune any function of named settings with any of the six searches."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from tuning_lib.arguments import require
from tuning_lib.baselines import random_search
from tuning_lib.bayes_tuner import tune_with_bayes
from tuning_lib.genetic import evolve
from tuning_lib.spaces import Params, Space
from tuning_lib.swarm import fly_swarm
from tuning_lib.tpe_tuner import tune_with_tpe
from tuning_lib.trials import Trial, Trials

METHODS: dict[str, Callable[[Trials, Space, int, np.random.Generator], object]] = {
    "grid": lambda f, space, budget, rng: [f(point) for point in space.grid(budget)],
    "random": lambda f, space, budget, rng: random_search(f, space.dims, budget, rng),
    "bayes": tune_with_bayes,
    "genetic": lambda f, space, budget, rng: evolve(f, space.dims, budget, rng),
    "swarm": lambda f, space, budget, rng: fly_swarm(f, space.dims, budget, rng),
    "tpe": lambda f, space, budget, rng: tune_with_tpe(f, space.n_choices, budget, rng),
}


@dataclass(frozen=True)
class Result:
    """The best trial, the first among equals, and every trial in the order of evaluation."""

    best_params: Params
    best_score: float
    history: list[Trial] = field(repr=False)

    @property
    def scores(self) -> list[float]:
        """The scores of `history`, as the objective returned them."""
        return [trial.score for trial in self.history]


def maximize(
    objective: Callable[[Params], float],
    space: Mapping[str, Any],
    budget: int = 40,
    method: str = "bayes",
    seed: int | None = 0,
) -> Result:
    """Search `space` for the setting with the highest `objective(params)`.

    `space` maps each name to a frozen scipy distribution, a list of values or a constant.
    `method` is "grid", "random", "bayes", "genetic", "swarm" or "tpe". The same `seed` repeats the
    search, and None gives a new one each time.

    The objective is called at most `budget` times, and never twice for one setting. A NaN or
    infinite score is a failed trial: it never wins and never ends the search. If every trial
    fails, or an argument is bad, the error is a `ValueError`.
    """
    return _search(objective, space, budget, method, seed, sign=1)


def minimize(
    objective: Callable[[Params], float],
    space: Mapping[str, Any],
    budget: int = 40,
    method: str = "bayes",
    seed: int | None = 0,
) -> Result:
    """Search `space` for the setting with the lowest `objective(params)`. See `maximize`."""
    return _search(objective, space, budget, method, seed, sign=-1)


def _search(
    objective: Callable[[Params], float],
    sources: Mapping[str, Any],
    budget: int,
    method: str,
    seed: int | None,
    sign: int,
) -> Result:
    require(callable(objective), "objective must be a function of a dict of settings")
    require(_is_whole(budget, 1), f"budget must be an integer of at least 1, not {budget!r}")
    require(method in list(METHODS), f"method must be one of {', '.join(METHODS)}, not {method!r}")
    require(seed is None or _is_whole(seed, 0), f"seed must be None or an int >= 0, not {seed!r}")
    space, rng = Space(sources), np.random.default_rng(seed)
    trials = Trials(objective, space, sign, rng)

    # No search can do better than to try everything.
    METHODS["grid" if space.size <= budget else method](trials, space, int(budget), rng)

    finished = [trial for trial in trials.history if math.isfinite(trial.score)]
    require(finished, f"objective gave no finite score in {len(trials.history)} trials")
    best = max(finished, key=lambda trial: sign * trial.score)
    return Result(best.params.copy(), best.score, trials.history)


def _is_whole(number: Any, least: int) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool) and int(number) >= least
