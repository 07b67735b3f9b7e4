"""Sends nbgrader's commands and the formgrader's buttons to the kit's own grader."""

from pathlib import Path

from labkit.nbgrader_hooks import configure

configure(get_config(), Path(__file__).resolve().parent)  # noqa: F821
