import numpy as np


def with_quartiles(curves):
    return curves, np.percentile(curves, [25, 50, 75], axis=0)


def right_from_the_lesson(scores, optimum):
    curves = optimum - np.maximum.accumulate(scores, axis=1)
    return curves, np.percentile(curves, [25, 50, 75], axis=0)


def wrong_latest_score(scores, optimum):
    """best score so far, not the latest"""
    return with_quartiles(optimum - scores)


def wrong_down_the_seeds(scores, optimum):
    """Work along each row"""
    return with_quartiles(optimum - np.maximum.accumulate(scores))


def wrong_minimises(scores, optimum):
    """Higher scores are better"""
    return with_quartiles(optimum - np.minimum.accumulate(scores, axis=1))


def wrong_fractions(scores, optimum):
    """not 0.25"""
    curves = optimum - np.maximum.accumulate(scores, axis=1)
    return curves, np.percentile(curves, [0.25, 0.5, 0.75], axis=0)


def partial_best_starts_at_zero(scores, optimum):
    """negative scores"""
    return with_quartiles(optimum - np.maximum.accumulate(scores.clip(0), axis=1))


def partial_in_place(scores, optimum):
    """Leaves the scores as they were"""
    return with_quartiles(optimum - np.maximum.accumulate(scores, axis=1, out=scores))


def right_plain_loops(scores, optimum):
    curves = [[optimum - max(run[: t + 1]) for t in range(len(run))] for run in scores]
    return curves, [[np.percentile(column, q) for column in zip(*curves)] for q in (25, 50, 75)]


def right_least_gap(scores, optimum):
    curves = np.minimum.accumulate(optimum - scores.T).T
    return [curves, tuple(np.quantile(curves, q, axis=0) for q in (0.25, 0.5, 0.75))]
