"""The colours and layout that all the pictures share."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# From the Okabe-Ito palette, which is safe for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, RED = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"
GREY, LIGHT_GREY = "#666666", "#BBBBBB"
COLOURS = (BLUE, ORANGE, GREEN, PINK, "black")
MARKERS = ("o", "^", "s", "D", "v")
LINES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))


def panels(
    count: int,
    width: float = 4.2,
    height: float = 3.6,
    share: str = "xy",
    layout: str = "constrained",
) -> list[Axes]:
    """Return a row of `count` axes, each `width` by `height` inches, that `share` those scales."""
    _, axes = plt.subplots(
        1,
        count,
        figsize=(count * width, height),
        sharex="x" in share,
        sharey="y" in share,
        squeeze=False,
        layout=layout,
    )
    return list(axes[0])


def panel(width: float, height: float = 3.6) -> Axes:
    """Return the only axes of a new picture."""
    return panels(1, width, height)[0]


def line_style(i: int) -> dict[str, Any]:
    """Return the colour, marker and dashes of a picture's line number `i`."""
    return {"color": COLOURS[i], "marker": MARKERS[i], "linestyle": LINES[i]}


def legend_beside(ax: Axes) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0, frameon=False)


def legend_below(figure: Figure, *labelled: Axes) -> None:
    """Put one legend, of all that is labelled in those axes, under the whole picture."""
    handles = [handle for ax in labelled for handle in ax.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)


def draw_matched(ax: Axes, scores: Mapping[str, ArrayLike], label: str) -> None:
    """Draw named columns of scores with their means. A grey line joins the scores of one row."""
    table = np.array(list(scores.values()))
    places = np.arange(len(table))
    nudges = np.linspace(-0.1, 0.1, table.shape[1])  # so that equal scores stay visible
    across = places[:, np.newaxis] + nudges
    ax.plot(across, table, color=GREY, linewidth=0.6, alpha=0.5, zorder=1)
    ax.scatter(across, table, s=20, color=BLUE, label=label)
    ax.hlines(table.mean(axis=1), places - 0.22, places + 0.22, ORANGE, linewidth=3, label="Mean")
    ax.set_xticks(places, list(scores))
