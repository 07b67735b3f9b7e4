import numpy as np
import pytest

from labcheck import expect_close


@pytest.mark.exercise("upper_confidence_bound")
class TestUpperConfidenceBound:
    @pytest.mark.core
    def test_other_inputs(self, impl):
        """Gives mu + kappa * sigma on other inputs."""
        mu, sigma = np.random.default_rng(11).uniform(0.1, 3, size=(2, 9))
        expect_close(impl.upper_confidence_bound(mu, sigma, kappa=1.3), mu + 1.3 * sigma)
