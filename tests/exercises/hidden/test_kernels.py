import functools

import numpy as np
import pytest
from sklearn.gaussian_process.kernels import RBF, Matern

from labcheck import expect_close

MATERN = functools.partial(Matern, nu=2.5)


@functools.cache
def case(oracle, n, m, dims, length_scale):
    """Two sets of points, the length-scale, and scikit-learn's matrix for them."""
    A, B = np.split(np.random.default_rng(31).uniform(-1, 1, size=(n + m, dims)), [n])
    return A, B, length_scale, oracle(length_scale)(A, B)


@functools.cache
def against_itself(oracle):
    A = np.random.default_rng(32).uniform(0, 3, size=(8, 3))
    return A, A, 1.7, oracle(1.7)(A)


@pytest.mark.exercise("rbf_kernel")
class TestRbfKernel:
    @pytest.mark.core
    def test_one_axis(self, impl):
        """Follows the formula on one axis, at another length-scale."""
        *arguments, expected = case(RBF, 4, 6, 1, 0.7)
        expect_close(impl.rbf_kernel(*arguments), expected)

    @pytest.mark.core
    def test_several_axes(self, impl):
        """Uses the Euclidean distance over all the axes."""
        *arguments, expected = case(RBF, 4, 4, 3, 1.3)
        expect_close(impl.rbf_kernel(*arguments), expected)

    def test_equal_points(self, impl):
        """Gives 1 for equal points when a set is compared with itself."""
        *arguments, expected = against_itself(RBF)
        expect_close(impl.rbf_kernel(*arguments), expected)


@pytest.mark.exercise("matern52_kernel")
class TestMatern52Kernel:
    @pytest.mark.core
    def test_one_axis(self, impl):
        """Follows the formula on one axis, at another length-scale."""
        *arguments, expected = case(MATERN, 4, 6, 1, 0.7)
        expect_close(impl.matern52_kernel(*arguments), expected)

    @pytest.mark.core
    def test_several_axes(self, impl):
        """Uses the Euclidean distance over all the axes."""
        *arguments, expected = case(MATERN, 4, 4, 3, 1.3)
        expect_close(impl.matern52_kernel(*arguments), expected)

    def test_equal_points(self, impl):
        """Gives 1, never NaN, for equal points when a set is compared with itself."""
        *arguments, expected = against_itself(MATERN)
        expect_close(impl.matern52_kernel(*arguments), expected)
