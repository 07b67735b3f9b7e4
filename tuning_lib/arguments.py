"""Refuses bad arguments. The reference calls this; students need not."""


def require(condition: object, problem: str) -> None:
    """Raise `ValueError(problem)` unless `condition` holds."""
    if not condition:
        raise ValueError(problem)
