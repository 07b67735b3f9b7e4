"""How a sandbox is to be set up."""

from dataclasses import dataclass
from pathlib import Path

from labkit.sandbox.programs import Program

BACKSTOP_FACTOR = 20
"""The wall-clock limit, as a multiple of the limit on CPU time and sleep."""


@dataclass(frozen=True)
class Setting:
    """All that a parent is told. It holds no reference, no check and no student's work."""

    starter: dict[str, Program]
    modules: list[str]
    """What to import in advance."""
    confined: bool
    forked: bool
    private: list[Path]
    memory_bytes: int
    output_bytes: int
