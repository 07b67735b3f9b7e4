"""Takes a small and a large class through the teaching week, and times the other commands."""

import json
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import Sampler
from benchmarks.timing import timed

SIZES = 300, 3000


def teaching_week(sampler: Sampler, work: Path) -> Iterator[str]:
    """Yield a Markdown table of each command's time and of its process tree's peak memory."""
    lab = sampler.lab.name
    steps = [
        ["import", lab, "download.zip"],
        ["grade", lab],
        ["feedback", lab],
        ["report", lab],
        ["export", lab, "-o", "grades.csv"],
        ["build"],
        ["check"],
        ["bundle", lab],
        ["doctor"],
        ["init", "new-course"],
        ["demo", "demo-course"],
    ]
    columns = []
    for size in SIZES:
        course = sampler.course(work / f"class-{size}", 0)
        with zipfile.ZipFile(course.root / "download.zip", "w") as download:
            for number in range(size):
                name = f"sample{number}_{1000 + number}_{9000 + number}_{lab}.ipynb"
                download.writestr(name, json.dumps(sampler.notebook(number)))
        # `export` and `check` exit with 1 here: nothing is marked, and the starter is blank.
        runs = [
            timed(course.root, "tuning-lab", *step, statuses=(0, 1), weigh=True) for step in steps
        ]
        if f"{size} graded" not in runs[1].output:
            raise RuntimeError(runs[1].output[-2000:])
        columns.append(runs)
        shutil.rmtree(course.root)
    yield "| Command | " + " | ".join(f"{size:,} students" for size in SIZES) + " |"
    yield "|---" * (len(SIZES) + 1) + "|"
    for (command, *_), *runs in zip(steps, *columns, strict=True):
        cells = (f"{run.seconds:.1f} s, {run.peak_mb:.0f} MB" for run in runs)
        yield f"| `{command}` | {' | '.join(cells)} |"
    week = (
        sum(run.seconds for run in runs[:5]) / size
        for size, runs in zip(SIZES, columns, strict=True)
    )
    yield (
        "| `import` to `export`, a submission | "
        + " | ".join(f"{1000 * each:.0f} ms" for each in week)
        + " |"
    )
