import math

import numpy as np
from scipy.spatial.distance import cdist, pdist


def right_plain_loop(population):
    centroid = [sum(column) / len(population) for column in zip(*population)]
    return sum(math.dist(row, centroid) for row in population) / len(population)


def right_scipy(population):
    return cdist(population, np.mean(population, axis=0, keepdims=True)).mean()


def right_from_the_lesson(population):
    centroid = np.mean(population, axis=0)
    return np.mean([math.dist(member, centroid) for member in population])


def wrong_pairwise(population):
    """between pairs"""
    return pdist(population).mean()


def wrong_root_mean_square(population):
    """Take each root first"""
    return np.sqrt(np.var(population, axis=0).sum())


def wrong_scalar_centroid(population):
    """The centroid is a point"""
    return np.linalg.norm(population - np.mean(population), axis=1).mean()


def partial_arrays_only(population):
    """also in a list of lists"""
    return np.linalg.norm(population - population.mean(axis=0), axis=1).mean()
