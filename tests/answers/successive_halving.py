import numpy as np


def right_from_the_lesson(evaluate, candidates, schedule):
    alive = range(len(candidates))
    for n, resource in schedule:
        scores = {i: evaluate(candidates[i], resource) for i in alive[:n]}
        alive = sorted(scores, key=lambda i: (-scores[i], i))
    return candidates[alive[0]], scores[alive[0]]


def wrong_minimises(evaluate, candidates, schedule):
    """Higher is better"""
    best, score = right_masks(lambda c, r: -evaluate(c, r), candidates, schedule)
    return best, -score


def wrong_ranks_once(evaluate, candidates, schedule):
    """Rank the survivors again"""
    ranked = sorted(candidates, key=lambda c: -evaluate(c, schedule[0][1]))
    for n, resource in schedule[1:]:
        scores = [evaluate(c, resource) for c in ranked[:n]]
    return ranked[0], scores[0]


def wrong_best_of_any_round(evaluate, candidates, schedule):
    """Only the last round's scores"""
    seen = []

    def recording(candidate, resource):
        seen.append((candidate, evaluate(candidate, resource)))
        return seen[-1][1]

    right_masks(recording, candidates, schedule)
    return max(seen, key=lambda pair: pair[1])


def partial_ties_by_last_ranking(evaluate, candidates, schedule):
    """whatever the last ranking was"""
    for n, resource in schedule:
        scored = sorted(((c, evaluate(c, resource)) for c in candidates[:n]), key=lambda p: -p[1])
        candidates = [candidate for candidate, _ in scored]
    return scored[0]


def right_masks(evaluate, candidates, schedule):
    scores = np.zeros(len(candidates))
    for n, resource in schedule:
        alive = np.argsort(-scores, kind="stable")[:n]
        scores = np.full(len(candidates), -np.inf)
        for i in alive[::-1]:
            scores[i] = evaluate(candidates[i], resource)
    return candidates[np.argmax(scores)], scores.max()


def right_drops_the_worst(evaluate, candidates, schedule):
    alive, scores = list(candidates), []
    for n, resource in schedule:
        while len(alive) > n:
            worst = len(scores) - 1 - scores[::-1].index(min(scores))
            del alive[worst], scores[worst]
        scores = [evaluate(candidate=each, resource=resource) for each in alive]
    return [alive[scores.index(max(scores))], max(scores)]
