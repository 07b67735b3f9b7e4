from collections import Counter

import numpy as np


def right_counter(labels):
    n = len(labels)
    return sum(count / n * (1 - count / n) for count in Counter(labels).values())


def right_disagreeing_pairs(labels):
    return np.mean(labels[:, None] != labels) if len(labels) else 0


def right_from_the_lesson(labels):
    if len(labels) == 0:
        return 0.0
    return 1 - sum((count / len(labels)) ** 2 for count in Counter(labels).values())


def wrong_purity(labels):
    """Subtract it from 1"""
    return 1 - right_counter(labels)


def wrong_two_classes(labels):
    """more than two classes"""
    share = np.mean(labels == 1) if len(labels) else 0
    return 2 * share * (1 - share)


def wrong_error_rate(labels):
    """error rate"""
    return 1 - np.bincount(labels).max() / len(labels) if len(labels) else 0


def partial_empty_group(labels):
    """empty group"""
    return 1 - sum((count / len(labels)) ** 2 for count in Counter(labels).values())
