"""Runs a lesson's `record` cells with the reference library, so that demos need no answers."""

import os
import subprocess
import sys

from labkit.building.lesson import Lesson
from labkit.building.library import Library
from labkit.course import Course
from labkit.errors import KitError
from labkit.files import digest, write_atomically

_RUNNER = """
import contextlib, json, sys
scope = {}
with contextlib.redirect_stdout(sys.stderr):
    exec(sys.stdin.buffer.read(), scope)
json.dump(scope[sys.argv[1]], sys.stdout, default=lambda array: array.tolist())
"""


def recorded_files(course: Course, lesson: Lesson, library: Library) -> dict[str, str]:
    files = {}
    for name, code in lesson.records.items():
        kept = course.state / "recorded" / f"{digest(name, code, library.sources)}.json"
        if not kept.exists():
            write_atomically(kept, _run(course, lesson.name, name, code))
        files[f"data/{name}.json"] = kept.read_text("utf-8")
    return files


def _run(course: Course, lab: str, name: str, code: str) -> bytes:
    done = subprocess.run(
        [sys.executable, "-B", "-c", _RUNNER, name],
        input=code.encode(),
        capture_output=True,
        cwd=course.root,
        env=os.environ | {"PYTHONPATH": str(course.root), "OPENBLAS_NUM_THREADS": "1"},
    )
    if done.returncode:
        problem = done.stderr.decode(errors="replace")
        raise KitError(f"lessons/{lab}.md: the cell that records {name} failed.\n{problem}")
    return done.stdout
