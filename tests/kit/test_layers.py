"""The kit flows one way: no part imports one that, however indirectly, imports it."""

from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import labkit
from labkit.files import read_sources
from labkit.syntax.imports import imports_in

FLOW = ["syntax", "building", "lab", "submissions", "gradebook", "standing", "pages", "commands"]


def test_imports_have_no_cycle_and_follow_a_submission():
    parts = defaultdict(set)
    for path, text in read_sources(Path(labkit.__file__).parent).items():
        part = path.partition("/")[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports_in(text) if name.startswith("labkit.")}
        parts[part] |= used - {part}
    order = TopologicalSorter(parts).static_order()  # raises on a cycle, and names it
    assert [part for part in order if part in FLOW] == FLOW
