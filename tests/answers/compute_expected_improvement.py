from statistics import NormalDist

import numpy as np
from scipy.stats import norm


def formula(g, sigma):
    return g * norm.cdf(g / sigma) + sigma * norm.pdf(g / sigma)


def right_from_the_lesson(mu, sigma, best_y, xi=0.01):
    g = mu - best_y - xi
    gain = np.maximum(g, 0)
    unsure = sigma > 0
    z = g[unsure] / sigma[unsure]
    gain[unsure] = g[unsure] * norm.cdf(z) + sigma[unsure] * norm.pdf(z)
    return gain


def wrong_minimises(mu, sigma, best_y, xi=0.01):
    """The sign is reversed"""
    return formula(best_y - mu - xi, sigma)


def wrong_first_term_only(mu, sigma, best_y, xi=0.01):
    """sigma * phi is missing"""
    g = mu - best_y - xi
    return g * norm.cdf(g / sigma)


def wrong_swapped(mu, sigma, best_y, xi=0.01):
    """are swapped"""
    g = mu - best_y - xi
    return g * norm.pdf(g / sigma) + sigma * norm.cdf(g / sigma)


def wrong_clipped_gain(mu, sigma, best_y, xi=0.01):
    """Do not clip g"""
    return formula(np.maximum(mu - best_y - xi, 0), sigma)


def wrong_margin_added(mu, sigma, best_y, xi=0.01):
    """Subtract `xi`"""
    return formula(mu - best_y + xi, sigma)


def partial_zero_where_certain(mu, sigma, best_y, xi=0.01):
    """A certain gain is still a gain"""
    return np.where(sigma > 0, formula(mu - best_y - xi, sigma), 0.0)


def partial_divides_by_zero(mu, sigma, best_y, xi=0.01):
    """holds NaN"""
    return formula(mu - best_y - xi, sigma)


def right_plain_loop(mu, sigma, best_y, xi=0.01):
    unit, gains = NormalDist(), [m - (best_y + xi) for m in mu]
    return [
        s * (g / s * unit.cdf(g / s) + unit.pdf(g / s)) if s > 0 else max(g, 0)
        for g, s in zip(gains, sigma)
    ]


def right_tiny_sigma(mu, sigma, best_y, xi=0.01):
    return formula(mu - best_y - xi, np.maximum(sigma, 1e-9))
