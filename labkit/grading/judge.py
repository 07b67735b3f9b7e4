"""Judges one submission. This process holds the checks, and runs none of the student's code."""

from collections.abc import Mapping

from labcheck.outcomes import CAUSES, Outcome
from labcheck.suite import Suite
from labkit.errors import Held
from labkit.grading.notebook import graded_notebook
from labkit.grading.scoring import score
from labkit.lab import Lab
from labkit.sandbox.box import Sandbox
from labkit.sandbox.programs import Program
from labkit.submissions.folder import Submission
from labkit.submissions.repairs import repairs_of
from labkit.submissions.work import Work, find_work
from labkit.verdict import ExerciseVerdict, Graded, Verdict


class SandboxFault(Exception):
    """The machine failed, so the submission gets no score."""


def judge(lab: Lab, submission: Submission, suite: Suite, sandbox: Sandbox) -> Graded:
    try:
        if submission.refusal:
            raise Held(submission.refusal)
        work = find_work(lab, submission.files)
    except Held as reason:
        return Graded(Verdict(held=str(reason)))
    outcomes = _best_outcomes(work, suite, sandbox)
    exercises = {
        each.name: ExerciseVerdict(
            score(outcomes[each.name], each.points),
            each.points,
            work.answers[each.name].code,
            outcomes[each.name],
        )
        if each.name in outcomes
        else ExerciseVerdict(0.0, each.points, "", [])
        for each in lab.exercises
    }
    verdict = Verdict("", repairs_of(lab, work), exercises, work.written)
    return Graded(verdict, graded_notebook(lab, work, verdict))


def _best_outcomes(work: Work, suite: Suite, sandbox: Sandbox) -> dict[str, list[Outcome]]:
    """Give a failing answer one more run if its notebook has a second reading, or if it crashed.

    A crash may have come from outside, such as from the system running short of memory.
    """
    modules, answers = work.modules.programs, work.answers
    first = _run(
        {name: each.readings[0] for name, each in answers.items()}, modules, suite, sandbox
    )
    doubtful = {
        name: answer.readings[-1]
        for name, answer in answers.items()
        if any(
            not each.passed and (len(answer.readings) > 1 or each.cause == CAUSES["crash"])
            for each in first[name]
        )
    }
    second = _run(doubtful, modules, suite, sandbox)
    return first | {
        name: outcomes
        for name, outcomes in second.items()
        if score(outcomes, 100) > score(first[name], 100)
    }


def _run(
    programs: Mapping[str, Program], modules: Mapping[str, Program], suite: Suite, sandbox: Sandbox
) -> dict[str, list[Outcome]]:
    outcomes: dict[str, list[Outcome]] = {name: [] for name in programs}
    with sandbox.holding(modules, programs):
        # Every visible check runs before any hidden one, as only their output is shown.
        for hidden in (False, True):
            for name, so_far in outcomes.items():
                if any(each.cause == CAUSES["time"] for each in so_far):
                    so_far += suite.forfeit(name, hidden, "time")
                    continue
                with sandbox.within_limits() as transport:
                    latest = suite.run(name, transport, hidden)
                so_far += latest
                if sandbox.fault:
                    raise SandboxFault(sandbox.fault)
                if any(each.cause == CAUSES["MemoryError"] for each in latest):
                    sandbox.restart()  # so that what it hoarded cannot starve the next exercise
    return outcomes
