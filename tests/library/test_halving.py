"""Halving against scikit-learn and the published brackets, and its invariants."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import loguniform
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import HalvingRandomSearchCV, ParameterSampler, cross_val_score
from sklearn.naive_bayes import GaussianNB

from tuning_lib.halving import halving_schedule, hyperband, hyperband_brackets, successive_halving

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
seeds, factors = st.integers(0, 2**32 - 1), st.integers(2, 5)


def cost(schedule):
    return sum(n * resource for n, resource in schedule)


def test_reference_schedule():
    schedule = halving_schedule(27, 40, 1200, factor=3)
    assert schedule == [(27, 40), (9, 120), (3, 360), (1, 1080)]
    assert cost(schedule) == 4320
    assert cost(halving_schedule(27, 1200, 1200)) == 32_400


@pytest.mark.parametrize(
    "sizes", [(27, 40, 1200, 3), (20, 60, 1797, 3), (11, 50, 1000, 2), (17, 100, 400, 4)]
)
def test_schedule_matches_scikit_learn_on_digits(sizes):
    n_candidates, least, most, factor = sizes
    search = HalvingRandomSearchCV(
        GaussianNB(),
        {"var_smoothing": loguniform(1e-6, 1)},
        n_candidates=n_candidates,
        min_resources=least,
        max_resources=most,
        factor=factor,
        cv=2,
        random_state=0,
    ).fit(*load_digits(return_X_y=True))
    rounds = list(zip(search.n_candidates_, search.n_resources_, strict=True))
    assert halving_schedule(*sizes) == rounds


def test_survivors_and_winner_match_scikit_learn_on_breast_cancer():
    X, y = load_breast_cancer(return_X_y=True)
    model = partial(GradientBoostingClassifier, max_depth=1, random_state=0)
    space, scoring = {"learning_rate": loguniform(0.05, 3)}, {"scoring": "neg_log_loss", "cv": 2}
    search = HalvingRandomSearchCV(
        model(),
        space,
        n_candidates=10,
        resource="n_estimators",
        min_resources=2,
        max_resources=20,
        random_state=0,
        **scoring,
    ).fit(X, y)
    evaluated = []

    def evaluate(params, n_estimators):
        evaluated.append((n_estimators, params["learning_rate"]))
        return cross_val_score(model(n_estimators=n_estimators, **params), X, y, **scoring).mean()

    candidates = list(ParameterSampler(space, 10, random_state=0))
    winner, score = successive_halving(evaluate, candidates, halving_schedule(10, 2, 20))
    theirs = [(p["n_estimators"], p["learning_rate"]) for p in search.cv_results_["params"]]
    assert sorted(evaluated) == sorted(theirs)
    assert winner["learning_rate"] == search.best_params_["learning_rate"]
    assert score == pytest.approx(search.best_score_)


def test_brackets_for_a_resource_of_81():
    assert hyperband_brackets(1, 81) == [
        [(81, 1), (27, 3), (9, 9), (3, 27), (1, 81)],
        [(34, 3), (11, 9), (3, 27), (1, 81)],
        [(15, 9), (5, 27), (1, 81)],
        [(8, 27), (2, 81)],
        [(5, 81)],
    ]


@seeded
@given(st.integers(1, 500), st.integers(1, 50), st.integers(0, 5000), factors)
def test_schedule_keeps_its_limits_and_is_as_long_as_they_allow(n, least, extra, factor):
    schedule = halving_schedule(n, least, least + extra, factor)
    assert schedule[0] == (n, least)
    assert all(n * least <= k * r < 2 * n * least and r <= least + extra for k, r in schedule)
    assert factor ** len(schedule) > n or schedule[-1][1] * factor > least + extra


@seeded
@given(st.integers(1, 50), st.integers(0, 5000), factors)
def test_brackets_end_at_the_maximum_and_cost_about_the_same(least, extra, factor):
    most = least + extra
    brackets = hyperband_brackets(least, most, factor)
    assert [len(each) for each in brackets] == list(range(len(brackets), 0, -1))
    for schedule in brackets:
        assert schedule[-1][1] == most
        assert all(n >= 1 and resource >= least for n, resource in schedule)
        assert 0.5 <= cost(schedule) / (len(brackets) * most) <= 1.5


@seeded
@given(st.lists(st.integers(-5, 5), min_size=1, max_size=60), factors)
def test_halving_finds_the_first_best_when_rankings_hold(qualities, factor):
    schedule, spent = halving_schedule(len(qualities), 1, 64, factor), []

    def evaluate(candidate, resource):
        spent.append(resource)
        return qualities[candidate] - resource

    result = successive_halving(evaluate, list(range(len(qualities))), schedule)
    assert result == (np.argmax(qualities), max(qualities) - schedule[-1][1])
    assert sum(spent) == cost(schedule)


@seeded
@given(seeds, st.integers(1, 40), factors)
def test_hyperband_returns_the_best_full_evaluation(seed, most, factor):
    brackets, calls = hyperband_brackets(1, most, factor), []

    def evaluate(x, resource):
        calls.append((resource, math.sin(9 * x * resource), x))
        return calls[-1][1]

    halve = partial(successive_halving, evaluate)
    winner, score = hyperband(lambda r: r.random(), halve, brackets, np.random.default_rng(seed))
    assert (most, score, winner) == max(calls)
    assert sum(resource for resource, _, _ in calls) == sum(map(cost, brackets))


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("n_candidates", lambda: halving_schedule(0, 1, 9)),
        ("min_resource", lambda: halving_schedule(9, 0, 9)),
        ("min_resource", lambda: halving_schedule(9, 10, 9)),
        ("factor", lambda: halving_schedule(9, 1, 9, factor=1)),
        ("factor", lambda: halving_schedule(9, 1, 9, factor=2.5)),
        ("min_resource", lambda: hyperband_brackets(0, 9)),
        ("min_resource", lambda: hyperband_brackets(10, 9)),
        ("factor", lambda: hyperband_brackets(1, 9, factor=1)),
        ("schedule", lambda: successive_halving(max, [1], [])),
        ("schedule", lambda: successive_halving(max, [1], [(1, 1), (0, 3)])),
        ("candidates", lambda: successive_halving(max, [1, 2], [(3, 1)])),
        ("evaluate", lambda: successive_halving(lambda c, r: math.nan, [1], [(1, 1)])),
        ("brackets", lambda: hyperband(None, None, [], None)),
    ],
)
def test_bad_arguments_are_named(name, call):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call()
