"""The Python files of a submission: edited starter modules, and the student's own."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from labkit.building.library import module_name
from labkit.errors import Held
from labkit.lab import Lab
from labkit.sandbox.programs import Piece, Program
from labkit.submissions.contents import has_conflict
from labkit.submissions.programs import END, Block, Placed, Script

_COPY_SUFFIX = re.compile(r"( \(\d+\)|-\d+| copy)?\.py(\.txt)?$", re.IGNORECASE)


@dataclass(frozen=True)
class ModuleAnswer:
    module: str
    file: str
    definition: Placed


@dataclass
class Modules:
    programs: dict[str, Program] = field(default_factory=dict)
    """What to run for each importable name that is not simply the starter's."""
    answers: dict[str, ModuleAnswer] = field(default_factory=dict)
    conflicts: dict[str, str] = field(default_factory=dict)
    """The files that answer one exercise in different ways."""


def starter_programs(starter: Mapping[str, str]) -> dict[str, Program]:
    return {module_name(path): (Piece(path, 1, text),) for path, text in starter.items()}


def read_modules(lab: Lab, files: Mapping[str, str]) -> Modules:
    modules = Modules()
    homes = {each.name: f"tuning_lib.{each.module}" for each in lab.exercises}
    unedited = {text.strip() for text in lab.starter.values()}
    starter = starter_programs(lab.starter)
    # Shallow paths last, so that they win over copies in subfolders.
    for file in sorted(files, key=lambda name: (-name.count("/"), name)):
        text, path = files[file], PurePosixPath(file)
        if text.strip() in unedited or path.name in ("__init__.py", "conftest.py"):
            continue
        if has_conflict(text):
            raise Held(f"{file} holds merge-conflict markers. Ask for a mended copy.")
        script = Script([Block(path.name, text)])
        name = _importable_name(path, script, homes)
        answers = {each: found for each in homes if (found := script.answer(each))}
        for exercise, definition in answers.items():
            _add_answer(modules, exercise, ModuleAnswer(name, file, definition))
        holds_answers = name.startswith("tuning_lib") or answers
        own = _definitions(script, answers) if holds_answers else _everything(script)
        # Over the starter's text, which mends a deleted import or an older handout.
        modules.programs[name] = (*modules.programs.get(name, starter.get(name, ())), *own)
    return modules


def _importable_name(path: PurePosixPath, script: Script, homes: Mapping[str, str]) -> str:
    stem = _COPY_SUFFIX.sub("", path.name)
    if "tuning_lib" in path.parent.parts:
        inside = path.parent.parts[path.parent.parts.index("tuning_lib") :]
        return ".".join([*inside, stem])
    defined = {home for exercise, home in homes.items() if script.defines(exercise)}
    if len(defined) == 1 and stem.lower().endswith(next(iter(defined)).rpartition(".")[2]):
        return defined.pop()
    return re.sub(r"\W", "_", stem)


def _add_answer(modules: Modules, exercise: str, answer: ModuleAnswer) -> None:
    other = modules.answers.setdefault(exercise, answer)
    if other.definition.statement.text != answer.definition.statement.text:
        modules.conflicts[exercise] = f"{other.file} and {answer.file}"


def _everything(script: Script) -> Program:
    return tuple(each.piece for each in script.statements if each.statement.nodes)


def _definitions(script: Script, answers: dict[str, Placed]) -> Program:
    """Return the definitions and constants with what they need, and none of the trial runs."""
    roots = [
        each
        for each in script.statements
        if each.statement.nodes
        and not each.statement.is_stub
        and not each.statement.binds & answers.keys()
        and (each.statement.is_definition or _is_constant(each))
    ]
    return script.program([*roots, *answers.values()], answers, END)


def _is_constant(placed: Placed) -> bool:
    (node, *_) = placed.statement.nodes
    return isinstance(node, ast.Assign) and not any(isinstance(n, ast.Call) for n in ast.walk(node))
