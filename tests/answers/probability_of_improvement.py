import math

import numpy as np
from scipy.stats import norm


def right_from_the_lesson(mu, sigma, best_y, xi=0.01):
    g = mu - best_y - xi
    return np.where(sigma > 0, norm.cdf(g / sigma), g > 0)


def wrong_minimises(mu, sigma, best_y, xi=0.01):
    """The sign is reversed"""
    return norm.cdf((best_y - mu - xi) / sigma)


def wrong_density(mu, sigma, best_y, xi=0.01):
    """This is the density"""
    return norm.pdf((mu - best_y - xi) / sigma)


def wrong_no_margin(mu, sigma, best_y, xi=0.01):
    """ignores `xi`"""
    return np.where(sigma > 0, norm.cdf((mu - best_y) / sigma), mu > best_y)


def partial_divides_by_zero(mu, sigma, best_y, xi=0.01):
    """holds NaN"""
    return norm.cdf((mu - best_y - xi) / sigma)


def partial_draw_improves(mu, sigma, best_y, xi=0.01):
    """A certain draw is no improvement"""
    g = mu - best_y - xi
    return np.where(sigma > 0, norm.cdf(g / sigma), g >= 0)


def right_plain_loop(mu, sigma, best_y, xi=0.01):
    target = best_y + xi
    return [
        0.5 * math.erfc((target - m) / s / math.sqrt(2)) if s else int(m > target)
        for m, s in zip(mu, sigma)
    ]


def right_masks(mu, sigma, best_y, xi=0.01):
    chance, unsure = (mu > best_y + xi).astype(float), sigma > 0
    chance[unsure] = norm.sf(best_y + xi, mu[unsure], sigma[unsure])
    return chance
