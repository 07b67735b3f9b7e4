"""Grades a class: many judges at once, and one writer."""

import collections
import contextlib
import functools
import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from labkit.course import Course
from labkit.deadlines import load_deadlines
from labkit.errors import Held
from labkit.files import write_atomically
from labkit.grading.cluster import ClusterJudges
from labkit.grading.judges import Job, Judges
from labkit.grading.launch import Launch
from labkit.lab import Lab
from labkit.submissions.folder import Identity, Submission, is_unchanged, read_folder
from labkit.submissions.timestamp import read_timestamp
from labkit.verdict import Graded, Verdict

if TYPE_CHECKING:
    from labkit.gradebook.results import Result


@dataclass(frozen=True)
class Options:
    force: bool = False
    jobs: int | None = None
    sandbox: bool = True
    scheduler: str | None = None
    launched: Launch | None = None
    """A first judge, if the caller has started one early."""


class GradedClass(NamedTuple):
    results: list["Result"]
    regraded: set[str]
    """Whose work was new or had changed."""


@dataclass(frozen=True)
class _Done:
    student: str
    identity: Identity
    graded: Graded
    when: datetime | None


def grade_class(
    course: Course, lab: Lab, options: Options, students: Collection[str] | None = None
) -> GradedClass:
    """Grade what is new or changed, of `students` or of everyone.

    The notebook is written before its scores are committed, so a run that dies is simply rerun.
    """
    load_deadlines(course)  # a mistake there should stop the command now, not after the grading
    with course.sole_writer():
        folders = course.student_folders() if students is None else students
        handed_in = [each for each in folders if course.has_handed_in(each, lab.name)]
        seen = [each for each in handed_in if course.graded_notebook(each, lab.name).exists()]
        new = set(handed_in).difference(() if options.force else seen)
        judges, threads = _judges(Job(lab, options.sandbox, (course.root,)), options, len(new))
        with contextlib.closing(judges):
            # Imported only now, so that the judges warm up while nbgrader loads.
            from tqdm import tqdm

            from labkit.gradebook.book import open_book
            from labkit.gradebook.results import everyone, load_results
            from labkit.gradebook.writer import Writer
            from labkit.standing import sync_penalties

            with open_book(course) as book:
                writer = Writer(book, lab)
                settled = {s: graded for s, graded in writer.settled().items() if s not in new}
                due = [each for each in handed_in if _is_due(course, lab, each, settled.get(each))]
                # The rest of the class is read now, while the judges are still starting.
                rest = set(everyone(course, book) if students is None else students) - set(due)
                sync_penalties(course, lab, rest)
                results = load_results(course, lab, rest)
                grade = functools.partial(_grade, course, lab, judges.grade)
                bar = {"desc": lab.name, "total": len(due), "disable": None if due else True}
                for done in tqdm(_as_finished(grade, due, threads), unit=" submissions", **bar):
                    _keep_notebook(course, lab, done)
                    writer.record(done.student, done.identity, done.graded.verdict, done.when)
        sync_penalties(course, lab, set(due))
        results += load_results(course, lab, due)
    return GradedClass(sorted(results, key=lambda each: each.student), set(due))


def _is_due(course: Course, lab: Lab, student: str, graded: Identity | None) -> bool:
    folder = course.submission(student, lab.name)
    return graded is None or not is_unchanged(folder, lab.fingerprint, graded)


def _judges(job: Job, options: Options, new: int) -> tuple[Judges | ClusterJudges, int]:
    if options.scheduler:
        cluster = ClusterJudges(job, options.scheduler)
        return cluster, options.jobs or 2 * cluster.capacity
    jobs = options.jobs or _cores()
    others = [Launch() for _ in range(min(jobs, new) - 1)]
    return Judges(job, [options.launched or Launch(), *others]), jobs


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _grade(course: Course, lab: Lab, judge: Callable[[Submission], Graded], student: str) -> _Done:
    folder = course.submission(student, lab.name)
    submission = read_folder(folder)
    try:
        when = None if submission.refusal else read_timestamp(folder)
        graded = judge(submission)
    except Held as reason:
        when, graded = None, Graded(Verdict(held=str(reason)))
    return _Done(student, submission.identity(lab.fingerprint), graded, when)


def _as_finished(
    grade: Callable[[str], _Done], students: list[str], threads: int
) -> Iterator[_Done]:
    """Only a few submissions are in memory at once, however large the class."""
    waiting = collections.deque(students)
    running: set[Future[_Done]] = set()
    pool = ThreadPoolExecutor(threads)
    try:
        while waiting or running:
            while waiting and len(running) < 2 * threads:
                running.add(pool.submit(grade, waiting.popleft()))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (each.result() for each in finished)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _keep_notebook(course: Course, lab: Lab, done: _Done) -> None:
    path = course.graded_notebook(done.student, lab.name)
    stamp = path.with_name("timestamp.txt")
    if done.when:
        write_atomically(stamp, f"{done.when:%Y-%m-%d %H:%M:%S.%f} UTC")
    else:
        stamp.unlink(missing_ok=True)
    if done.graded.notebook:
        write_atomically(path, done.graded.notebook)
    else:
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            path.parent.rmdir()
