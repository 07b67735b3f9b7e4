"""Prints how the library compares with Optuna, scikit-optimize and scikit-learn, as Markdown.

Install benchmarks/requirements.txt, then run `python -m benchmarks.optimisers`.
"""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.util import find_spec

from threadpoolctl import threadpool_limits

from benchmarks import contenders
from benchmarks.problems import DEVELOPMENT, HELD_OUT
from benchmarks.regret import Race, details, race, regret_summary, speed_up
from benchmarks.scoring_speed import grid_search_speed_up, neighbour_objective_speed_up

HEADER = ["| What | Against | Target | Measured |", "|---|---|---|---|"]
TPE_PROBLEMS = "Branin", "Ackley", "Hartmann-6", "Styblinski-Tang", "Levy"

# A part returns its rows of the table, and the races behind them.
Part = tuple[list[str], list[Race]]


def bayes(seeds: int) -> Part:
    if not all(map(find_spec, ["torch", "greenlet", "skopt"])):
        raise SystemExit("The peers are missing. Run: pip install -r benchmarks/requirements.txt")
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
        _row('`minimize(method="bayes")`, CPU time', peers, "4×", f"{speed_up(races):.1f}×"),
        _row(f"The same, median regret over {seeds} seeds", *regret, regret_summary(development)),
        _row("The same, on held-out problems", *regret, regret_summary(held_out)),
    ], races


def tpe(seeds: int) -> Part:
    problems = [replace(p, budget=500) for p in DEVELOPMENT + HELD_OUT if p.name in TPE_PROBLEMS]
    field = {"`tpe`": contenders.our_tpe, "`TPESampler`": contenders.optuna_tpe}
    races = race(problems, field, seeds)
    what = f'`minimize(method="tpe")`, 500 trials, CPU time, {seeds} seeds'
    measured = f"{speed_up(races):.1f}×, at {regret_summary(races)}"
    return [_row(what, "Optuna's TPE", "2×, at no worse regret", measured)], races


def scoring(_seeds: int) -> Part:
    grid, neighbours = grid_search_speed_up(), neighbour_objective_speed_up()
    return [
        _row("`grid_search_scratch`, 36 small trees", "`GridSearchCV`", "1.5×", f"{grid:.1f}×"),
        _row("The nearest-neighbour objective", "`cross_val_score`", "10×", f"{neighbours:.0f}×"),
    ], []


PARTS: dict[str, Callable[[int], Part]] = {"bayes": bayes, "tpe": tpe, "scoring": scoring}


def measure(seeds: int, parts: Iterable[str] = PARTS) -> list[Part]:
    with threadpool_limits(1):
        return [PARTS[name](seeds) for name in parts]


def rows(seeds: int = 20) -> list[str]:
    """Return the library's rows of the benchmark table, with the columns of `HEADER`."""
    return [row for part_rows, _ in measure(seeds) for row in part_rows]


def _row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="runs of each problem (default 20)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("--seeds must be at least 1")

    parts = measure(arguments.seeds, arguments.only)
    print(*HEADER, *(row for part_rows, _ in parts for row in part_rows), sep="\n")
    for _, races in parts:
        if races:
            print("\nMedian regret, runs stuck, mean CPU time:\n", *details(races), sep="\n")


if __name__ == "__main__":
    main()
