"""Pictures of where grid and random search look, and of what they find."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tuning_lib.plots.style import COLOURS, LINES, legend_beside, line_style, panel, panels


def plot_trials(
    axes: Mapping[str, ArrayLike], scores: ArrayLike, trials: Mapping[str, Sequence[dict]]
) -> None:
    """Draw each search's trials on a heat map over two log-scale parameters.

    `axes` maps the two names, across then up, to their values. `scores` has a row for each value
    of the second.
    """
    (across, xs), (up, ys) = axes.items()
    row = panels(len(trials), width=5.4)
    for ax, (title, tried) in zip(row, trials.items(), strict=True):
        mesh = ax.pcolormesh(xs, ys, scores, shading="gouraud", cmap="viridis")
        x, y = ([params[name] for params in tried] for name in axes)
        ax.scatter(x, y, color="white", edgecolor="black", s=45, clip_on=False, zorder=3)
        ax.set(xscale="log", yscale="log", xlabel=across, ylabel=up, xmargin=0, ymargin=0)
        ax.set_title(f"{title}: {len(set(x))} values of {across}", pad=10)
    plt.colorbar(mesh, ax=row, label="Cross-validated accuracy")
    plt.show()


def plot_draws(draws: Mapping[str, ArrayLike], low: float, high: float) -> None:
    """Draw a histogram of each named sample on a logarithmic axis."""
    for i, (ax, (title, sample)) in enumerate(zip(panels(len(draws)), draws.items(), strict=True)):
        ax.hist(sample, np.geomspace(low, high, 17).tolist(), color=COLOURS[i], edgecolor="white")
        ax.set(xscale="log", xlabel="Value drawn", ylabel="Draws", title=title)
    plt.show()


def plot_misses(dimensions: Sequence[int], misses: Mapping[str, ArrayLike]) -> None:
    """Draw how far each search stays from the peak as idle parameters are added."""
    ax = panel(6.5)
    for i, (name, values) in enumerate(misses.items()):
        ax.plot(dimensions, values, label=name, **line_style(i))
    ax.set(xticks=dimensions, xlabel="Parameters searched, of which one matters")
    ax.set(yscale="log", ylabel="Mean miss (factors of ten)")
    ax.legend()
    plt.show()


def plot_threshold(history: ArrayLike, reached: Mapping[float, int]) -> None:
    """Draw one run's scores, and the evaluation at which each fraction of its best is reached."""
    scores = np.asarray(history)
    spent = np.arange(1, len(scores) + 1)
    ax = panel(8)
    ax.plot(spent, scores, "o", color="grey", label="Score")
    ax.step(spent, np.maximum.accumulate(scores), where="post", color="black", label="Best so far")
    for i, (fraction, count) in enumerate(reached.items()):
        label = f"{fraction:.0%} of the best: evaluation {count}"
        ax.axvline(count, color=COLOURS[i], linestyle=LINES[i + 1], linewidth=2, label=label)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Evaluation", ylabel="Cross-validated accuracy")
    legend_beside(ax)
    plt.show()


def plot_penalties(leaves: Sequence[int], curves: Mapping[float, ArrayLike]) -> None:
    """Draw the penalised objective against tree size for each strength, and star its peak."""
    ax = panel(8)
    for i, (strength, curve) in enumerate(curves.items()):
        values = np.asarray(curve)
        ax.plot(leaves, values, color=COLOURS[i], linestyle=LINES[i], label=f"λ = {strength:g}")
        ax.plot(leaves[int(values.argmax())], values.max(), "*", color=COLOURS[i], markersize=14)
    ax.set(xticks=leaves[::2], xlabel="Most leaves allowed", ylabel="Accuracy − λ × leaves")
    legend_beside(ax)
    plt.show()
