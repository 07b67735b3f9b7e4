import numpy as np
import pytest

from labcheck import expect, expect_close

KEYS = ("confusion", "precision", "recall", "f1")


def expect_scores(impl, tn, fp, fn, tp, scores):
    rows = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], [tn, fp, fn, tp], axis=0)
    y_true, y_pred = np.random.default_rng(0).permutation(rows).T
    got = impl.confusion_scores(y_true, y_pred)
    expect(isinstance(got, dict) and set(KEYS) <= set(got), f"Return a dict with the keys {KEYS}.")
    expect_close(got["confusion"], [[tn, fp], [fn, tp]])
    if scores:
        expect_close([got[key] for key in KEYS[1:]], scores)


@pytest.mark.exercise("confusion_scores")
class TestConfusionScores:
    @pytest.mark.core
    def test_matrix(self, impl):
        """Counts the four outcomes on other labels."""
        expect_scores(impl, tn=6, fp=4, fn=1, tp=9, scores=None)

    @pytest.mark.core
    def test_scores(self, impl):
        """Finds precision, recall and F1 on other labels."""
        expect_scores(impl, tn=11, fp=7, fn=3, tp=5, scores=[5 / 12, 5 / 8, 1 / 2])

    def test_one_class(self, impl):
        """Gives a 2 by 2 matrix and three scores when a class is absent."""
        expect_scores(impl, tn=3, fp=0, fn=0, tp=0, scores=[0, 0, 0])
        expect_scores(impl, tn=1, fp=2, fn=0, tp=0, scores=[0, 0, 0])
        expect_scores(impl, tn=0, fp=0, fn=0, tp=1, scores=[1, 1, 1])


@pytest.mark.exercise("roc_auc")
class TestRocAuc:
    @pytest.mark.core
    def test_other_scores(self, impl):
        """Finds the share of pairs won on other scores."""
        y = np.array([1, 0, 0, 1, 0, 1, 0, 0])
        scores = np.array([0.35, 0.1, 0.8, 0.95, 0.4, 0.55, 0.2, 0.45])
        expect_close(impl.roc_auc(y, scores), 11 / 15)

    def test_any_numbers(self, impl):
        """Takes scores outside 0 to 1, and reports a ranking that is worse than chance."""
        y, scores = np.array([1, 1, 0, 1, 0]), np.array([-7.0, 3.0, 40.0, -2.5, 2.0])
        expect_close(impl.roc_auc(y, scores), 1 / 6)

    def test_many_ties(self, impl):
        """Counts every tied pair as half, and only pairs that are exactly equal."""
        y = np.array([0, 1, 1, 0, 1, 0, 0])
        scores = np.array([0.5, 0.5, 0.5, 0.5, 0.200001, 0.2, 0.5])
        expect_close(impl.roc_auc(y, scores), 6 / 12)
        expect_close(impl.roc_auc(y[:5], scores[:5]), 2 / 6)
