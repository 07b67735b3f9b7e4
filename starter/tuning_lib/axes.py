"""The kinds of axis in a search space. Each maps positions in [0, 1] to its own values."""

import itertools
import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy import stats

from tuning_lib.arguments import require


class Axis:
    """`size` counts the values. In an `ordered` axis, near positions stand for near values."""

    size: float = math.inf
    ordered = True

    def value(self, u: float) -> Any:
        """Return the value at position `u`."""
        raise NotImplementedError

    def position(self, value: Any) -> float:
        """Return the position that stands for `value`."""
        raise NotImplementedError

    def snap(self, u: np.ndarray) -> np.ndarray:
        """Return `u` with the positions that share a value all moved to one place."""
        return u

    def levels(self, count: int) -> np.ndarray:
        """Return `count` evenly spread positions, the ends included if there are two or more."""
        return self.snap(np.linspace(0, 1, count) if count > 1 else np.array([0.5]))


class Interval(Axis):
    """The real numbers from `low` to `high`, on a linear or a logarithmic scale."""

    def __init__(self, low: float, high: float, log: bool) -> None:
        self.low, self.high, self.log = low, high, log
        self.start, self.stop = (math.log(low), math.log(high)) if log else (low, high)

    def value(self, u: float) -> float:
        t = (1 - u) * self.start + u * self.stop
        inside = min(max(math.exp(t) if self.log else t, self.low), self.high)
        return self.low if u == 0 else self.high if u == 1 else inside

    def position(self, value: float) -> float:
        return ((math.log(value) if self.log else value) - self.start) / (self.stop - self.start)


class Choice(Axis):
    """A finite list of values, each with an equal bin of [0, 1]. Sorted numbers are ordered."""

    size: int

    def __init__(self, values: Sequence) -> None:
        self.values, self.size = values, len(values)
        self.ordered = isinstance(values, range) or _are_sorted_numbers(values)

    def index(self, u: np.ndarray) -> np.ndarray:
        return np.minimum(np.floor(u * self.size), self.size - 1)

    def value(self, u: float) -> Any:
        return self.values[min(int(u * self.size), self.size - 1)]

    def position(self, value: Any) -> float:
        return (self.values.index(value) + 0.5) / self.size

    def snap(self, u: np.ndarray) -> np.ndarray:
        return (self.index(u) + 0.5) / self.size

    def levels(self, count: int) -> np.ndarray:
        indices = np.round(np.linspace(0, self.size - 1, count)) if count > 1 else [self.size // 2]
        return (np.asarray(indices) + 0.5) / self.size


class Quantiles(Axis):
    """Any other scipy distribution, less its extreme tails, which may be infinite."""

    TAIL = 1e-4

    def __init__(self, distribution: Any) -> None:
        self.distribution = distribution
        self.discrete = isinstance(distribution.dist, stats.rv_discrete)

    def value(self, u: float) -> float:
        value = float(self._quantile(u))
        return int(value) if self.discrete and value.is_integer() else value

    def position(self, value: Any) -> Any:
        middle = self.distribution.cdf(value)
        if self.discrete:
            middle = middle - self.distribution.pmf(value) / 2
        return np.clip((middle - self.TAIL) / (1 - 2 * self.TAIL), 0, 1)

    def snap(self, u: np.ndarray) -> np.ndarray:
        return self.position(self._quantile(u)) if self.discrete else u

    def _quantile(self, u: Any) -> Any:
        return self.distribution.ppf(self.TAIL + (1 - 2 * self.TAIL) * u)


def make_axis(name: str, source: Any) -> Axis:
    """Return the axis for a list, tuple, range, array, frozen scipy distribution or constant."""
    where = f"space[{name!r}]"
    unordered = isinstance(source, set | frozenset)
    require(not unordered, f"{where} must be a list: a set has no order for a seed to repeat")
    if isinstance(source, list | tuple | range) or (isinstance(source, np.ndarray) and source.ndim):
        require(len(source), f"{where} must hold at least one value")
        return Choice(source if isinstance(source, range) else list(source))
    if not hasattr(source, "rvs") and not hasattr(source, "icdf"):
        return Choice([source])

    family: Any = getattr(source, "dist", None)
    frozen = isinstance(family, stats.rv_continuous | stats.rv_discrete)
    require(frozen, f"{where} must be a frozen scipy distribution, such as uniform(0, 1)")
    with np.errstate(invalid="ignore"):
        low, high = source.support()
    require(np.ndim(low) == 0, f"{where} must be a distribution of single numbers")
    require(low <= high, f"{where} has parameters that scipy's {family.name} does not allow")

    # scipy's ppf costs more than a whole step of most searches, so the usual families avoid it.
    log = family.name in ("loguniform", "reciprocal") and len(source.args) <= 2
    log = log and "loc" not in source.kwds  # A shift spoils the logarithmic scale.
    if not log and family.name not in ("uniform", "randint"):
        return Quantiles(source)
    require(math.isfinite(low) and math.isfinite(high), f"{where} must have finite bounds")
    if family.name == "randint":
        return Choice(range(int(low), int(high) + 1))
    return Interval(float(low), float(high), log)


def _are_sorted_numbers(values: Sequence) -> bool:
    if not all(isinstance(value, Real) for value in values):
        return False
    pairs = list(itertools.pairwise(values))
    return all(a <= b for a, b in pairs) or all(a >= b for a, b in pairs)
