import statistics

import numpy as np
from scipy import stats


def summary(d, margin):
    counts = {"wins": sum(d > 0), "ties": sum(d == 0), "losses": sum(d < 0)}
    return {"mean": d.mean(), "low": d.mean() - margin, "high": d.mean() + margin, **counts}


def q(confidence, n):
    return stats.t.ppf((1 + confidence) / 2, n - 1)


def right_from_the_lesson(a, b, confidence=0.95):
    d = a - b
    margin = stats.t.ppf((1 + confidence) / 2, len(d) - 1) * stats.sem(d)
    return {
        "mean": d.mean(),
        "low": d.mean() - margin,
        "high": d.mean() + margin,
        "wins": (d > 0).sum(),
        "ties": (d == 0).sum(),
        "losses": (d < 0).sum(),
    }


def wrong_normal(a, b, confidence=0.95):
    """not the normal distribution"""
    return summary(a - b, stats.norm.ppf((1 + confidence) / 2) * stats.sem(a - b))


def wrong_population_spread(a, b, confidence=0.95):
    """ddof=1"""
    return summary(a - b, q(confidence, len(a)) * np.std(a - b) / np.sqrt(len(a)))


def wrong_unpaired(a, b, confidence=0.95):
    """spread of the differences"""
    return summary(a - b, q(confidence, len(a)) * np.hypot(stats.sem(a), stats.sem(b)))


def wrong_one_tail(a, b, confidence=0.95):
    """two tails"""
    return summary(a - b, stats.t.ppf(confidence, len(a) - 1) * stats.sem(a - b))


def partial_ties_are_losses(a, b, confidence=0.95):
    """neither a win nor a loss"""
    return summary(a - b, q(confidence, len(a)) * stats.sem(a - b)) | {"losses": sum(a <= b)}


def partial_nan_without_spread(a, b, confidence=0.95):
    """never NaN"""
    return summary(a - b, stats.t.interval(confidence, len(a) - 1, scale=stats.sem(a - b))[1])


def right_plain_python(a, b, confidence=0.95):
    d = [float(x - y) for x, y in zip(a, b)]
    mean = statistics.mean(d)
    margin = stats.t.isf((1 - confidence) / 2, len(d) - 1) * statistics.stdev(d) / len(d) ** 0.5
    wins, ties = len([each for each in d if each > 0]), d.count(0)
    counts = {"losses": len(d) - wins - ties, "ties": ties, "wins": wins}
    return counts | {"low": mean - margin, "mean": mean, "high": mean + margin}


def right_numpy_scalars(a, b, confidence=0.95):
    return summary(a - b, q(confidence, len(a)) * stats.sem(a - b))
