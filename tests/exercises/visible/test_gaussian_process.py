import numpy as np
import pytest

from labcheck import expect, expect_close

X, Y = np.array([[0.0], [2.0]]), np.array([1.0, 3.0])


def halving_kernel(A, B):
    """The covariance halves with each unit of distance."""
    expect(np.ndim(A) == np.ndim(B) == 2, "`kernel` takes two arrays with one point in each row.")
    return 0.5 ** np.abs(np.asarray(A) - np.transpose(B))


def rounded_up_kernel(A, B):
    return np.where(np.equal(A, np.transpose(B)), 1.0, 1 + 1e-14)


def pair(result):
    expect(result is not None, "Did you forget `return`?")
    expect(np.iterable(result) and len(result) == 2, "Return the pair (mu, sigma).")
    return result


@pytest.mark.exercise("gp_posterior", forbid=["GaussianProcessRegressor"])
class TestGpPosterior:
    def test_worked_example(self, impl):
        """Gives the mean and standard deviation halfway between two observations."""
        mu, sigma = pair(impl.gp_posterior(X, Y, np.array([[1.0]]), halving_kernel, noise=0.0))
        expect_close(
            mu,
            [1.6],
            "The weights inverse(K) @ k are (0.4, 0.4) here.",
            mistakes={"Solve with K, and use `y` as it is, without centring it.": [2.0]},
        )
        expect_close(
            sigma,
            [np.sqrt(0.6)],
            "Return one standard deviation for each new point.",
            mistakes={
                "This is the variance, not the standard deviation.": [0.6],
                "Subtract k @ inverse(K) @ k from the prior variance, 1.": [np.sqrt(0.4)],
            },
        )

    def test_noise(self, impl):
        """With noise, trusts an observation only in part; far away, returns to the prior."""
        X_new = np.array([[0.0], [1.0], [90.0]])
        mu, sigma = pair(impl.gp_posterior(X, Y, X_new, halving_kernel, noise=0.75))
        expect_close(
            mu,
            [0.75, 1.0, 0.0],
            "Add `noise` to the diagonal of K only.",
            mistakes={
                "This ignores `noise`.": [1.0, 1.6, 0.0],
                "`noise` is already a variance: do not square it.": [0.80788177, 1.1034483, 0.0],
            },
        )
        variance = np.array([0.421875, 0.75, 1.0])
        expect_close(
            sigma,
            np.sqrt(variance),
            "Each new point has its own k, a column of kernel(X, X_new).",
            mistakes={"Do not add `noise` to sigma**2.": np.sqrt(variance + 0.75)},
        )

    def test_rounding(self, impl):
        """Gives sigma = 0 where rounding leaves the variance just below 0."""
        result = impl.gp_posterior(X[:1], Y[:1], np.array([[1e-9]]), rounded_up_kernel, noise=0.0)
        hint = "Clip the variance at 0 before you take its square root."
        expect_close(pair(result)[1], [0.0], hint, atol=1e-3)
