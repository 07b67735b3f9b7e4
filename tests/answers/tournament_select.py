import numpy as np


def right_plain_loop(scores, rng, size=3):
    winner = None
    for _ in range(size):
        entrant = int(rng.random() * len(scores))
        if winner is None or scores[entrant] > scores[winner]:
            winner = entrant
    return winner


def right_max_with_a_key(scores, rng, size=3):
    return max(rng.choice(len(scores), size), key=lambda i: scores[i])


def right_from_the_lesson(scores, rng, size=3):
    entrants = rng.choice(len(scores), size)
    return max(entrants, key=lambda i: scores[i])


def wrong_place_among_entrants(scores, rng, size=3):
    """not its place among the entrants"""
    return np.argmax(np.asarray(scores)[rng.integers(len(scores), size=size)])


def wrong_minimises(scores, rng, size=3):
    """Scores are maximised"""
    return min(rng.choice(len(scores), size), key=lambda i: scores[i])


def wrong_always_the_best(scores, rng, size=3):
    """Draw `size` entrants"""
    return np.argmax(scores)


def wrong_without_replacement(scores, rng, size=3):
    """with replacement"""
    return max(rng.permutation(len(scores))[:size], key=lambda i: scores[i])


def partial_lowest_index(scores, rng, size=3):
    """not the lowest index"""
    return max(sorted(rng.choice(len(scores), size)), key=lambda i: scores[i])
