"""How the library compares with Optuna, scikit-optimize and scikit-learn."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec

from threadpoolctl import threadpool_limits

from benchmarks import contenders
from benchmarks.grading import Row
from benchmarks.problems import DEVELOPMENT, HELD_OUT
from benchmarks.regret import Race, race, regret_summary, speed_up
from benchmarks.scoring_speed import grid_search_speed_up, neighbour_objective_speed_up

TPE_PROBLEMS = "Branin", "Ackley", "Hartmann-6", "Styblinski-Tang", "Levy"

# A part returns its rows of the table, and the races behind them.
Part = tuple[list[Row], list[Race]]


def bayes(seeds: int) -> Part:
    if not all(map(find_spec, ["torch", "greenlet", "skopt"])):
        raise SystemExit("The peers are missing. `benchmarks/run` installs them.")
    import torch

    torch.set_num_threads(1)
    field = {
        "`bayes`": contenders.our_bayes,
        "`GPSampler`": contenders.optuna_gp,
        "scikit-optimize": contenders.scikit_optimize,
    }
    races = race(DEVELOPMENT + HELD_OUT, field, seeds)
    peers = "the faster of Optuna's `GPSampler` and scikit-optimize"
    regret = "the better of those two", "half, and no more runs stuck"
    development, held_out = races[: len(DEVELOPMENT)], races[len(DEVELOPMENT) :]
    return [
        ('`minimize(method="bayes")`, CPU time', peers, "4×", f"{speed_up(races):.1f}×"),
        (f"The same, median regret over {seeds} seeds", *regret, regret_summary(development)),
        ("The same, on held-out problems", *regret, regret_summary(held_out)),
    ], races


def tpe(seeds: int) -> Part:
    problems = [replace(p, budget=500) for p in DEVELOPMENT + HELD_OUT if p.name in TPE_PROBLEMS]
    field = {"`tpe`": contenders.our_tpe, "`TPESampler`": contenders.optuna_tpe}
    races = race(problems, field, seeds)
    what = f'`minimize(method="tpe")`, 500 trials, CPU time, {seeds} seeds'
    measured = f"{speed_up(races):.1f}×, at {regret_summary(races)}"
    return [(what, "Optuna's TPE", "2×, at no worse regret", measured)], races


def scoring(_seeds: int) -> Part:
    grid, neighbours = grid_search_speed_up(), neighbour_objective_speed_up()
    return [
        ("`grid_search_scratch`, 36 small trees", "`GridSearchCV`", "1.5×", f"{grid:.1f}×"),
        ("The nearest-neighbour objective", "`cross_val_score`", "10×", f"{neighbours:.0f}×"),
    ], []


PARTS: dict[str, Callable[[int], Part]] = {"bayes": bayes, "tpe": tpe, "scoring": scoring}


def measure(name: str, seeds: int) -> Part:
    with threadpool_limits(1):
        return PARTS[name](seeds)
