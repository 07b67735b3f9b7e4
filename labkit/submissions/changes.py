"""Says which names a statement may modify, itself or through the functions that it calls."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from labkit.syntax.statements import Statement

_MAX_FOLLOWED = 50


class Changes:
    def __init__(self, statements: Sequence[Statement], exercises: Collection[str]) -> None:
        self._exercises = exercises
        self._definitions: dict[str, list[Statement]] = defaultdict(list)
        self._shared_with: dict[str, str] = {}
        for each in statements:
            if each.alias_of:
                self._shared_with |= dict.fromkeys(each.binds, each.alias_of)
            for name in each.binds if each.is_definition else ():
                self._definitions[name].append(each)
        self._known: dict[str, tuple[frozenset[str], bool]] = {}

    def made_by(self, statement: Statement) -> set[str]:
        changed = {*statement.modifies, *statement.deletes}
        changed.update(self._shared_with.get(name, name) for name in statement.modifies)
        if any(function in self._exercises for function, _ in statement.calls):
            return changed  # a trial of an answer prepares nothing
        for function, passed in statement.calls:
            if function in self._definitions:
                names, changes_arguments = self._effects_of(function)
                if not passed:
                    changed |= names
                elif changes_arguments and not self._is_function(passed):
                    changed.add(passed)
        return changed

    def _is_function(self, name: str) -> bool:
        return name in self._exercises or name in self._definitions

    def _effects_of(self, function: str) -> tuple[frozenset[str], bool]:
        """Return the globals that a call may change, and whether it may change its arguments."""
        if function not in self._known:
            reached = self._definitions[function][-_MAX_FOLLOWED:]
            changes_arguments = any(each.may_change_arguments for each in reached)
            seen = {function}
            for each in reached:
                for name in sorted(each.reads - seen):
                    seen.add(name)
                    reached += self._definitions.get(name, [])[: _MAX_FOLLOWED - len(reached)]
            names = frozenset().union(*(each.changes_when_called for each in reached))
            is_trial = not seen.isdisjoint(self._exercises)
            self._known[function] = (frozenset(), False) if is_trial else (names, changes_arguments)
        return self._known[function]
