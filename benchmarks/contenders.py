"""Each optimiser behind one signature, with its default settings, and a timed run of one."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import optuna

from benchmarks.problems import Problem
from tuning_lib.optimize import minimize

Contender = Callable[[Problem, int], None]


@dataclass(frozen=True)
class Run:
    """`cpu` is the optimiser's own seconds: the time inside the objective is taken off."""

    best: float
    cpu: float


def run(contender: Contender, problem: Problem, seed: int) -> Run:
    scores, objective_seconds = [], []

    def recorded(params: dict[str, Any]) -> float:
        start = time.process_time()
        scores.append(problem.objective(params))
        objective_seconds.append(time.process_time() - start)
        return scores[-1]

    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        contender(replace(problem, objective=recorded), seed)
    cpu = time.process_time() - start - sum(objective_seconds)
    if len(scores) != problem.budget:
        raise RuntimeError(f"{problem.name}: {len(scores)} evaluations, not {problem.budget}")
    return Run(min(scores), cpu)


def our_bayes(problem: Problem, seed: int) -> None:
    minimize(problem.objective, problem.space, problem.budget, "bayes", seed)


def our_tpe(problem: Problem, seed: int) -> None:
    minimize(problem.objective, problem.space, problem.budget, "tpe", seed)


def run_optuna(sampler: optuna.samplers.BaseSampler, problem: Problem) -> None:
    def distribution(axis: Any) -> optuna.distributions.BaseDistribution:
        if isinstance(axis, list):
            return optuna.distributions.CategoricalDistribution(axis)
        low, high = axis.support()
        if axis.dist.name == "randint":
            return optuna.distributions.IntDistribution(int(low), int(high))
        return optuna.distributions.FloatDistribution(low, high, log=axis.dist.name == "loguniform")

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space = {name: distribution(axis) for name, axis in problem.space.items()}
    study = optuna.create_study(sampler=sampler)
    for _ in range(problem.budget):
        trial = study.ask(space)
        study.tell(trial, problem.objective(trial.params))


def optuna_gp(problem: Problem, seed: int) -> None:
    run_optuna(optuna.samplers.GPSampler(seed=seed), problem)


def optuna_tpe(problem: Problem, seed: int) -> None:
    run_optuna(optuna.samplers.TPESampler(seed=seed), problem)


def scikit_optimize(problem: Problem, seed: int) -> None:
    import skopt  # Here, so that the rest of this module works without it.

    def dimension(axis: Any) -> Any:
        if isinstance(axis, list):
            # By position, since scikit-optimize turns a list of mixed types into strings.
            return skopt.space.Categorical(range(len(axis)))
        low, high = axis.support()
        if axis.dist.name == "randint":
            return skopt.space.Integer(int(low), int(high))
        prior = "log-uniform" if axis.dist.name == "loguniform" else "uniform"
        return skopt.space.Real(float(low), float(high), prior)

    def objective(values: list[Any]) -> float:
        pairs = zip(problem.space.items(), values, strict=True)
        return problem.objective(
            {name: axis[v] if isinstance(axis, list) else v for (name, axis), v in pairs}
        )

    dimensions = [dimension(axis) for axis in problem.space.values()]
    skopt.gp_minimize(objective, dimensions, n_calls=problem.budget, random_state=seed)
