import pytest

from ..visible.evolution_stand_ins import Flight


@pytest.mark.exercise("swarm_search")
def test_one_move(impl):
    """Stops after one move when the budget is just one more than the number of particles."""
    flight = Flight(3, [1.0, 3.0, 2.0, 4.0])
    flight.expect_history(impl.swarm_search(*flight.arguments()))
