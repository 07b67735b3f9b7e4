"""The picture of how searches converge, which several labs draw."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import sem

from tuning_lib.plots.style import COLOURS, LINES, panel


def plot_convergence(
    runs: Mapping[str, ArrayLike], ylim: tuple[float, float] | None = None
) -> None:
    """Draw each method's best score so far: the mean of its runs, and two standard errors.

    `runs` maps a name to one list of raw scores for each run.
    """
    ax = panel(7.5, 4)
    for i, (name, histories) in enumerate(runs.items()):
        best = np.maximum.accumulate(np.asarray(histories), axis=1)
        spent, mean = np.arange(1, best.shape[1] + 1), best.mean(axis=0)
        ax.step(spent, mean, where="post", color=COLOURS[i], linestyle=LINES[i], label=name)
        if len(best) > 1:
            error = 2 * sem(best)
            band = mean - error, mean + error
            ax.fill_between(spent, *band, step="post", color=COLOURS[i], alpha=0.15, linewidth=0)
    ax.set(xlabel="Evaluations", ylabel="Best accuracy so far", ylim=ylim)
    ax.legend(loc="lower right")
    plt.show()
