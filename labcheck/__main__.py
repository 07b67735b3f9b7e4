"""`python -m labcheck [EXERCISE]` checks the answers in a released lab's modules."""

import sys

from labcheck.student import CheckFailed, lab_panel

try:
    panel = lab_panel(sys.argv[1] if len(sys.argv) > 1 else None)
except CheckFailed as problem:
    sys.exit(str(problem))
print(panel)
sys.exit(0 if all(progress.passed for progress in panel.results) else 1)
