"""The life of a process that holds one student's code."""

import importlib
import os
import pickle
import random
import sys
import tempfile
from collections.abc import Iterable, Mapping
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

import numpy as np

from labcheck.answering import Answerer
from labkit.sandbox.channel import READY, REPLY, converse
from labkit.sandbox.programs import Importer, Program, add_notebook_builtins, run

# Taken now, because `np.random.seed = 42` is a common slip.
_SEEDERS = (random.seed, np.random.seed)


def warm_up(starter: Mapping[str, Program], modules: Iterable[str]) -> Importer:
    """Do the imports that every child would otherwise repeat."""
    importer = Importer(starter)
    add_notebook_builtins()
    for name in modules:
        importlib.import_module(name)
    return importer


def move_into(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, MPLCONFIGDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)


def serve(connection: Connection, importer: Importer) -> None:
    """Receive a submission, then answer the judge until it hangs up."""
    connection.send_bytes(READY)
    modules, programs = pickle.loads(connection.recv_bytes())
    importer.add(modules)
    loaded: dict[str, ModuleType] = {}

    def find(exercise: str) -> Any:
        if exercise not in loaded:
            # An answer that draws from the global generators gets the same grade every time.
            for seed in _SEEDERS:
                seed(0)
            # Dataclasses and pickle look a notebook's names up in `sys.modules`.
            notebook = sys.modules["__main__"] = ModuleType("__main__")
            error = run(programs[exercise], vars(notebook))
            if exercise not in vars(notebook):
                raise error or NameError(f"{exercise} is not defined")
            loaded[exercise] = notebook
        sys.modules["__main__"] = loaded[exercise]
        return getattr(loaded[exercise], exercise)

    answerer: Answerer = Answerer(find, lambda call: converse(connection, call, answerer.handle))
    while True:
        connection.send_bytes(REPLY + answerer.handle(connection.recv_bytes()[1:]))


def spawned_main(
    connection: Connection, scratch: str, starter: Mapping[str, Program], modules: list[str]
) -> None:
    try:
        importer = warm_up(starter, modules)
        move_into(scratch)
        serve(connection, importer)
    finally:
        os._exit(1)
