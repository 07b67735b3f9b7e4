import numpy as np


def right_from_the_lesson(mu, sigma, kappa=2.0):
    return mu + kappa * sigma


def wrong_variance(mu, sigma, kappa=2.0):
    """the variance, not the standard deviation"""
    return mu + kappa * np.square(sigma)


def wrong_lower_bound(mu, sigma, kappa=2.0):
    """This is the lower bound"""
    return mu - kappa * sigma


def wrong_fixed_kappa(mu, sigma, kappa=2.0):
    """ignores `kappa`"""
    return mu + 2 * sigma


def partial_zero_kappa_is_default(mu, sigma, kappa=None):
    """when kappa is 0"""
    return mu + (kappa or 2.0) * sigma


def right_plain_loop(mu, sigma, kappa=2.0):
    return [m + kappa * s for m, s in zip(mu, sigma)]


def right_in_place(mu, sigma, kappa=2.0):
    bound = np.multiply(sigma, kappa)
    bound += mu
    return bound
