"""Pictures of classifiers and their scores. Each takes the functions that it draws."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import roc_curve

from tuning_lib.plots.style import (
    COLOURS,
    GREY,
    LINES,
    MARKERS,
    draw_matched,
    legend_beside,
    line_style,
    panels,
)

LEGEND_INCHES = 1.5


def plot_confusions(matrices: Mapping[str, Any], class_names: Sequence[str]) -> None:
    """Draw each named confusion matrix as a table of counts."""
    for ax, (title, matrix) in zip(_panels(len(matrices)), matrices.items(), strict=True):
        counts = np.asarray(matrix)
        ax.imshow(counts, cmap="Blues", vmin=0, vmax=counts.sum())
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > counts.sum() / 2 else "black"
            ax.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour, size=14)
        ax.set_xticks(range(len(class_names)), class_names)
        ax.set_yticks(range(len(class_names)), class_names)
        ax.set(xlabel="Predicted class", ylabel="True class", title=title)
    plt.show()


def plot_thresholds(
    confusion_scores: Callable[..., dict[str, Any]], y: np.ndarray, probabilities: np.ndarray
) -> None:
    """Draw precision, recall and F1 as the threshold for predicting class 1 moves."""
    thresholds = np.linspace(0, probabilities.max(), 60)
    results = [confusion_scores(y, (probabilities >= t).astype(int)) for t in thresholds]
    (ax,) = _panels(1, width=6.5)
    for i, name in enumerate(["Precision", "Recall", "F1"]):
        scores = [result[name.lower()] for result in results]
        ax.plot(thresholds, scores, linestyle=LINES[i], color=COLOURS[i], label=name)
    ax.axvline(0.5, color=GREY, linestyle=":", label="The usual threshold")
    ax.set(xlabel="Threshold on the predicted probability", ylabel="Score", ylim=(0, 1.03))
    legend_beside(ax)
    plt.show()


def plot_roc(
    roc_auc: Callable[..., float], y: np.ndarray, scores: Mapping[str, np.ndarray]
) -> None:
    """Draw the ROC curve of each named score, with its area in the legend."""
    (ax,) = _panels(1, width=7)
    for i, (name, values) in enumerate(scores.items()):
        false_rate, true_rate, _ = roc_curve(y, values)
        label = f"{name}: area {roc_auc(y, values):.3f}"
        ax.plot(false_rate, true_rate, linestyle=LINES[i], color=COLOURS[i], label=label)
    ax.set(xlabel="False positive rate", ylabel="True positive rate (recall)", aspect="equal")
    legend_beside(ax)
    plt.show()


def plot_weight_growth(steps: Sequence[int], lengths: Mapping[str, Sequence[float]]) -> None:
    """Draw the length of the weight vector against the number of steps, for each named run."""
    (ax,) = _panels(1, width=6.5)
    for i, (name, values) in enumerate(lengths.items()):
        ax.plot(steps, values, label=name, **line_style(i))
    ax.set(xscale="log", xlabel="Steps of gradient descent", ylabel="Length of w", ylim=(0, None))
    ax.legend()
    plt.show()


def plot_unit_circles(distances: Callable[..., np.ndarray], exponents: Sequence[float]) -> None:
    """Draw the points at distance 1 from the origin, for each exponent."""
    angles = np.linspace(0, 2 * np.pi, 201)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    (ax,) = _panels(1, width=5.5)
    for i, p in enumerate(exponents):
        points = directions / np.asarray(distances(directions, np.zeros((1, 2)), p))
        ax.plot(*points.T, linestyle=LINES[i], color=COLOURS[i], label=f"p = {p:g}")
    ax.set(xlabel="Gap in the first feature", ylabel="Gap in the second feature", aspect="equal")
    legend_beside(ax)
    plt.show()


def plot_regions(
    models: Mapping[str, BaseEstimator],
    X: np.ndarray,
    y: np.ndarray,
    feature_names: Sequence[str],
    class_names: Sequence[str],
) -> None:
    """Fit each named model to a table of two columns, and shade the plane by its predictions."""
    margin = 0.05 * np.ptp(X, axis=0)
    across, up = np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, 70).T)
    grid = np.column_stack([across.ravel(), up.ravel()])
    shades = ListedColormap(COLOURS[: len(class_names)])
    axes = _panels(len(models), width=3.3 + LEGEND_INCHES / len(models))
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        predicted = clone(model).fit(X, y).predict(grid).reshape(across.shape)
        ax.pcolormesh(across, up, predicted, cmap=shades, vmin=0, vmax=shades.N - 1, alpha=0.25)
        for i, name in enumerate(class_names):
            ax.scatter(
                X[y == i, 0], X[y == i, 1], 14, color=COLOURS[i], marker=MARKERS[i], label=name
            )
        ax.set(xlabel=feature_names[0], ylabel=feature_names[1], title=title)
    legend_beside(axes[-1])
    plt.show()


def plot_impurity(impurity: Callable[[np.ndarray], float], n_rows: int = 20) -> None:
    """Draw the impurity of a group of two classes against the share of class 1."""
    ones = np.arange(n_rows + 1)
    values = [impurity(np.repeat([0, 1], [n_rows - count, count])) for count in ones]
    (ax,) = _panels(1, width=5)
    ax.plot(ones / n_rows, values, marker="o", color=COLOURS[0])
    ax.set(xlabel="Share of class 1 in the group", ylabel="Impurity")
    plt.show()


def plot_fold_counts(folds: Mapping[str, np.ndarray], is_counted: np.ndarray, label: str) -> None:
    """Draw how many of the marked rows each fold holds, for each named way to deal the folds."""
    axes = _panels(len(folds), width=4.5, share="y")
    for ax, (title, fold_of_row) in zip(axes, folds.items(), strict=True):
        counts = np.bincount(fold_of_row, weights=is_counted)
        ax.bar(range(len(counts)), counts, color=COLOURS[0])
        ax.set(xlabel="Fold", ylabel=label, title=title, xticks=range(len(counts)))
        ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    plt.show()


def plot_fold_scores(scores: Mapping[str, np.ndarray]) -> None:
    """Draw each named model's accuracy on every fold. A grey line follows one fold."""
    (ax,) = _panels(1, width=7.5)
    draw_matched(ax, scores, "One fold")
    ax.set(xlabel="Model", ylabel="Accuracy on the held-out fold")
    legend_beside(ax)
    plt.show()


def _panels(count: int, width: float = 3.7, share: str = "") -> list[Axes]:
    """Return panels whose layout closes the gaps that a fixed aspect leaves."""
    return panels(count, width, 3.5, share, layout="compressed")
