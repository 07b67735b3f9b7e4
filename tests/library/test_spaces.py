"""Axes and spaces, against scipy's own distributions."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tuning_lib.baselines import grid_search
from tuning_lib.spaces import Space

POSITIONS = np.linspace(0.013, 0.987, 23)
MIXED = Space(
    {
        "rate": stats.loguniform(1e-3, 10),
        "solver": "lbfgs",
        "depth": stats.randint(-2, 5),
        "kind": ["a", None, (8, 8)],
        "count": stats.poisson(4),
        "shift": stats.norm(1, 2),
    }
)


def values(source, positions):
    space = Space({"x": source})
    return [space.params(np.array([u]))["x"] for u in positions]


@pytest.mark.parametrize(
    "distribution",
    [
        stats.uniform(-3, 5),
        stats.uniform(scale=2, loc=1),
        stats.loguniform(1e-5, 100),
        stats.loguniform(1, 10, scale=3),
        stats.reciprocal(a=2, b=50),
        stats.randint(3, 12),
        stats.randint(0, 10**12, loc=5),
    ],
)
def test_the_quick_families_agree_with_scipy(distribution):
    assert values(distribution, POSITIONS) == pytest.approx(distribution.ppf(POSITIONS), rel=1e-9)
    assert values(distribution, [0, 1]) == list(distribution.support())


@pytest.mark.parametrize(
    "distribution",
    [stats.norm(2, 3), stats.expon(), stats.loguniform(1, 10, loc=-5), stats.poisson(30)],
)
def test_other_families_follow_their_quantiles_and_stay_finite(distribution):
    assert values(distribution, POSITIONS) == pytest.approx(distribution.ppf(POSITIONS), abs=0.01)
    assert values(distribution, [0, 1]) == pytest.approx(distribution.ppf([1e-4, 1 - 1e-4]))


@pytest.mark.parametrize("source", [[4, 5, 6], (4, 5, 6), range(4, 7), np.array([4, 5, 6])])
def test_listed_values_have_equal_bins(source):
    assert values(source, [0, 0.33, 0.34, 0.66, 0.67, 1]) == [4, 4, 5, 5, 6, 6]


def test_only_sorted_numbers_are_ordered():
    lists = [[1, 10, 100], [0.5, 0.1], [1, 3, 2], ["a", "b"], [1, 2, None, 4]]
    assert Space(dict(zip("abcde", lists, strict=True))).n_choices == [0, 0, 3, 2, 4]


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(st.floats(0, 1), min_size=5, max_size=5).map(np.array))
def test_a_setting_leads_back_to_its_snapped_point(point):
    params = MIXED.params(point)
    assert MIXED.point(params) == pytest.approx(MIXED.snap(point), abs=1e-9)
    assert MIXED.params(MIXED.snap(point)) == params


def test_categories_are_all_the_same_distance_apart():
    space = Space({"x": stats.uniform(0, 1), "kind": list("abc")})
    features = space.features(np.array([[0.5, 0.0], [0.5, 0.5], [0.5, 1.0]]))
    gaps = [np.linalg.norm(a - b) for a, b in itertools.combinations(features, 2)]
    assert gaps == pytest.approx([1, 1, 1])
    assert space.feature_axes.tolist() == [0, 1, 1, 1]


def test_a_continuous_grid_is_the_plain_grid_search():
    space = Space({name: stats.uniform(0, 1) for name in "abc"})
    assert np.array_equal(list(space.grid(125)), grid_search(sum, 3, 125)[0])


def test_a_grid_covers_the_categories_first():
    space = Space({"x": stats.loguniform(1, 100), "kind": list("abcde")})
    tried = [tuple(space.params(point).values()) for point in space.grid(19)]
    assert tried == [(pytest.approx(x), kind) for x in (1, 10, 100) for kind in "abcde"]


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ([], "at least one value"),
        ({1, 2}, "must be a list"),
        (stats.norm, "frozen"),
        (stats.Normal(), "frozen"),
        (stats.multivariate_normal([0, 0]), "frozen"),
        (stats.uniform([0, 1], 1), "single numbers"),
        (stats.uniform(1, -1), "does not allow"),
        (stats.uniform(1, 0), "does not allow"),
        (stats.loguniform(0, 1), "does not allow"),
        (stats.randint(3, 3), "does not allow"),
        (stats.loguniform(1, np.inf), "finite bounds"),
        (stats.randint(1, np.inf), "finite bounds"),
    ],
)
def test_a_bad_axis_is_named(source, problem):
    with pytest.raises(ValueError, match=rf"space\['depth'\] .*{problem}"):
        Space({"depth": source})
