"""TPE wired up for real tuning, on a unit cube whose axes are numeric or categorical."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tuning_lib.tpe import parzen_density, propose_by_ratio, split_good_bad, tpe_search


def tune_with_tpe(
    objective: Callable[[np.ndarray], float],
    n_choices: Sequence[int],
    budget: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise `objective` on the unit cube. Return `(points, scores)` in the order evaluated.

    `n_choices` holds, for each axis, 0 if it is numeric or else its number of choices, m.
    A categorical axis is m equal bins of [0, 1]. The objective is called exactly `budget` times.
    """

    def propose(good: np.ndarray, bad: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        bandwidths = np.maximum(good.std(axis=0), 0.05)

        def sample(centres: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
            return np.clip(rng.normal(rng.choice(centres, n), bandwidths), 0, 1)

        density = partial(parzen_density, bandwidths=bandwidths)
        return propose_by_ratio(good, bad, rng, sample, density)

    split = partial(split_good_bad, gamma=0.1)
    return tpe_search(objective, len(n_choices), budget, rng, split, propose)
