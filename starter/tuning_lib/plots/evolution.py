"""Pictures of genetic and swarm searches, and of their parts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tuning_lib.plots.style import COLOURS, MARKERS, legend_beside, line_style, panel, panels

Landscape = Callable[[np.ndarray], float]


def plot_lines(lines: Mapping[str, ArrayLike], xlabel: str, ylabel: str, start: int = 0) -> None:
    """Draw each named series against its position, counted from `start`."""
    ax = panel(8)
    for i, (name, series) in enumerate(lines.items()):
        values = np.asarray(series)
        ax.plot(start + np.arange(len(values)), values, markersize=4, label=name, **line_style(i))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel=xlabel, ylabel=ylabel)
    legend_beside(ax)
    plt.show()


def plot_offspring(parents: ArrayLike, broods: Mapping[str, ArrayLike]) -> None:
    """Draw each named set of children in the unit square, with their parents."""
    row = panels(len(broods), width=3.6)
    for ax, (title, children) in zip(row, broods.items(), strict=True):
        _dots(ax, children, s=9, color=COLOURS[0], edgecolor="none", alpha=0.6, label="Descendant")
        _dots(ax, parents, color=COLOURS[1], label="Ancestor")
        _unit_square(ax, title)
    row[0].legend(loc="upper left")
    plt.show()


def plot_mixed_children(children: Sequence[dict], across: str, up: str, category: str) -> None:
    """Draw children on two numeric axes, with one marker for each value of a third."""
    ax = panel(6.5)
    for i, value in enumerate(sorted({child[category] for child in children})):
        x, y = ([c[name] for c in children if c[category] == value] for name in (across, up))
        ax.scatter(x, y, marker=MARKERS[i], facecolor="none", edgecolor=COLOURS[i], label=value)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel=across, ylabel=up)
    ax.legend(title=category)
    plt.show()


def plot_populations(landscape: Landscape, populations: Mapping[str, ArrayLike]) -> None:
    """Draw each named population on the landscape."""
    row = _landscapes(landscape, list(populations))
    for ax, members in zip(row, populations.values(), strict=True):
        _dots(ax, members, color="white", s=25)
    plt.show()


def plot_paths(landscape: Landscape, swarms: Mapping[str, ArrayLike]) -> None:
    """Draw each named swarm's paths, given as an array of shape (steps, particles, 2)."""
    row = _landscapes(landscape, list(swarms), width=4.2)
    for ax, swarm in zip(row, swarms.values(), strict=True):
        steps = np.asarray(swarm)
        ax.plot(steps[..., 0], steps[..., 1], color="white", linewidth=0.8, alpha=0.7)
        _dots(ax, steps[0], color="white", label="From")
        _dots(ax, steps[-1], color=COLOURS[1], marker="^", label="To")
    row[0].legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=2)
    plt.show()


def _landscapes(landscape: Landscape, titles: Sequence[str], width: float = 3.0) -> list[Axes]:
    ticks = np.linspace(0, 1, 50)
    heights = [[landscape(np.array([x1, x2])) for x1 in ticks] for x2 in ticks]
    row = panels(len(titles), width=width + 0.9 / len(titles), height=width + 0.2)
    for ax, title in zip(row, titles, strict=True):
        contours = ax.contourf(ticks, ticks, heights, levels=10, cmap="viridis")
        _unit_square(ax, title)
    plt.colorbar(contours, ax=row, label="Score", shrink=0.8)
    return row


def _dots(ax: Axes, points: ArrayLike, edgecolor: str = "black", **style: Any) -> None:
    x1, x2 = np.transpose(points)
    ax.scatter(x1, x2, edgecolor=edgecolor, zorder=3, clip_on=False, **style)


def _unit_square(ax: Axes, title: str) -> None:
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="$x_1$", ylabel="$x_2$", title=title, aspect="equal")
