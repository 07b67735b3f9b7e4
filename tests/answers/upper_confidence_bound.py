import numpy as np


def wrong_variance(mu, sigma, kappa=2.0):
    """the variance, not the standard deviation"""
    return mu + kappa * np.square(sigma)


def right_plain_loop(mu, sigma, kappa=2.0):
    return [m + kappa * s for m, s in zip(mu, sigma)]
