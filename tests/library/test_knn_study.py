"""The nearest-neighbour study, and the library's searches on it, against the reference figures."""

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import PredefinedSplit, cross_val_score

from tests.library.recipe import Recipe
from tuning_lib import knn_study
from tuning_lib.baselines import grid_search, random_search
from tuning_lib.genetic import evolve
from tuning_lib.knn_study import draw_rows, study_data, study_model, study_objective, study_settings
from tuning_lib.swarm import fly_swarm

BAYESIAN_WINNER = [0.6915988922119141, 0.616952657699585, 0.7194833159446716]

# Each run's evaluations, best score, best point, and the evaluation that first reached it.
RUNS = {
    "grid": (125, 0.765, [1.0, 0.0, 0.0], 101),
    "random": (60, 0.760, [0.9635745286941528, 0.022736191749572754, 0.21450555324554443], 19),
    "genetic": (71, 0.775, [0.684158933811726, 0.8542520117311853, 0.449274077446091], 55),
    "swarm": (72, 0.775, [0.7168641020373322, 0.9263848226724491, 0.4910913456188576], 60),
}
SEARCHES = {
    "grid": lambda: grid_search(study_objective, 3, 125),
    "random": lambda: random_search(study_objective, 3, 60, Recipe(101)),
    "genetic": lambda: evolve(study_objective, 3, 71, Recipe(42)),
    "swarm": lambda: fly_swarm(study_objective, 3, 72, Recipe(9)),
}
# Rows right, of 200, at each run's last twelve evaluations.
ENDINGS = {
    "random": [147, 149, 144, 150, 152, 152, 148, 149, 143, 145, 147, 144],
    "genetic": [155, 155, 155, 152, 152, 155, 151, 154, 154, 151, 151, 152],
    "swarm": [149, 149, 152, 155, 148, 151, 151, 152, 155, 151, 154, 153],
}


def rows_right(scores):
    return np.rint(200 * np.asarray(scores)).astype(int)


def test_generator():
    rng = Recipe(20240718)
    draws, states = zip(*((rng.random(), rng.state) for _ in range(3)), strict=True)
    assert states == (2114615919, 3164480380, 1812796421)
    assert draws == pytest.approx([0.492347, 0.736788, 0.422075], abs=5e-7)
    assert Recipe(20240718).uniform(1, 3, size=3) == pytest.approx(1 + 2 * np.array(draws))


def test_data():
    X, y = study_data()
    assert X.shape == (200, 2) and y.sum() == 100
    assert X.min(axis=0) == pytest.approx([-2.35, -1.05], abs=0.005)
    assert X.max(axis=0) == pytest.approx([6.09, 6.66], abs=0.005)
    assert X[0] == pytest.approx([1.938254, 3.657803], abs=5e-7)
    assert y[:10].tolist() == [0, 0, 1, 0, 0, 1, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("point", "score"),
    [
        ((0.20, 0.33, 0), 0.715),
        ((0.20, 0.33, 1), 0.720),
        ((0, 0, 0.5), 0.660),
        ((1, 0.00734181, 0.27927583), 0.780),
    ],
)
def test_objective(point, score):
    assert study_objective(point) == score


def test_k_is_rounded_then_made_odd():
    ks = [study_settings((a, 0, 0))[0] for a in (0, 0.4 / 48, 0.6 / 48, 2.4 / 48, 2.6 / 48, 1)]
    assert ks == [1, 1, 3, 3, 5, 49]


def test_objective_agrees_with_scikit_learn():
    X, y = study_data()
    corners = np.indices([2, 2, 2]).reshape(3, -1).T
    for point in [*corners, *np.random.default_rng(0).random((25, 3))]:
        scores = cross_val_score(study_model(point), X, y, cv=PredefinedSplit(np.arange(200) % 5))
        assert study_objective(point) == pytest.approx(scores.mean())


@pytest.mark.parametrize("point", [(0.5, 0.5), (0.5, 1.1, 0.5), (-0.1, 0, 0), (0, np.nan, 0)])
def test_bad_points_are_refused(point):
    with pytest.raises(ValueError, match="point"):
        study_objective(point)


@pytest.mark.parametrize("name", RUNS)
def test_reference_runs(name):
    evaluations, best, point, first = RUNS[name]
    points, scores = SEARCHES[name]()
    assert (len(scores), scores.max(), scores.argmax() + 1) == (evaluations, best, first)
    assert points[first - 1] == pytest.approx(point, abs=1e-12)
    if name == "grid":
        assert rows_right(scores).sum() == 18120
    else:
        assert rows_right(scores[-12:]).tolist() == ENDINGS[name]


def test_smaller_grids():
    assert [grid_search(study_objective, 3, n)[1].max() for n in (27, 64)] == [0.765, 0.770]


def test_heat_map():
    blend = BAYESIAN_WINNER[2]
    heat = rows_right(
        [[study_objective((a / 11, b / 29, blend)) for b in range(30)] for a in range(11, -1, -1)]
    )
    assert (heat.min(), heat.max()) == (130, 152)
    assert heat[0, :8].tolist() == [150, 150, 152, 151, 150, 149, 150, 150]
    sums = [4477, 4485, 4494, 4478, 4486, 4428, 4359, 4295, 4379, 4332, 4332, 3929]
    assert heat.sum(axis=1).tolist() == sums


def test_the_five_winners_are_alike_on_fresh_data():
    X, y = draw_rows(50_000, np.random.default_rng(0))
    winners = [BAYESIAN_WINNER, *(point for _, _, point, _ in RUNS.values())]
    scores = [study_model(point).fit(*study_data()).score(X, y) for point in winners]
    densities = stats.norm.pdf(X[:, None], knn_study.CLASS_MEANS, knn_study.CLASS_SPREADS)
    ceiling = np.mean(densities.prod(axis=2).argmax(axis=1) == y)
    three_errors = 3 * 0.0014
    assert min(scores) > 0.715 - three_errors and max(scores) < 0.718 + three_errors
    assert np.ptp(scores) < 0.003
    assert max(scores) < ceiling == pytest.approx(0.725, abs=three_errors)
