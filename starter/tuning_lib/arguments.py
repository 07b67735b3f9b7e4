"""Refuses bad arguments. The reference calls this; students need not."""


def require(condition: object, problem: str) -> None:
    """Raise `ValueError(problem)` unless `condition` holds."""
    if not condition:
        raise ValueError(problem)


def require_room(dimensions: int, budget: int) -> None:
    """Refuse a search of the unit cube that has no axis or no evaluation."""
    require(dimensions >= 1, "dimensions must be at least 1")
    require(budget >= 1, "budget must be at least 1")
