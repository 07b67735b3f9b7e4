import numpy as np
import pytest

from labcheck import expect_close


@pytest.mark.exercise("upper_confidence_bound")
class TestUpperConfidenceBound:
    def test_worked_example(self, impl):
        """Adds kappa standard deviations to each mean."""
        expect_close(
            impl.upper_confidence_bound(np.array([0.8, 0.7]), np.array([0.01, 0.1]), kappa=3.0),
            [0.83, 1.0],
            mistakes={
                "This uses the variance, not the standard deviation.": [0.8003, 0.73],
                "This is the lower bound. Scores are maximised, so add.": [0.77, 0.4],
                "This ignores `kappa`.": [0.82, 0.9],
            },
        )
