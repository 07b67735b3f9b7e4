"""Ends a child that passes its limits. Time spent waiting for a busy CPU is not counted."""

import contextlib
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

from labkit.sandbox.parents import kill_with_descendants
from labkit.sandbox.setting import BACKSTOP_FACTOR

TICK = 0.05
_AT_WORK = psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP


@dataclass
class Watch:
    """One child at work on one exercise."""

    pid: int
    messages: int = 0
    bytes_received: int = 0
    exceeded: str = ""
    """One of "time", "MemoryError" or "output"; or "backstop", which may not be its fault."""


class Watchdog:
    def __init__(self, seconds: float, memory_bytes: int, output_bytes: int) -> None:
        self._seconds, self._memory_bytes, self._output_bytes = seconds, memory_bytes, output_bytes
        self._watch: Watch | None = None
        self._lock = threading.Lock()
        threading.Thread(target=self._patrol, daemon=True).start()

    def watch(self, watch: Watch | None) -> None:
        with self._lock:
            self._watch = watch

    def _patrol(self) -> None:
        while True:
            time.sleep(TICK)
            if watch := self._watch:
                with contextlib.suppress(psutil.Error):
                    self._follow(watch)

    def _follow(self, watch: Watch) -> None:
        for exceeded in self._samples(watch):
            with self._lock:
                if self._watch is not watch:
                    return
                if exceeded:
                    watch.exceeded, self._watch = exceeded, None
                    kill_with_descendants(watch.pid)
                    return

    def _samples(self, watch: Watch) -> Iterator[str]:
        process = psutil.Process(watch.pid)
        first_cpu, first_memory, first_written = _usage(process)
        asleep, ticks = 0.0, 0
        while True:
            messages = watch.messages
            time.sleep(TICK)
            ticks += 1
            cpu, memory, written = _usage(process)
            if watch.messages == messages and process.status() not in _AT_WORK:
                asleep += TICK
            if cpu - first_cpu + asleep > self._seconds:
                yield "time"
            elif memory - first_memory > self._memory_bytes:
                yield "MemoryError"
            elif max(written - first_written, watch.bytes_received) > self._output_bytes:
                yield "output"
            else:
                yield "backstop" if ticks * TICK > BACKSTOP_FACTOR * self._seconds else ""


def _usage(process: psutil.Process) -> tuple[float, int, int]:
    times = process.cpu_times()
    try:
        counters = process.io_counters()
        written = getattr(counters, "write_chars", counters.write_bytes)
    except (AttributeError, psutil.AccessDenied):  # macOS has no such counters
        written = 0
    return times.user + times.system, process.memory_info().rss, written
