"""What grading found in one submission. The gradebook stores it as JSON."""

import json
from dataclasses import dataclass, field

from labcheck.outcomes import Outcome


@dataclass(frozen=True)
class ExerciseVerdict:
    score: float
    max_score: float
    code: str
    """The student's answer as they wrote it; empty if the exercise is blank."""
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Verdict:
    held: str = ""
    """Why a person must look. If set, there are no scores."""
    repairs: list[str] = field(default_factory=list)
    exercises: dict[str, ExerciseVerdict] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    """Each written question's answer; empty if there is certainly none."""

    @property
    def answers(self) -> dict[str, str]:
        return {name: each.code for name, each in self.exercises.items()} | self.written

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Verdict":
        fields = json.loads(text)
        for name, each in fields["exercises"].items():
            outcomes = [Outcome(**outcome) for outcome in each.pop("outcomes")]
            fields["exercises"][name] = ExerciseVerdict(**each, outcomes=outcomes)
        return cls(**fields)


@dataclass(frozen=True)
class Graded:
    verdict: Verdict
    notebook: bytes = b""
    """The graded notebook; empty if the work is held."""
