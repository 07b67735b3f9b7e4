"""Pictures that compare searches and models, and show how much of a gap is noise."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from tuning_lib.plots.style import BLUE, GREY, RED, draw_matched, legend_below, legend_beside, panel


def plot_regret(results: Mapping[str, tuple], baseline: str, title: str, scale: str) -> None:
    """Draw each named (curves, quartiles) in a panel of its own, over the baseline's median."""
    figure, axes = plt.subplots(
        1, len(results), figsize=(10, 3.4), sharey=True, squeeze=False, layout="constrained"
    )
    for ax, (name, (curves, (low, median, high))) in zip(axes[0], results.items(), strict=True):
        counts = np.arange(1, len(median) + 1)
        ax.step(counts, np.transpose(curves), where="post", color=BLUE, alpha=0.15, linewidth=0.6)
        ax.fill_between(
            counts,
            low,
            high,
            step="post",
            color=BLUE,
            alpha=0.25,
            lw=0,
            label="Middle half of runs",
        )
        ax.step(counts, median, where="post", color=BLUE, linewidth=2, label="Median")
        to_beat = results[baseline][1][1]
        ax.step(counts, to_beat, "--", where="post", color=RED, label=f"Median of {baseline}")
        ax.set(xlabel="Evaluations", title=name, yscale=scale)
    axes[0, 0].set_ylabel(f"Regret ({scale} scale)")
    figure.suptitle(title)
    legend_below(figure, axes[0, 0])
    plt.show()


def plot_intervals(comparisons: Mapping[str, Mapping[str, float]], xlabel: str) -> None:
    """Draw the mean and the interval of each named paired comparison."""
    ax = panel(7, 1 + 0.45 * len(comparisons))
    for row, each in enumerate(comparisons.values()):
        ax.plot([each["low"], each["high"]], [row, row], color=BLUE, marker="|")
        ax.plot(each["mean"], row, "o", color=BLUE)
    ax.axvline(0, color=GREY, linestyle=":")
    ax.set_yticks(range(len(comparisons)), list(comparisons))
    ax.set(xlabel=xlabel, ylabel="Method", ylim=(len(comparisons) - 0.5, -0.5))
    plt.show()


def plot_boosting_losses(rates: Sequence[float], leaves: Sequence[int], losses: ArrayLike) -> None:
    """Draw a table of losses, with a row for each number of leaves and a column for each rate."""
    table = np.asarray(losses)
    ceiling = np.percentile(table, 75)  # a few huge losses would wash out the rest
    ax = panel(6.5, 3.4)
    image = ax.imshow(table, cmap="cividis_r", vmax=ceiling, origin="lower", aspect="auto")
    for (row, column), loss in np.ndenumerate(table):
        colour = "black" if loss < (table.min() + ceiling) / 2 else "white"
        weight = "bold" if loss == table[row].min() else "normal"
        ax.text(column, row, f"{loss:.3f}", ha="center", va="center", color=colour, weight=weight)
    ax.set_xticks(range(len(rates)), [f"{rate:g}" for rate in rates])
    ax.set_yticks(range(len(leaves)), [str(count) for count in leaves])
    ax.set(xlabel="Learning rate", ylabel="Leaves in each tree")
    plt.colorbar(image, label="Validation log loss (lower is better)", extend="max")
    plt.show()


def plot_matched_scores(
    scores: Mapping[str, ArrayLike], xlabel: str, ylabel: str, truth: float | None = None
) -> None:
    """Draw named columns of scores. A grey line joins the scores that share a seed."""
    ax = panel(7.5)
    draw_matched(ax, scores, "One seed")
    if truth is not None:
        ax.axhline(truth, color="black", linestyle=":", label="The truth")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    legend_beside(ax)
    plt.show()
