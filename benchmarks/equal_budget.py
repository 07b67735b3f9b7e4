"""Prints each search's mean best score on the nearest-neighbour study, at equal budgets.

Run `python -m benchmarks.equal_budget`. The default draws are the same on every machine.
"""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tuning_lib.baselines import grid_search, random_search
from tuning_lib.bayes import fixed_kernel_search
from tuning_lib.genetic import evolve
from tuning_lib.knn_study import study_objective
from tuning_lib.portable_random import PortableGenerator
from tuning_lib.swarm import fly_swarm

SEARCHES: dict[str, Callable[..., tuple[np.ndarray, np.ndarray]]] = {
    "Random": random_search,
    "Bayesian": partial(fixed_kernel_search, standardise=False),
    "Standardised": partial(fixed_kernel_search, standardise=True),
    "Genetic": evolve,
    "Swarm": fly_swarm,
}
BUDGETS = (30, 72)
GRID_SIZES = (27, 64, 125)


class NumpyUniforms(PortableGenerator):
    """Derives indices and normals in the portable way, from numpy's uniforms."""

    def __init__(self, seed: int) -> None:
        self._uniforms = np.random.default_rng(seed)

    def _draw(self) -> float:
        return self._uniforms.random()


GENERATORS = {"portable": PortableGenerator, "numpy": NumpyUniforms}


def mean_best(search: Callable[..., Any], budget: int, generator: type, seeds: int) -> float:
    runs = (search(study_objective, 3, budget, generator(seed + 1)) for seed in range(seeds))
    return float(np.mean([scores.max() for _, scores in runs]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", choices=GENERATORS, default="portable")
    parser.add_argument("--seeds", type=int, default=30, help="use the seeds 1 to SEEDS")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")

    print(f"Mean best score, {options.draws} draws, seeds 1 to {options.seeds}\n")
    print("| Budget | " + " | ".join(SEARCHES) + " |")
    print("|---" * (len(SEARCHES) + 1) + "|")
    for budget in BUDGETS:
        generator = GENERATORS[options.draws]
        means = [mean_best(each, budget, generator, options.seeds) for each in SEARCHES.values()]
        print(f"| {budget} | " + " | ".join(f"{mean:.4f}" for mean in means) + " |", flush=True)
    print()
    for size in GRID_SIZES:
        print(f"Grid of {size} points: {grid_search(study_objective, 3, size)[1].max():.3f}")


if __name__ == "__main__":
    main()
