import math

import numpy as np


def breed(objective, population, budget, select, crossover, mutate, rng, slip=""):
    n = len(population)
    history = [(member, objective(member)) for member in population]
    old = history.copy()
    G = math.ceil((budget - n) / (n - 1))
    for g in range(G):
        fitness = [score for _, score in old]
        elite = max(old[::-1] if slip == "last of equals" else old, key=lambda pair: pair[1])
        if slip == "scores again":
            objective(elite[0])
        new = [old[0] if slip == "no elite" else elite]
        while len(new) < n and (len(history) < budget or slip == "whole generations"):
            a = old[select(fitness, rng)][0]
            b = a if slip == "one parent" else old[select(fitness, rng)][0]
            child = mutate(crossover(a, b, rng), (g + (slip == "from one")) / G, rng)
            new.append((child, objective(child)))
            history.append(new[-1])
        old = new
    return tuple(zip(*(old if slip == "last generation" else history)))


def right_pairs(*arguments):
    return breed(*arguments)


def right_whole_arrays(objective, population, budget, select, crossover, mutate, rng):
    points = members = np.array(population)
    scores = fitness = np.array([objective(member) for member in members])
    n = len(members)
    starts = range(n, budget, n - 1)
    for g, spent in enumerate(starts):
        parents = [members[[select(fitness, rng=rng), select(fitness, rng)]] for _ in range(n - 1)]
        children = [crossover(a, b, rng) for a, b in parents]
        children = [mutate(child, g / len(starts), rng) for child in children][: budget - spent]
        new_scores = [objective(child) for child in children]
        points, scores = np.vstack([points, children]), np.append(scores, new_scores)
        members = np.vstack([members[fitness.argmax()], children])
        fitness = np.append(fitness.max(), new_scores)
    return points, scores


def wrong_no_elite(*arguments):
    """the old one's best member"""
    return breed(*arguments, slip="no elite")


def wrong_scores_the_elite_again(*arguments):
    """evaluated twice"""
    return breed(*arguments, slip="scores again")


def wrong_one_parent(*arguments):
    """Call `select` twice"""
    return breed(*arguments, slip="one parent")


def wrong_returns_the_last_generation(*arguments):
    """the score of every evaluation"""
    return breed(*arguments, slip="last generation")


def partial_whole_generations(*arguments):
    """over the budget"""
    return breed(*arguments, slip="whole generations")


def partial_counts_from_one(*arguments):
    """g counted from 0"""
    return breed(*arguments, slip="from one")


def partial_last_of_equals(*arguments):
    """the first of equals"""
    return breed(*arguments, slip="last of equals")
