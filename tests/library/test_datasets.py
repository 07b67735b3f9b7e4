import numpy as np
import pytest
from sklearn.feature_selection import f_classif

from tuning_lib.datasets import build_jobs, customer_churn


@pytest.mark.parametrize("make", [build_jobs, customer_churn])
class TestTables:
    def test_says_what_it_holds(self, make):
        table = make(120)
        assert table.description.startswith("Synthetic data: 120 ")
        assert table.X.shape == (len(table.y), len(table.feature_names)) == (120, 4)
        assert set(table.y) == set(range(len(table.class_names)))

    def test_the_seed_decides_the_rows(self, make):
        np.testing.assert_array_equal(make(seed=3).X, make(seed=3).X)
        np.testing.assert_array_equal(make(seed=3).y, make(seed=3).y)
        assert not np.array_equal(make(seed=3).X, make(seed=4).X)

    def test_no_rows_is_refused(self, make):
        with pytest.raises(ValueError, match="n_rows"):
            make(0)


def test_the_log_size_is_the_widest_feature_and_the_only_useless_one():
    jobs = build_jobs(5000)
    _, p_values = f_classif(jobs.X, jobs.y)
    assert jobs.X.std(axis=0).argmax() == 3
    assert (p_values < 0.001).tolist() == [True, True, True, False]


def test_about_one_customer_in_six_leaves():
    assert customer_churn(20_000).y.mean() == pytest.approx(1 / 6, abs=0.02)
