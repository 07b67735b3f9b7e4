"""Small synthetic tables. Every row is generated from a seed; none records anything real."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tuning_lib.arguments import require


@dataclass(frozen=True)
class Table:
    """Features `X`, one row a case, and labels `y`, which index `class_names`."""

    X: np.ndarray
    y: np.ndarray
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]
    description: str


def build_jobs(n_rows: int = 300, seed: int = 0) -> Table:
    """Return synthetic timings of build jobs, labelled by operating system.

    The size of the log says nothing about the label, yet has by far the largest numbers.
    """
    require(n_rows >= 1, "n_rows must be at least 1")
    rng = np.random.default_rng(seed)
    typical_seconds = np.array([[4, 30, 100], [6, 38, 170], [10, 62, 135]])
    system = rng.choice(3, size=n_rows, p=[0.5, 0.2, 0.3])
    seconds = typical_seconds[system] * rng.lognormal(0, [0.35, 0.25, 0.2], size=(n_rows, 3))
    log_bytes = rng.uniform(20_000, 90_000, size=n_rows)
    return Table(
        X=np.column_stack([seconds.round(1), log_bytes.round()]),
        y=system,
        feature_names=("checkout (s)", "install (s)", "tests (s)", "log size (bytes)"),
        class_names=("Linux", "macOS", "Windows"),
        description=f"Synthetic data: {n_rows} generated build jobs, by operating system.",
    )


def customer_churn(n_rows: int = 600, seed: int = 0) -> Table:
    """Return synthetic subscribers, labelled 1 if they left. About one in six does.

    The log-odds of leaving are linear in the features, so logistic regression is the true model.
    """
    require(n_rows >= 1, "n_rows must be at least 1")
    rng = np.random.default_rng(seed)
    months = rng.integers(1, 73, size=n_rows)
    fee = rng.uniform(20, 110, size=n_rows).round(2)
    calls = rng.poisson(1.5, size=n_rows)
    on_contract = rng.random(n_rows) < 0.4
    log_odds = -2.6 - 0.045 * months + 0.028 * fee + 0.55 * calls - 1.4 * on_contract
    return Table(
        X=np.column_stack([months, fee, calls, on_contract]),
        y=(rng.random(n_rows) < expit(log_odds)).astype(int),
        feature_names=("months subscribed", "monthly fee", "support calls", "on a contract"),
        class_names=("stayed", "left"),
        description=f"Synthetic data: {n_rows} generated customers, and whether they left.",
    )
