"""Picks out the code that an answer needs: its definition, and what that reads, and so on.

The rest of a notebook never runs, so demos cost nothing and a scratch cell can do no harm.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labkit.sandbox.programs import Piece, Program
from labkit.submissions.statements import Statement, statements_of

END = sys.maxsize
IN_CODE, IN_TEXT, RELEASED = range(3)


class Block(NamedTuple):
    """A cell or a module. A name is looked up in the lowest tier that binds it."""

    label: str
    code: str
    tier: int = IN_CODE


@dataclass(frozen=True, eq=False)
class Placed:
    statement: Statement
    block: int
    label: str
    tier: int

    @property
    def order(self) -> tuple[int, int, int]:
        return -self.tier, self.block, self.statement.line

    @property
    def piece(self) -> Piece:
        return Piece(self.label, self.statement.line, self.statement.text)


def place(code: str, label: str = "import") -> Placed:
    """Return a statement of the kit's own making, which runs before all others."""
    return Placed(statements_of(code)[0], -1, label, 99)


class Script:
    """The statements of one notebook or module."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.statements = [
            Placed(statement, number, block.label, block.tier)
            for number, block in enumerate(blocks)
            for statement in statements_of(block.code)
        ]
        self._binders: dict[str, list[Placed]] = defaultdict(list)
        for each in self.statements:
            for name in each.statement.binds:
                self._binders[name].append(each)
        self._changers_found: dict[str, list[Placed]] | None = None
        self._own = [
            each for each in self.statements if each.tier == IN_CODE and each.statement.nodes
        ]
        self._always = [each for each in self._own if each.statement.hides_bindings]

    def answer(self, name: str) -> Placed | None:
        """Return the filled-in definition that counts: the last that parses, or else the last."""
        filled = [
            each
            for each in self._binders[name]
            if each.tier < RELEASED
            and not each.statement.is_stub
            and not _imports_the_library(each.statement)
        ]
        return max(filled, default=None, key=_precedence)

    def with_wrappers(self, name: str, answer: Placed, until: int) -> list[Placed]:
        """Return `answer` and what then wraps it, as in `name = np.vectorize(name)`."""
        later = (each for each in self._binders[name] if answer.order < each.order)
        wrappers = (each for each in later if each.block < until and each.statement.wraps(name))
        return [answer, *wrappers]

    def defines(self, name: str) -> bool:
        return any(
            each.tier < RELEASED and not each.statement.is_import for each in self._binders[name]
        )

    def program(self, roots: Iterable[Placed], answers: dict[str, Placed], until: int) -> Program:
        """Return `roots` with all that they need, as a run that stops before block `until` has it.

        A name that is bound only later is taken from there. `answers` settles the exercises' names.
        """
        waiting = [*roots, *self._always]
        chosen = set(waiting)
        needed: set[str] = set()
        for placed in waiting:
            for name in sorted(placed.statement.reads - needed):
                needed.add(name)
                found = (
                    [answers[name]] if name in answers else self._providers(name, until, answers)
                )
                waiting += (each for each in found if each not in chosen)
                chosen.update(found)
        return tuple(each.piece for each in sorted(chosen, key=lambda each: each.order))

    def _providers(self, name: str, until: int, exercises: Collection[str]) -> list[Placed]:
        binders = [each for each in self._binders[name] if each.statement.nodes]
        tier = min((each.tier for each in binders), default=IN_CODE)
        binders = [each for each in binders if each.tier == tier]
        if tier == IN_CODE and all(each.block >= until for each in binders):
            until = END
        changers = self._changers(exercises)[name]
        # `plt.show()` and `np.random.seed(0)` call on a module, and are not needed to use it.
        if binders and all(each.statement.is_import for each in binders):
            changers = [each for each in changers if name in each.statement.stores_into]
        return [each for each in binders + changers if each.tier > IN_CODE or each.block < until]

    def _changers(self, exercises: Collection[str]) -> dict[str, list[Placed]]:
        """Return, for each name, the statements that may modify it without binding it."""
        if self._changers_found is None:
            self._changers_found = defaultdict(list)
            for each in self._own:
                for name in self._changed_by(each.statement, exercises):
                    self._changers_found[name].append(each)
        return self._changers_found

    def _changed_by(self, statement: Statement, exercises: Collection[str]) -> set[str]:
        changed = {*statement.stores_into, *statement.calls_on}
        function, passed = statement.bare_call
        for each in self._binders[function] if function not in exercises else ():
            if each.statement.is_definition:
                changed |= {*each.statement.changes_when_called, *filter(self._is_data, passed)}
        return changed

    def _is_data(self, name: str) -> bool:
        binders = self._binders[name]
        return bool(binders) and not any(each.statement.defines_a_function for each in binders)


def _precedence(placed: Placed) -> tuple[bool, bool, tuple[int, int, int]]:
    statement = placed.statement
    return statement.defines_a_function, bool(statement.nodes), placed.order


def _imports_the_library(statement: Statement) -> bool:
    return statement.is_import and "tuning_lib" in statement.text
