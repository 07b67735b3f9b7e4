"""A random generator whose draws never change with the version of numpy.

It makes the study's data and its reference runs repeatable in any language. It is far too weak
for other work: use `numpy.random.default_rng` there.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

Size = int | tuple[int, ...] | None


class PortableGenerator:
    """A linear congruential generator with the commonest methods of numpy's `Generator`.

    Arrays are filled row by row, one value after another.
    """

    def __init__(self, seed: int) -> None:
        self.state = seed

    def random(self, size: Size = None) -> Any:
        return _fill(self._draw, size)

    def uniform(self, low: float = 0.0, high: float = 1.0, size: Size = None) -> Any:
        return low + (high - low) * self.random(size)

    def integers(self, high: int, *, size: Size = None) -> Any:
        return _fill(lambda: math.floor(high * self._draw()), size)

    def standard_normal(self, size: Size = None) -> Any:
        return _fill(self._box_muller, size)

    def _draw(self) -> float:
        self.state = (1103515245 * self.state + 12345) % 2**32
        return (self.state >> 8) / 2**24

    def _box_muller(self) -> float:
        u1, u2 = self._draw(), self._draw()
        return math.sqrt(-2 * math.log(max(u1, 1e-12))) * math.cos(2 * math.pi * u2)


def _fill(draw: Callable[[], float], size: Size) -> Any:
    if size is None:
        return draw()
    return np.reshape([draw() for _ in range(np.prod(size))], size)
