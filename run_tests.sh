#!/usr/bin/env sh
# Checks the pins, the mathematics, the reference, the starter and the kit.
# With PYTHON set, it checks that interpreter's environment and installs nothing.
set -eu
KIT=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
if [ -z "${PYTHON:-}" ]; then
    . "$KIT/requirements/bootstrap.sh"
    bootstrap dev
    PYTHON=$BIN/python
fi
PYTHONPATH=$KIT${PYTHONPATH:+:$PYTHONPATH} exec "$PYTHON" -P -m tests.harness "$@"
