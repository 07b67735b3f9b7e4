"""Picks out the code that an answer needs: its definition, and what that reads, and so on.

The rest of a notebook never runs, so demos cost nothing and a scratch cell can do no harm.
"""

import bisect
import builtins
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labkit.sandbox.programs import Piece, Program
from labkit.submissions.changes import Changes
from labkit.syntax.statements import Statement, statements_of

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
        self._changers: dict[str, list[Placed]] | None = None
        self._own = [
            each for each in self.statements if each.tier == IN_CODE and each.statement.nodes
        ]
        given = (each.statement for each in self.statements if each.tier == RELEASED)
        self._demos = {each.text for each in given if each.is_step}
        self._aliased = {each.statement.alias_of for each in self._own}
        self._hiding = [each for each in self._own if each.statement.hides_bindings]

    @property
    def names(self) -> list[str]:
        return [name for name, binders in self._binders.items() if binders]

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

    def imports_between(self, name: str, answer: Placed, until: int) -> list[str]:
        """Return the modules from which `name` is imported after `answer`, before block `until`."""
        return [
            each.statement.imported_from
            for each in self._binders[name]
            if each.statement.is_import and answer.order <= each.order and each.block < until
        ]

    def defines(self, name: str) -> bool:
        return any(
            each.tier < RELEASED and not each.statement.is_import for each in self._binders[name]
        )

    def program(
        self, roots: Iterable[Placed], answers: Mapping[str, Placed], until: int
    ) -> Program:
        """Return `roots` with all that they need, as a run that stops before block `until` has it.

        A name that is bound only later is taken from there. `answers` settles the exercises' names.
        """
        waiting = [*roots, *(each for each in self._hiding if each.block < until)]
        chosen = set(waiting)
        histories: dict[str, _History] = {}
        for placed in waiting:
            own_name = [name for name in placed.statement.binds if answers.get(name) is placed]
            for name in (*placed.statement.reads, *own_name):
                if name not in histories:
                    histories[name] = self._history(name, answers, until)
                found = histories[name].take_for(placed)
                waiting += (each for each in found if each not in chosen)
                chosen.update(found)
        return tuple(each.piece for each in sorted(chosen, key=lambda each: each.order))

    def touching(self, program: Program, until: int, exercises: Collection[str]) -> list[Placed]:
        """Return all that uses the objects made by `program`, and so might change them unseen."""
        pieces = set(program)
        steps = [each for each in self._own if each.block < until and each.statement.is_step]
        objects = {name for each in steps if each.piece in pieces for name in each.statement.binds}
        uses = (each for each in steps if objects and each.statement.reads & objects)
        return [each for each in uses if each.statement.reads.isdisjoint(exercises)]

    def revises(self, program: Program, since: int, answers: Mapping[str, Placed]) -> bool:
        """Whether anything from block `since` on, the lab's demos aside, alters what it reads."""
        pieces = set(program)
        reads = {name for e in self.statements if e.piece in pieces for name in e.statement.reads}
        reads.update(name for name, answer in answers.items() if answer.piece in pieces)
        shaping = (e for n in reads for e in (*self._binders[n], *self._changers_of(n, answers)))
        return any(
            each.tier == IN_CODE and each.block >= since and each.statement.text not in self._demos
            for each in (*shaping, *self._hiding)
        )

    def _history(self, name: str, answers: Mapping[str, Placed], until: int) -> "_History":
        if name in answers:
            return _History(self._answer_in_full(name, answers, until), [])
        providers = sorted(set(self._providers(name, answers, until)), key=lambda each: each.order)
        fresh = [n for n, each in enumerate(providers) if n and self._starts_afresh(each, name)]
        return _History(providers, fresh)

    def _answer_in_full(self, name: str, answers: Mapping[str, Placed], until: int) -> list[Placed]:
        """Return an answer and what adds to it: `name = np.vectorize(name)`, `name.calls = 0`."""
        answer = answers[name]
        extras = [each for each in self._binders[name] if each.statement.wraps(name)]
        extras += (e for e in self._changers_of(name, answers) if name in e.statement.stores_into)
        later = [each for each in extras if answer.order < each.order and each.block < until]
        earlier = [e for e in self._binders[name] if e.tier == IN_CODE and e.order < answer.order]
        earlier = [e for e in earlier if e.statement.is_definition and not e.statement.is_stub]
        # An earlier version lives on under another name, or if this one is only a fallback.
        if answer.statement.is_definition and name not in self._aliased:
            earlier = []
        return [*earlier, answer, *later]

    def _providers(self, name: str, answers: Mapping[str, Placed], until: int) -> list[Placed]:
        binders = [each for each in self._binders[name] if each.statement.nodes]
        if not any(each.tier == IN_CODE and each.block < until for each in binders):
            # A later `sum = 0` or `stats = {}` is not what the answer meant by that name.
            given = [each for each in binders if each.tier == RELEASED and each.statement.is_import]
            if until != END and (given or name in vars(builtins)):
                binders = given
            else:
                until = END
        tier = min((each.tier for each in binders), default=IN_CODE)
        binders = [each for each in binders if each.tier == tier]
        binders = [each for each in binders if tier > IN_CODE or each.block < until]
        changers = [each for each in self._changers_of(name, answers) if each.block < until]
        imports = [each for each in binders if each.statement.is_import]
        if imports and all(name in each.statement.imports for each in binders):
            # `plt.show()`, or a demo that repeats the import, is not needed to use a module.
            binders = imports + [e for e in binders if e.statement.text.startswith("try")]
            changers = [each for each in changers if name in each.statement.stores_into]
        return binders + changers

    def _starts_afresh(self, placed: Placed, name: str) -> bool:
        """Whether it binds `name` without fail, so that what came before no longer matters."""
        statement = placed.statement
        if name not in statement.binds:
            return False
        return statement.is_definition or (
            statement.is_assignment and all(map(self._is_from_a_library, statement.reads))
        )

    def _is_from_a_library(self, name: str) -> bool:
        binders = self._binders[name]
        return binders[0].statement.is_import if binders else name in vars(builtins)

    def _changers_of(self, name: str, answers: Mapping[str, Placed]) -> list[Placed]:
        """Return the statements that may modify `name` without binding it."""
        if self._changers is None:
            self._changers = defaultdict(list)
            changes = Changes([each.statement for each in self._own], answers.keys())
            for each in self._own:
                for changed in changes.made_by(each.statement):
                    self._changers[changed].append(each)
        return self._changers[name]


class _History:
    """The statements that shape one name, in order, and the places where it starts afresh."""

    def __init__(self, providers: list[Placed], fresh: list[int]) -> None:
        self._left, self._starts = providers, [0, *fresh]
        self._orders = [providers[n].order for n in fresh]

    def take_for(self, reader: Placed) -> list[Placed]:
        """Return those that `reader` may depend on, and that no other reader has taken."""
        start = self._starts[bisect.bisect_left(self._orders, reader.order)]
        taken = self._left[start:]
        del self._left[start:]
        return taken


def _precedence(placed: Placed) -> tuple[bool, bool, tuple[int, int, int]]:
    statement = placed.statement
    return statement.defines_a_function, bool(statement.nodes), placed.order


def _imports_the_library(statement: Statement) -> bool:
    source = statement.imported_from
    return statement.is_import and ("tuning_lib" in statement.text or source.startswith("."))
