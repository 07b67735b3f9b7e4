"""The layout and colours that the pictures of searches share."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

# From the Okabe-Ito palette, which is safe for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#000000")
MARKERS = ("o", "^", "s", "D", "v")
LINES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))


def panels(count: int, width: float = 4.2, height: float = 3.6, share: bool = True) -> list[Axes]:
    """Return a row of `count` axes, each `width` by `height` inches."""
    _, axes = plt.subplots(
        1,
        count,
        figsize=(count * width, height),
        sharex=share,
        sharey=share,
        squeeze=False,
        layout="constrained",
    )
    return list(axes[0])


def line_style(i: int) -> dict[str, Any]:
    """Return the colour, marker and dashes of a picture's line number `i`."""
    return {"color": COLOURS[i], "marker": MARKERS[i], "linestyle": LINES[i]}


def plot_convergence(
    runs: Mapping[str, ArrayLike], ylim: tuple[float, float] | None = None
) -> None:
    """Draw each method's best score so far: the mean of its runs, and two standard errors.

    `runs` maps a name to one list of raw scores for each run.
    """
    (ax,) = panels(1, width=7.5, height=4)
    for i, (name, histories) in enumerate(runs.items()):
        best = np.maximum.accumulate(np.asarray(histories), axis=1)
        spent, mean = np.arange(1, best.shape[1] + 1), best.mean(axis=0)
        ax.step(spent, mean, where="post", color=COLOURS[i], linestyle=LINES[i], label=name)
        if len(best) > 1:
            error = 2 * best.std(axis=0, ddof=1) / np.sqrt(len(best))
            band = mean - error, mean + error
            ax.fill_between(spent, *band, step="post", color=COLOURS[i], alpha=0.15, linewidth=0)
    ax.set(xlabel="Evaluations", ylabel="Best accuracy so far", ylim=ylim)
    ax.legend(loc="lower right")
    plt.show()
