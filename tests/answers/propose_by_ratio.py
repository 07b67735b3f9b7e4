import numpy as np


def right_from_the_lesson(good, bad, rng, sample, density, n_candidates=24):
    candidates = sample(good, n_candidates, rng)
    return candidates[np.argmax(density(candidates, good) / density(candidates, bad))]


def wrong_difference(good, bad, rng, sample, density, n_candidates=24):
    """Use the ratio l / g"""
    x = sample(good, n_candidates, rng)
    return x[np.argmax(density(x, good) - density(x, bad))]


def wrong_upside_down(good, bad, rng, sample, density, n_candidates=24):
    """upside down"""
    x = sample(good, n_candidates, rng)
    return x[np.argmax(density(x, bad) / density(x, good))]


def wrong_samples_the_bad(good, bad, rng, sample, density, n_candidates=24):
    """around the good points"""
    x = sample(bad, n_candidates, rng)
    return x[np.argmax(density(x, good) / density(x, bad))]


def wrong_index(good, bad, rng, sample, density, n_candidates=24):
    """not its index"""
    x = sample(good, n_candidates, rng)
    return np.argmax(density(x, good) / density(x, bad))


def partial_last_tie(good, bad, rng, sample, density, n_candidates=24):
    """earliest candidate wins"""
    x = sample(good, n_candidates, rng)[::-1]
    return x[np.argmax(density(x, good) / density(x, bad))]


def partial_epsilon(good, bad, rng, sample, density, n_candidates=24):
    """tiny densities"""
    x = sample(good, n_candidates, rng)
    return x[np.argmax(density(x, good) / (density(x, bad) + 1e-12))]


def right_logarithms(good, bad, rng, sample, density, n_candidates=24):
    x = sample(centres=good, n=n_candidates, rng=rng)
    return x[np.argmax(np.log(density(x, centres=good)) - np.log(density(x, centres=bad)))]


def right_one_at_a_time(good, bad, rng, sample, density, n_candidates=24):
    candidates = [list(sample(good, 1, rng)[0]) for _ in range(n_candidates)]
    return max(candidates, key=lambda x: density([x], good)[0] / density([x], bad)[0])
