import numpy as np
import pytest

from labcheck import expect, expect_close

X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0], [0.0, 3.0]])
Y = np.array([1, 1, 0, 1])


def w_then_b(got):
    expect(isinstance(got, tuple | list) and len(got) == 2, "Return the pair `(w, b)`.")
    w, b = got
    expect(np.ndim(w) == 1 and np.ndim(b) == 0, "`w` has shape (d,), and `b` is one number.")
    return [*w, b]


@pytest.mark.exercise(
    "fit_logistic", forbid=["LogisticRegression", "LogisticRegressionCV", "SGDClassifier"]
)
class TestFitLogistic:
    def test_one_step(self, impl):
        """Takes one step downhill from w = 0 and b = 0."""
        expect_close(
            w_then_b(impl.fit_logistic(X, Y, 0.4, 1)),
            [0.25, 0.2, 0.1],
            "These are w[0], w[1] and b. At the start every p is 0.5.",
            mistakes={
                "This sums over the rows. Divide by n.": [1.0, 0.8, 0.4],
                "This goes uphill. Subtract the gradient.": [-0.25, -0.2, -0.1],
                "This ignores `learning_rate`.": [0.625, 0.5, 0.25],
                "`b` never moves.": [0.25, 0.2, 0.0],
                "Update `w` and `b` from the same p.": [0.25, 0.2, 0.0530652],
            },
            atol=1e-6,
        )

    def test_three_steps_with_a_penalty(self, impl):
        """Repeats the step, and penalises the weights but not the intercept."""
        expect_close(
            w_then_b(impl.fit_logistic(X, Y, 0.4, 3, l2=0.5)),
            [0.4414172, 0.301253, 0.1682672],
            "These are w[0], w[1] and b. Find p afresh at every step.",
            mistakes={
                "This ignores `l2`.": [0.55599, 0.3841822, 0.1613097],
                "The term l2 * w is not divided by n.": [0.525396, 0.3618827, 0.1630014],
                "The intercept is not penalised.": [0.4423377, 0.3037262, 0.1251069],
                "This is one step too few.": [0.3731617, 0.2724582, 0.1439569],
                "This is one step too many.": [0.4818309, 0.312668, 0.1843522],
            },
            atol=1e-6,
        )

    def test_huge_log_odds(self, impl):
        """Copes with huge values of X w + b."""
        expect_close(
            w_then_b(impl.fit_logistic(np.array([[-100.0], [100.0]]), np.array([0, 1]), 1.0, 2)),
            [50.0, 0.0],
            "After one step X w + b is ±5000, which overflows `exp`. Use `expit` for the sigmoid.",
        )
