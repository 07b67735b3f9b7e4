"""What `grade` tells the instructor, as sentences or as JSON."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from labkit.gradebook.results import Result
from labkit.lab import Lab

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def as_json(results: Sequence[Result]) -> list[dict[str, Any]]:
    return [
        {
            "student": result.student,
            "status": result.status,
            "reason": result.reason,
            "exercises": {
                mark.name: {"score": mark.score, "max_score": mark.max_score}
                for mark in result.exercises
            },
            "blank": result.blank,
            "repairs": result.repairs,
            "to_mark": [mark.name for mark in result.to_mark],
        }
        for result in results
    ]


def as_lines(lab: Lab, results: Sequence[Result], regraded: Collection[str]) -> Iterator[str]:
    """List whoever was graded in this run or is held, then sum up the class."""
    listed = [each for each in results if each.student in regraded or each.status == "held"]
    width = max((len(each.student) for each in listed), default=0)
    for result in listed:
        # File names come from students, and must not steer the terminal.
        first, *rest = (_CONTROL.sub("?", line) for line in _about(lab, result))
        yield f"{_CONTROL.sub('?', result.student):{width}}  {first}"
        yield from (f"{'':{width}}    {line}" for line in rest)
    counts = Counter(each.status for each in results)
    unchanged = sum(each.status == "graded" and each.student not in regraded for each in results)
    yield (
        f"{lab.name}: {counts['graded']} graded ({unchanged} unchanged), "
        f"{counts['held']} held, {counts['missing']} missing."
    )
    if to_mark := sum(len(each.to_mark) for each in results):
        yield f"Answers to mark by hand: {to_mark}. `tuning-lab open` starts the formgrader."


def _about(lab: Lab, result: Result) -> Iterator[str]:
    if result.status != "graded":
        yield f"{result.status.upper()}: {result.reason}"
        return
    earned = sum(mark.score or 0 for mark in result.exercises)
    possible = sum(each.points for each in lab.exercises)
    yield f"{round(earned, 2):5g} / {possible:g}" + ("  (blank)" if result.blank else "")
    yield from result.repairs
    for mark in result.to_mark:
        if mark.changed:
            yield f"The answer to {mark.name} has changed since it was marked. Look at it again."
