# Sourced by ./lab, ./run_tests.sh and benchmarks/run, which set KIT. It prints only to standard error.

VENV=$KIT/${TUNING_LAB_VENV:-.venv}
BIN=$VENV/bin
case ${OS:-} in Windows*) BIN=$VENV/Scripts ;; esac

find_python() {
    for candidate in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Tuning Lab needs Python 3.11 or newer on the PATH. Install it, and try again." >&2
    return 2
}

# bootstrap NAME makes .venv hold exactly the versions in requirements/NAME.txt, and the kit.
bootstrap() {
    pins=$KIT/requirements/$1.txt
    wanted=$(cat "$pins" "$KIT/pyproject.toml" | cksum)
    # An environment does not survive a move, or the loss of its Python.
    if [ ! -x "$BIN/python" ] || [ "$(cat "$VENV/made-for" 2>/dev/null)" != "$KIT" ]; then
        python=$(find_python) || exit 2
        "$python" -m venv --clear "$VENV" >&2 || exit 2
        echo "$KIT" > "$VENV/made-for"
    fi
    if [ "$(cat "$VENV/pins-$1" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing requirements/$1.txt into ${VENV##*/}. This takes a minute or two, once." >&2
        rm -f "$VENV"/pins-*
        pip_install -r "$pins" && pip_install --no-build-isolation --editable "$KIT" || exit 2
        echo "$wanted" > "$VENV/pins-$1"
        # The developers' pins include the instructors'.
        cat "$KIT/requirements/instructor.txt" "$KIT/pyproject.toml" | cksum > "$VENV/pins-instructor"
    fi
    PATH=$BIN:$PATH
    export PATH
}

pip_install() {
    "$BIN/python" -m pip install --quiet --disable-pip-version-check --no-deps "$@" >&2
}
