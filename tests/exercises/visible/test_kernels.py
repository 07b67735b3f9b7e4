import numpy as np
import pytest

from labcheck import expect_close

LIBRARY_KERNELS = ["RBF", "Matern", "rbf_kernel", "pairwise_kernels"]
ORIGIN, FIVE_AWAY = np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]])
TWO_POINTS, THREE_POINTS = np.array([[0.0], [1.0]]), np.array([[0.0], [1.0], [3.0]])
LAYOUT = "Entry [i, j] compares row i of `A` with row j of `B`."


@pytest.mark.exercise("rbf_kernel", forbid=LIBRARY_KERNELS)
class TestRbfKernel:
    def test_worked_example(self, impl):
        """Gives exp(-2) for two points that are two length-scales apart."""
        expect_close(
            impl.rbf_kernel(ORIGIN, FIVE_AWAY, 2.5),
            [[np.exp(-2)]],
            "The distance from (0, 0) to (3, 4) is 5.",
            mistakes={
                "The 2 in the denominator is missing.": [[np.exp(-4)]],
                "Square the distance.": [[np.exp(-0.4)]],
                "Square the length-scale.": [[np.exp(-5)]],
                "The minus sign is missing.": [[np.exp(2)]],
                "Put brackets round the whole denominator.": [[np.exp(-78.125)]],
            },
            atol=0,
        )

    def test_matrix(self, impl):
        """Has a row for each point of A and a column for each point of B."""
        expect_close(
            impl.rbf_kernel(TWO_POINTS, THREE_POINTS, 1.0),
            [[1, 0.60653066, 0.011108997], [0.60653066, 1, 0.13533528]],
            LAYOUT,
        )


@pytest.mark.exercise("matern52_kernel", forbid=LIBRARY_KERNELS)
class TestMatern52Kernel:
    def test_worked_example(self, impl):
        """Gives 7 * exp(-3) where r is 3."""
        expect_close(
            impl.matern52_kernel(ORIGIN, FIVE_AWAY, 5 * np.sqrt(5) / 3),
            [[7 * np.exp(-3)]],
            "The distance from (0, 0) to (3, 4) is 5, and r is sqrt(5) * 5 / length_scale.",
            mistakes={
                "The factor sqrt(5) is missing from r.": [[0.76899311]],
                "This is Matérn 3/2: the term r**2 / 3 is missing.": [[4 * np.exp(-3)]],
                "Use the distance in r, not the squared distance.": [[91 * np.exp(-15)]],
                "Divide r**2 by 3.": [[13 * np.exp(-3)]],
            },
        )

    def test_matrix(self, impl):
        """Has a row for each point of A and a column for each point of B."""
        expect_close(
            impl.matern52_kernel(TWO_POINTS, THREE_POINTS, 1.0),
            [[1, 0.52399411, 0.027723422], [0.52399411, 1, 0.13866022]],
            LAYOUT,
        )
