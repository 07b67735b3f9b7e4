import numpy as np
import pytest

from labcheck import expect, expect_equal

SPLITTERS = [
    "StratifiedKFold",
    "RepeatedStratifiedKFold",
    "StratifiedGroupKFold",
    "StratifiedShuffleSplit",
    "KFold",
    "train_test_split",
    "check_cv",
]


def deal(impl, y, n_folds, seed=0):
    folds = impl.stratified_folds(y, n_folds, np.random.default_rng(seed))
    expect(
        isinstance(folds, np.ndarray | list | tuple)
        and len(folds) == len(y)
        and all(np.isscalar(fold) and fold in range(n_folds) for fold in folds),
        "Return one fold number for each row, from 0 to n_folds - 1.",
    )
    return np.asarray(folds)


@pytest.mark.exercise("stratified_folds", forbid=SPLITTERS)
class TestStratifiedFolds:
    def test_classes_are_shared_out(self, impl):
        """Gives each fold its share of each class."""
        y = np.array([0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0])
        folds = deal(impl, y, 4)
        expect_equal(
            [sorted(y[folds == fold].tolist()) for fold in range(4)],
            [[0, 0, 1]] * 4,
            "These are the classes in each fold. Deal each class round the folds in turn.",
        )

    def test_fold_sizes(self, impl):
        """Keeps the folds the same size when the classes do not divide evenly."""
        folds = deal(impl, np.array([0, 0, 0, 0, 1, 1, 1, 1, 2]), 3)
        expect(folds.dtype.kind in "iu", "Fold numbers are integers. Use `dtype=int`.")
        expect_equal(
            [np.sum(folds == fold) for fold in range(3)],
            [3, 3, 3],
            "These are the folds' sizes. Start dealing each class where the last one stopped.",
        )

    def test_seeds(self, impl):
        """Gives the same folds for the same seed, and other folds for another."""
        y = np.arange(40) % 2
        first, again, other = (deal(impl, y, 4, seed) for seed in (1, 1, 2))
        expect((first == again).all(), "The same seed must give the same folds. Use only `rng`.")
        expect(
            ((first[:, None] == first) != (other[:, None] == other)).any(),
            "Two seeds put the same rows together. Shuffle the rows of each class with `rng`.",
        )
