import math

import numpy as np


def cut(points, order, n_good):
    return points[order[:n_good]], points[order[n_good:]]


def right_from_the_lesson(points, scores, gamma):
    order = sorted(range(len(scores)), key=lambda i: scores[i], reverse=True)
    n_good = math.ceil(gamma * len(scores))
    return points[order[:n_good]], points[order[n_good:]]


def wrong_minimises(points, scores, gamma):
    """Higher is better"""
    return cut(points, np.argsort(scores, kind="stable"), math.ceil(gamma * len(scores)))


def wrong_keeps_trial_order(points, scores, gamma):
    """Order each group"""
    order, n_good = np.argsort(-scores, kind="stable"), math.ceil(gamma * len(scores))
    return points[np.sort(order[:n_good])], points[np.sort(order[n_good:])]


def partial_rounds_down(points, scores, gamma):
    """Round it up"""
    return cut(points, np.argsort(-scores, kind="stable"), int(gamma * len(scores)))


def partial_reverses_ties(points, scores, gamma):
    """the earlier row comes first"""
    return cut(points, np.argsort(scores, kind="stable")[::-1], math.ceil(gamma * len(scores)))


def right_lists(points, scores, gamma):
    order = sorted(range(len(scores)), key=lambda i: scores[i], reverse=True)
    rows = [list(points[i]) for i in order]
    n_good = math.ceil(gamma * len(rows))
    return [rows[:n_good], rows[n_good:]]


def right_lexsort(points, scores, gamma):
    order = np.lexsort((np.arange(len(scores)), -scores))
    return np.split(points[order], [int(np.ceil(gamma * len(scores)))])
