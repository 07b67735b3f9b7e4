"""A search space, seen as the unit cube that every search works on."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tuning_lib.arguments import require
from tuning_lib.axes import Choice, make_axis

Params = dict[str, Any]


class Space:
    """Maps settings to points of the unit cube and back. Constants take no axis of the cube.

    `size` is the number of different settings, which may be infinite.
    """

    def __init__(self, space: Mapping[str, Any]) -> None:
        require(
            isinstance(space, Mapping) and len(space),
            "space must be a non-empty dict of names to lists or frozen scipy distributions",
        )
        every = {name: make_axis(name, source) for name, source in space.items()}
        self.names = [name for name, axis in every.items() if axis.size > 1]
        self.axes = [every[name] for name in self.names]
        self.dims = len(self.axes)
        self.size = math.prod(axis.size for axis in self.axes)
        self._template = {name: axis.value(0.5) for name, axis in every.items()}

    @property
    def n_choices(self) -> list[int]:
        """For each axis, its number of categories, or 0 if it is ordered."""
        return [0 if axis.ordered else int(axis.size) for axis in self.axes]

    def params(self, point: np.ndarray) -> Params:
        """Return the setting at `point`, as a new dict in the space's own order."""
        values = (axis.value(u) for axis, u in zip(self.axes, point.tolist(), strict=True))
        return self._template | dict(zip(self.names, values, strict=True))

    def point(self, params: Params) -> np.ndarray:
        """Return the point that stands for `params`."""
        pairs = zip(self.names, self.axes, strict=True)
        return np.array([axis.position(params[name]) for name, axis in pairs])

    def snap(self, points: np.ndarray) -> np.ndarray:
        """Return a point, or rows of them, moved so that equal settings are equal points."""
        snapped = np.clip(points, 0, 1)
        for i, axis in enumerate(self.axes):
            snapped[..., i] = axis.snap(snapped[..., i])
        return snapped

    def grid(self, budget: int) -> Iterator[np.ndarray]:
        """Yield an even grid of at most `budget` points, the last axis varying fastest.

        The axes gain a level in turn for as long as the budget allows. Categories go first, since
        nothing stands in for one that is left out.
        """
        counts = [1] * self.dims
        while growing := [
            i
            for i, axis in enumerate(self.axes)
            if counts[i] < axis.size and math.prod(counts) // counts[i] * (counts[i] + 1) <= budget
        ]:
            counts[min(growing, key=lambda i: (self.axes[i].ordered, counts[i]))] += 1
        levels = [axis.levels(count) for axis, count in zip(self.axes, counts, strict=True)]
        for indices in np.ndindex(*counts):
            yield np.array([level[i] for level, i in zip(levels, indices, strict=True)])

    def features(self, points: np.ndarray) -> np.ndarray:
        """Return the rows of `points` with each categorical axis spread over one column a category.

        Any two categories are then the same distance apart, 1.
        """
        columns = [
            (axis.index(u)[:, None] == np.arange(axis.size)) / math.sqrt(2)
            if isinstance(axis, Choice) and not axis.ordered
            else u[:, None]
            for axis, u in zip(self.axes, points.T, strict=True)
        ]
        return np.hstack(columns)

    @property
    def feature_axes(self) -> np.ndarray:
        """For each column of `features`, the axis that it comes from."""
        return np.repeat(np.arange(self.dims), np.maximum(self.n_choices, 1))
