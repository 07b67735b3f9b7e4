import functools


def right_lambda(score, complexity, strength):
    return lambda params: -(complexity(params) * strength) + score(params)


def penalise(score, complexity, strength, params):
    return score(params) - (strength * complexity(params) if strength else 0)


def right_partial(score, complexity, strength):
    return functools.partial(penalise, score, complexity, strength)


def right_from_the_lesson(score, complexity, strength):
    return lambda params: score(params) - strength * complexity(params)


def wrong_adds(score, complexity, strength):
    """rewards complexity"""
    return lambda params: score(params) + strength * complexity(params)


def wrong_no_strength(score, complexity, strength):
    """ignores `strength`"""
    return lambda params: score(params) - complexity(params)


def wrong_scales(score, complexity, strength):
    """scales the score"""
    return lambda params: score(params) * (1 - strength * complexity(params))


def partial_floor_at_zero(score, complexity, strength):
    """may be negative"""
    return lambda params: max(0, score(params) - strength * complexity(params))


def partial_scores_twice(score, complexity, strength):
    """call it once"""

    def objective(params):
        print(score(params))
        return score(params) - strength * complexity(params)

    return objective
