"""Finds each exercise's answer: the notebook's if it is filled in, otherwise the module's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from labkit.errors import Held
from labkit.lab import Lab, check_cell_name, role_of
from labkit.sandbox.programs import Program
from labkit.submissions.contents import TypedCell
from labkit.submissions.modules import Modules
from labkit.submissions.programs import (
    END,
    IN_CODE,
    IN_TEXT,
    RELEASED,
    Block,
    Placed,
    Script,
    place,
)

WRITEFILE = re.compile(r"\s*%%(?:writefile|file) +(\S+\.py)\s*?\n")
_LOOKS_LIKE_CODE = re.compile(r"^(def|class|import|from) \w|^\w+ = ", re.MULTILINE)
_FENCE = re.compile(r"^```.*$", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    code: str
    readings: tuple[Program, ...]
    """What to run: as at its check cell and, if that differs, as at the notebook's end."""
    cell: TypedCell | None = None
    file: str = ""
    """The module that holds it, if no cell does."""


def find_answers(lab: Lab, cells: Sequence[TypedCell], modules: Modules) -> dict[str, Answer]:
    script = _script(lab, cells)
    found: dict[str, tuple[Placed, str, str]] = {}
    for exercise in lab.exercises:
        typed, in_module = script.answer(exercise.name), modules.answers.get(exercise.name)
        if typed and (typed.statement.nodes or not in_module):
            found[exercise.name] = typed, cells[typed.block].source, ""
        elif in_module:
            if files := modules.conflicts.get(exercise.name):
                raise Held(f"{files} answer {exercise.name} differently. Leave only one of them.")
            definition = in_module.definition
            imported = place(f"from {in_module.module} import {exercise.name}")
            root = imported if definition.statement.nodes else definition
            found[exercise.name] = root, definition.statement.text, in_module.file
    roots = {
        each.name: found[each.name][0]
        if each.name in found
        else place(f"from tuning_lib.{each.module} import {each.name}")
        for each in lab.exercises
    }
    answers = {}
    for name, (root, code, file) in found.items():
        if file:
            answers[name] = Answer(code, ((root.piece,),), file=file)
            continue
        stops = _check_position(name, cells, root.block), END
        first, last = (
            script.program(script.with_wrappers(name, root, stop), roots, stop) for stop in stops
        )
        differ = {piece.text for piece in first} != {piece.text for piece in last}
        answers[name] = Answer(code, (first, last) if differ else (first,), cells[root.block])
    return answers


def _script(lab: Lab, cells: Sequence[TypedCell]) -> Script:
    """Code cells come first, then text cells with code, then the release for what was deleted."""
    prose = {cell["source"] for cell in lab.release["cells"] if cell["cell_type"] == "markdown"}
    blocks = []
    for number, cell in enumerate(cells, 1):
        if cell.kind == "code":
            code, tier = ("" if WRITEFILE.match(cell.source) else cell.source), IN_CODE
        else:
            is_code = cell.source not in prose and _LOOKS_LIKE_CODE.search(cell.source)
            code, tier = (_FENCE.sub("", cell.source) if is_code else ""), IN_TEXT
        blocks.append(Block(f"cell {number}", code, tier))
    blocks += [
        Block("the lab's own cells", cell["source"], RELEASED)
        for cell in lab.release["cells"]
        if cell["cell_type"] == "code" and "answer" not in role_of(cell)
    ]
    return Script(blocks)


def _check_position(exercise: str, cells: Sequence[TypedCell], answer: int) -> int:
    later = range(answer + 1, len(cells))
    return next(
        (
            n
            for n in later
            if check_cell_name(exercise) in cells[n].ids
            or f'check("{exercise}")' in cells[n].source
        ),
        answer + 1,
    )
