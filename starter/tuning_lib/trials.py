"""Stands between a search of the unit cube and the user's objective, and keeps the record."""

import math
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tuning_lib.spaces import Params, Space

# What a search is told of a failed trial: finite, and below any real score.
FAILED = -sys.float_info.max


class Trial(NamedTuple):
    """One call of the objective. A NaN or infinite `score` is a failure."""

    params: Params
    score: float


class Trials:
    """A function of a point, to be maximised, that never tries one setting twice.

    `sign` is 1 if the objective is to be maximised and -1 if it is to be minimised.
    """

    def __init__(
        self,
        objective: Callable[[Params], float],
        space: Space,
        sign: int,
        rng: np.random.Generator,
    ) -> None:
        self.objective, self.space, self.sign, self.rng = objective, space, sign, rng
        self.history: list[Trial] = []
        self._gains: dict[tuple, float] = {}

    def __call__(self, point: np.ndarray) -> float:
        """Return the gain at `point` or, if that was tried, at an untried point near it."""
        for candidate in self._outwards_from(point):
            key = tuple(self.space.snap(candidate).tolist())
            if key not in self._gains:
                self._gains[key] = self._evaluate(candidate)
                return self._gains[key]
        return self._gains[tuple(self.space.snap(point).tolist())]

    def _outwards_from(self, point: np.ndarray) -> Iterator[np.ndarray]:
        yield point
        for spread in np.geomspace(0.01, 1, 40):
            yield np.clip(self.rng.normal(point, spread), 0, 1)
        # A finite space is nearly used up if those all miss, so it is small enough to go through.
        if self.space.size < math.inf:
            yield from self.space.grid(int(self.space.size))

    def _evaluate(self, point: np.ndarray) -> float:
        params = self.space.params(point)
        returned = self.objective(params.copy())
        try:
            score = float(returned)
        except (TypeError, ValueError):
            raise ValueError(
                f"objective must return one number, but returned {returned!r} for {params}"
            ) from None
        self.history.append(Trial(params, score))
        return self.sign * score if math.isfinite(score) else FAILED
