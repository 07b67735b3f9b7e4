"""Setting a submission aside, so that a newer one never destroys it."""

import itertools
import shutil
from pathlib import Path

from labkit.course import Course
from labkit.platforms.receipts import receipt_path


def set_aside(course: Course, student: str, lab: str) -> Path:
    """Move the submission and its receipt to `replaced/<student>/<lab>/<1, 2, ...>`."""
    shelf = course.root / "replaced" / student / lab
    shelf.mkdir(parents=True, exist_ok=True)
    place = next(path for n in itertools.count(1) if not (path := shelf / str(n)).exists())
    shutil.move(course.submission(student, lab), place)
    if (receipt := receipt_path(course, student, lab)).exists():
        shutil.move(receipt, place.with_suffix(".receipt.json"))
    return place
