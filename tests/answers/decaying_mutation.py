import numpy as np


def right_centred_normal(x, progress, rng, sigma=0.1):
    return rng.normal(x, sigma - sigma * progress).clip(0, 1)


def right_plain_loop(x, progress, rng, sigma=0.1):
    return [min(1, max(0, each - sigma * (1 - progress) * rng.normal())) for each in x]


def right_from_the_lesson(x, progress, rng, sigma=0.1):
    return rng.normal(x, sigma * (1 - progress)).clip(0, 1)


def wrong_no_decay(x, progress, rng, sigma=0.1):
    """does not decay"""
    return np.clip(rng.normal(x, sigma), 0, 1)


def wrong_growing(x, progress, rng, sigma=0.1):
    """The noise grows"""
    return np.clip(rng.normal(x, sigma * progress), 0, 1)


def wrong_one_draw(x, progress, rng, sigma=0.1):
    """Draw one number for each"""
    return np.clip(x + rng.normal(0, sigma * (1 - progress)), 0, 1)


def partial_unclipped(x, progress, rng, sigma=0.1):
    """clip to [0, 1]"""
    return rng.normal(x, sigma * (1 - progress))


def partial_in_place(x, progress, rng, sigma=0.1):
    """`x` was changed"""
    x += rng.normal(0, sigma * (1 - progress), len(x))
    return np.clip(x, 0, 1)
