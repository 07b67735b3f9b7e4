import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier as Tree

from tuning_lib.fit_log import settings_tried
from tuning_lib.scoring import cv_scorer
from tuning_lib.search import (
    grid_search_scratch,
    iterations_to_threshold,
    penalised_objective,
    random_search_scratch,
    sample_log_uniform,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
CANCER, WINE = load_breast_cancer(return_X_y=True), load_wine(return_X_y=True)
SMALL = CANCER[0][:150], CANCER[1][:150]


def folds(cv=3):
    return StratifiedKFold(cv, shuffle=True, random_state=42)


class TestScorer:
    @pytest.mark.parametrize("table", [np.asarray, np.ndarray.tolist, sparse.coo_matrix])
    def test_equals_cross_val_score(self, table):
        X, y = table(WINE[0]), np.array(["a", "b", "c"])[WINE[1]].tolist()
        expected = cross_val_score(Tree(max_depth=2, random_state=1), X, y, cv=folds(4)).mean()
        assert cv_scorer(Tree, X, y, 4)({"max_depth": 2, "random_state": 1}) == expected

    def test_an_unseeded_classifier_gets_42(self):
        score = cv_scorer(Tree, *CANCER)
        by_seed = [score({"splitter": "random", "random_state": seed}) for seed in (42, 0)]
        assert score({"splitter": "random"}) == by_seed[0] != by_seed[1]

    def test_a_model_that_overwrites_its_rows_harms_no_later_score(self):
        score = cv_scorer(RidgeClassifier, *WINE)
        assert score({"copy_X": False}) == score({"copy_X": False}) == score({})

    def test_rows_and_labels_must_match(self):
        with pytest.raises(ValueError, match="inconsistent numbers of samples"):
            cv_scorer(Tree, WINE[0], WINE[1][:-1])


class TestGridSearch:
    def test_small_tree_study(self):
        grid = {"max_depth": [2, 4, 6], "min_samples_split": [2, 5], "random_state": [42]}
        tried = settings_tried(grid_search_scratch, Tree, grid, *SMALL)
        order = [(each["max_depth"], each["min_samples_split"]) for each in tried]
        assert order == [(2, 2), (2, 5), (4, 2), (4, 5), (6, 2), (6, 5)]
        scores = list(map(cv_scorer(Tree, *SMALL), tried))
        assert scores == pytest.approx([0.90, 0.90, 0.88, 0.88, 0.88, 0.88])
        best = {"max_depth": 2, "min_samples_split": 2, "random_state": 42}
        assert grid_search_scratch(Tree, grid, *SMALL) == (best, pytest.approx(0.90))

    @pytest.mark.parametrize(
        ("model", "grid", "data", "cv"),
        [
            (
                Tree,
                {"max_depth": [1, 4, 2], "min_samples_leaf": [9, 1], "random_state": [0]},
                CANCER,
                3,
            ),
            (KNeighborsClassifier, {"n_neighbors": range(9, 0, -4), "p": (2, 1, 3)}, WINE, 5),
            (SVC, {"C": np.array([0.1, 100, 1]), "gamma": [1.0, 1e-4, 1e-2]}, WINE, 4),
        ],
    )
    def test_agrees_with_scikit_learn(self, model, grid, data, cv):
        theirs = GridSearchCV(model(), grid, cv=folds(cv), refit=False).fit(*data)
        assert theirs.best_index_ > 0
        mine = grid_search_scratch(model, grid, *data, cv=cv)
        assert mine == (theirs.best_params_, theirs.best_score_)

    def test_settings_that_cannot_be_fitted_never_win(self):
        with pytest.warns(FitFailedWarning, match="max_depth"):
            params, _ = grid_search_scratch(Tree, {"max_depth": [-1, 2, 0]}, *SMALL)
        assert params == {"max_depth": 2}

    @pytest.mark.parametrize("values", [[], 3, "gini", stats.uniform()])
    def test_values_must_be_listed(self, values):
        with pytest.raises(ValueError, match=r"param_grid\['criterion'\]"):
            grid_search_scratch(Tree, {"criterion": values}, *SMALL)


class TestRandomSearch:
    @settings(seeded, max_examples=10)
    @given(n_iter=st.integers(1, 5), seed=st.integers(0, 2**32 - 1))
    def test_returns_the_first_best_of_n_iter_draws(self, n_iter, seed):
        dists = {"max_depth": range(1, 4), "ccp_alpha": stats.uniform(0, 0.1), "criterion": "gini"}
        arguments = Tree, dists, n_iter, *SMALL, 3, seed
        tried = settings_tried(random_search_scratch, *arguments)
        score = cv_scorer(Tree, *SMALL)
        best = max(tried, key=score)
        assert len(tried) == n_iter
        assert random_search_scratch(*arguments) == ({k: best[k] for k in dists}, score(best))

    def test_values_keep_their_types(self):
        dists = {"max_features": ["sqrt", 0.5, None, 1]}
        tried = settings_tried(random_search_scratch, Tree, dists, 25, *SMALL)
        assert {repr(each["max_features"]) for each in tried} == {"'sqrt'", "0.5", "None", "1"}

    @pytest.mark.parametrize(
        ("dists", "n_iter", "named"), [({"max_depth": []}, 1, "param_dists"), ({}, 0, "n_iter")]
    )
    def test_bad_arguments(self, dists, n_iter, named):
        with pytest.raises(ValueError, match=named):
            random_search_scratch(Tree, dists, n_iter, *SMALL)


@pytest.mark.parametrize(
    ("search", "named"),
    [
        (grid_search_scratch, "param_grid"),
        (lambda model, space, X, y: random_search_scratch(model, space, 4, X, y), "param_dists"),
    ],
)
class TestBothSearches:
    def test_data_frames(self, search, named):
        X, y = load_wine(return_X_y=True, as_frame=True)
        X.index = y.index = X.index[::-1]

        def on_two_columns(max_depth):
            keep = make_column_transformer(("passthrough", ["alcohol", "proline"]))
            return make_pipeline(keep, Tree(max_depth=max_depth, random_state=42))

        space = {"max_depth": [1, 3]}
        assert search(on_two_columns, space, X, y) == search(Tree, space, WINE[0][:, [0, 12]], y)

    def test_no_finite_score(self, search, named):
        with pytest.warns(FitFailedWarning), pytest.raises(ValueError, match=named):
            search(Tree, {"max_depth": [-1]}, *SMALL)


class TestSmallTools:
    @seeded
    @given(st.lists(st.floats(-1e6, 1e6), min_size=1), st.floats(0, 1), st.floats(0, 1))
    def test_threshold_invariants(self, history, one, other):
        low, high = sorted([one, other])
        count = iterations_to_threshold(history, high)
        assert type(count) is int
        assert 1 <= iterations_to_threshold(history, low) <= count <= np.argmax(history) + 1
        assert iterations_to_threshold(np.maximum.accumulate(history), high) == count

    def test_failed_trials_count_but_never_reach_the_threshold(self):
        assert iterations_to_threshold([np.nan, np.inf, 0.5, -np.inf, 1.0], 0.9) == 5

    @pytest.mark.parametrize(("low", "high"), [(1e-8, 1e3), (2.0, 3.0)])
    def test_log_uniform_follows_scipy(self, low, high):
        draws = sample_log_uniform(low, high, 5000, np.random.default_rng(0))
        assert stats.kstest(draws, stats.loguniform(low, high).cdf).pvalue > 0.01

    @pytest.mark.parametrize(
        ("function", "arguments", "named"),
        [
            (iterations_to_threshold, ([], 0.9), "history"),
            (iterations_to_threshold, ([np.nan, np.inf], 0.9), "history"),
            (iterations_to_threshold, ([[1.0]], 0.9), "history"),
            (iterations_to_threshold, ([1.0], 95), "fraction"),
            (sample_log_uniform, (0, 1, 3, None), "low"),
            (sample_log_uniform, (2, 1, 3, None), "high"),
            (penalised_objective, (len, len, -1), "strength"),
        ],
    )
    def test_bad_arguments(self, function, arguments, named):
        with pytest.raises(ValueError, match=named):
            function(*arguments)
