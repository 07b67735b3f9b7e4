import numpy as np


def right_from_the_lesson(X, y, candidates, surrogate, acquisition):
    mu, sigma = surrogate(X, y, candidates)
    return candidates[acquisition(mu, sigma, max(y)).argmax()]


def wrong_lowest(X, y, candidates, surrogate, acquisition):
    """Take the greatest"""
    return candidates[np.argmin(acquisition(*surrogate(X, y, candidates), max(y)))]


def wrong_position(X, y, candidates, surrogate, acquisition):
    """not its position"""
    return np.argmax(acquisition(*surrogate(X, y, candidates), max(y)))


def wrong_best_mean(X, y, candidates, surrogate, acquisition):
    """highest score observed"""
    mu, sigma = surrogate(X, y, candidates)
    return candidates[np.argmax(acquisition(mu, sigma, max(mu)))]


def partial_last_among_equals(X, y, candidates, surrogate, acquisition):
    """the last among equals"""
    values = acquisition(*surrogate(X, y, candidates), max(y))
    return candidates[np.argsort(values, kind="stable")[-1]]


def right_plain_loop(X, y, candidates, surrogate, acquisition):
    best, best_value = None, -np.inf
    for row, value in zip(candidates, acquisition(*surrogate(X, y, candidates), max(y))):
        if value > best_value:
            best, best_value = list(row), value
    return best


def right_max_with_key(X, y, candidates, surrogate, acquisition):
    mu, sigma = surrogate(X, y, candidates)
    values = acquisition(mu, sigma, float(y.max()))
    return candidates[max(range(len(candidates)), key=lambda i: values[i])].copy()
