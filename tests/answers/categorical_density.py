import numpy as np


def right_from_the_lesson(observed, n_choices, prior=1.0):
    counts = np.bincount(observed, minlength=n_choices) + prior
    return counts / counts.sum()


def wrong_no_smoothing(observed, n_choices, prior=1.0):
    """Add the prior to every count"""
    return np.bincount(observed, minlength=n_choices) / len(observed)


def wrong_denominator(observed, n_choices, prior=1.0):
    """prior * n_choices"""
    return (np.bincount(observed, minlength=n_choices) + prior) / (len(observed) + prior)


def wrong_ignores_prior(observed, n_choices, prior=1.0):
    """ignores `prior`"""
    return (np.bincount(observed, minlength=n_choices) + 1) / (len(observed) + n_choices)


def partial_drops_unseen_choices(observed, n_choices, prior=1.0):
    """Every choice needs an entry"""
    return (np.bincount(observed) + prior) / (len(observed) + prior * n_choices)


def right_list_count(observed, n_choices, prior=1.0):
    total = len(observed) + prior * n_choices
    return [(list(observed).count(c) + prior) / total for c in range(n_choices)]


def right_tally(observed, n_choices, prior=1.0):
    weights = np.full(n_choices, float(prior))
    for choice in observed:
        weights[choice] += 1
    return weights / weights.sum()
