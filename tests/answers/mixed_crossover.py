import numpy as np


def cross(a, b, kinds, alpha, pick, whole=round):
    def value(name):
        if kinds[name] == "category":
            return pick([a[name], b[name]])
        blend = b[name] + alpha() * (a[name] - b[name])
        return whole(blend) if kinds[name] == "integer" else blend

    return {name: value(name) for name in sorted(a)}


def coin(rng):
    return lambda pair: pair[rng.random() < 0.5]


def right_coins_first(a, b, kinds, rng):
    coins = iter(rng.integers(2, size=len(kinds)))
    alpha = rng.uniform(0, 1)
    return cross(a, b, kinds, lambda: alpha, lambda pair: pair[next(coins)])


def right_numpy_scalars(a, b, kinds, rng):
    alpha = np.float64(1 - rng.random())
    return cross(a, b, kinds, lambda: alpha, coin(rng), lambda x: np.floor(x + 0.5).astype(int))


def right_from_the_lesson(a, b, kinds, rng):
    alpha = rng.random()
    child = {}
    for name, kind in kinds.items():
        if kind == "category":
            child[name] = (a, b)[rng.integers(2)][name]
        else:
            value = alpha * a[name] + (1 - alpha) * b[name]
            child[name] = round(value) if kind == "integer" else value
    return child


def wrong_alpha_for_each_axis(a, b, kinds, rng):
    """one alpha for the whole child"""
    return cross(a, b, kinds, rng.random, coin(rng))


def wrong_alpha_is_the_coin(a, b, kinds, rng):
    """Toss a new coin"""
    alpha = rng.random()
    return cross(a, b, kinds, lambda: alpha, lambda pair: pair[alpha < 0.5])


def partial_truncates(a, b, kinds, rng):
    """cuts towards zero"""
    alpha = rng.random()
    return cross(a, b, kinds, lambda: alpha, coin(rng), int)


def partial_whole_float(a, b, kinds, rng):
    """needs an int"""
    alpha = rng.random()
    return cross(a, b, kinds, lambda: alpha, coin(rng), np.round)


def partial_numpy_choice(a, b, kinds, rng):
    """turns mixed values into text"""
    alpha = rng.random()
    return cross(a, b, kinds, lambda: alpha, rng.choice)
