"""Times whole commands, as a user would run them."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str
    peak_mb: float


def timed(
    folder: Path, *command: object, statuses: Sequence[int] = (0,), weigh: bool = False
) -> Run:
    """With `weigh`, also sample the resident memory of the whole process tree."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        arguments = list(map(str, command))
        with subprocess.Popen(
            arguments, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=log
        ) as job:
            while weigh and job.poll() is None:
                peak = max(peak, _resident_bytes(job.pid))
                with contextlib.suppress(subprocess.TimeoutExpired):
                    job.wait(0.25)
        seconds = time.perf_counter() - start
        output.seek(0)
        log.seek(0)
        if job.returncode not in statuses:
            raise RuntimeError(
                f"{' '.join(arguments)} failed:\n{output.read()}{log.read()[-3000:]}"
            )
        return Run(seconds, output.read(), peak / 1e6)


def _resident_bytes(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total
