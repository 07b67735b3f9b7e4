"""`pytest tests/exercises` judges the reference; `--impl starter` judges the starter."""

import importlib
import sys
from pathlib import Path

from labcheck.plugin import impl, pytest_runtest_call, register_marks  # noqa: F401

COURSE = Path(__file__).resolve().parents[2]


def pytest_addoption(parser):
    parser.addoption("--impl", choices=["reference", "starter"], default="reference")


def pytest_configure(config):
    register_marks(config)


def pytest_collection_finish(session):
    starter = session.config.getoption("--impl", "reference") == "starter"
    sys.path.insert(0, str(COURSE / "starter" if starter else COURSE))
    # At once, because pytest rearranges the path before each test.
    importlib.import_module("tuning_lib")
