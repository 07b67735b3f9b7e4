#!/usr/bin/env sh
# Rewrites the pins from pyproject.toml. Arguments go to uv, e.g. --upgrade-package numpy.
set -eu
cd "$(dirname "$0")/.."
lock() { "${UV:-.venv/bin/uv}" pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate "$@"; }
lock pyproject.toml --extra cluster --group install --group dev -o requirements/dev.txt "$@"
lock pyproject.toml --group install -c requirements/dev.txt -o requirements/instructor.txt
lock --group student -c requirements/dev.txt -o requirements/student.txt
