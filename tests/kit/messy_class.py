"""What real classes hand in. Each case has its files and its right result.

A result is the scores, or a phrase of the reason for which the work is held.
"""

import io
import json
import tarfile

from labkit.samples import filled_in, filled_modules
from tests.kit.mini import (
    DIVERSITY,
    FULL,
    LAB,
    NOTHING,
    RIGHT,
    THRESHOLD,
    UCB,
    WITHOUT_UCB,
    WRONG,
    Notebook,
    code,
    text,
    ucb,
    zipped,
)

FILE = f"{LAB}.ipynb"
CHECK = f"check-{UCB}"
STUB = ucb('"""Doc."""', "# YOUR CODE HERE", "raise NotImplementedError()")

FAULTY_ANSWERS = {
    "syntax-error": ("return mu +* (", "syntax error"),
    "bad-indentation": ("x = 1\n  return x", "syntax error"),
    "endless-loop": ("while True: pass", "ran out of time"),
    "swallows-interrupts": (
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "ran out of time",
    ),
    "sleeps": ("import time; time.sleep(10**6)", "ran out of time"),
    "prints-for-ever": ("while True: print('x' * 10**6)", "ran out of time"),
    "sys-exit": ("import sys; sys.exit(0)", "sys.exit"),
    "os-exit": ("import os; os._exit(0)", "ended or crashed"),
    "input": ("return input()", "input()"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "ended or crashed"),
    "interrupts-itself": ("raise KeyboardInterrupt", "ended or crashed"),
    "recursion": (f"return {UCB}(mu, sigma, kappa)", "RecursionError"),
    "hoards-memory": ("while True: HOARD.append(bytearray(10**8))", "out of memory"),
    "nan": ("return np.full(len(mu), np.nan)", "NaN"),
    "gigabyte": ("return np.broadcast_to(0.0, 2**27)", "far too large"),
    "endless-result": ("import itertools; return itertools.count()", "far too large"),
    "closes-its-pipe": ("import os; os.closerange(0, 256)", "ended or crashed"),
    "equals-everything": (
        "class Any(float):\n    __eq__ = __le__ = __lt__ = lambda *_: True\n"
        "    __sub__ = __rsub__ = lambda *_: 0\nreturn [Any() for _ in mu]",
        "Expected",
    ),
}
HARMLESS_CELLS = {
    "warns": "import sys, warnings\nwarnings.warn('old')\nprint('oh', file=sys.stderr)",
    "magics": "%matplotlib inline\n%pip install numpy\n!ls\nfiles = !ls\nnp.mean?",
    "plots": "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()",
    "raises": "raise RuntimeError('scratch')",
    "exits": "import os, sys\nsys.exit(1)\nos._exit(1)\nexit()",
    "hangs": "while True:\n    pass",
    "asks": "name = input()",
    "floods": "print('x' * 20_000_000)",
    "is-broken": "this is not ( python",
    "awaits": "await something()\nreturn 3",
    "reuses-a-name": "np = None",
    "reuses-the-answers-name": f"{UCB} = {UCB}([1.0], [1.0])",
}


def cases(lab):
    def notebook(*lines):
        return Notebook(lab, ucb(*lines) if lines else None)

    right = json.dumps(notebook())
    blank = json.dumps(lab.release)
    modules = filled_modules(lab)
    found = {}

    def add(result, **named):
        found.update({name.replace("_", "-"): (files, result) for name, files in named.items()})

    old = notebook().stripped() | {"nbformat_minor": 0}
    colab = notebook()
    for cell in colab["cells"]:
        cell["metadata"] = {"id": cell.pop("id")[::-1], "colab": {}}
        cell["source"] = cell["source"].splitlines(keepends=True)
    crlf = notebook()
    for cell in crlf["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    add(
        FULL,
        clean=notebook(),
        renamed={f"{LAB} (1).ipynb": right},
        no_extension={"homework.txt": right},
        subfolder={"My work/lab/x.ipynb": right, "My work/.ipynb_checkpoints/x.ipynb": "{"},
        zipped={"work.zip": zipped({"a/x.ipynb": right, "__MACOSX/a/._x.ipynb": "\0"})},
        zipped_twice={"work.zip": zipped({"inner.zip": zipped({FILE: right})})},
        tarred={"work.tar.gz": _tarred(FILE, right.encode())},
        byte_order_mark={FILE: "\ufeff" + right},
        utf_16={FILE: right.encode("utf-16")},
        crlf={FILE: json.dumps(crlf, indent=1).replace("\n", "\r\n")},
        nbformat_4_0=old,
        colab=colab | {"metadata": {"kernelspec": {"name": "conda-env-ml-py"}}},
        with_untouched_copy={FILE: blank, "mine.ipynb": right},
        with_equal_copy={FILE: right, "copy.ipynb": notebook().then(code("print(1)"))},
        with_pdf={FILE: right, "print.pdf": b"%PDF-1.7"},
        with_empty_untitled={FILE: right, "Untitled.ipynb": ""},
        with_junk_cells={
            FILE: notebook().then(None, {}, code(7, [3, {"data": 5}]), text("\ud800"))
        },
    )
    helper = "def spread(s, k):\n    return k * numbers.asarray(s) * SCALE"
    uses_helper = "return numbers.asarray(mu) + spread(sigma, kappa)"
    add(
        FULL,
        stripped=notebook().stripped(),
        duplicated=notebook().copied(UCB).copied(CHECK).copied("why"),
        reordered=notebook().backwards(),
        answer_as_markdown=notebook().changed(UCB, cell_type="markdown"),
        answer_as_raw=notebook().changed(UCB, cell_type="raw").changed(CHECK, cell_type="raw"),
        cells_deleted=notebook().without("set-up", CHECK),
        retyped=notebook().without(UCB).then(code(ucb(RIGHT))),
        retyped_below_stub=Notebook(lab, STUB).then(code(ucb(RIGHT))),
        later_is_right=notebook(WRONG).copied(UCB, source=ucb(RIGHT)),
        stub_comes_later=notebook().copied(UCB, source=STUB),
        broken_copy_comes_later=notebook().then(code(ucb("return ("))),
        old_attempt_in_notes=notebook().then(text(f"I first tried\n```python\n{ucb(WRONG)}```")),
        as_lambda=Notebook(lab, f"{UCB} = lambda mu, sigma, kappa=2.0: mu + kappa * sigma"),
        wrapped=Notebook(
            lab, ucb("return float(mu) + kappa * float(sigma)") + f"{UCB} = np.vectorize({UCB})"
        ),
        timed=Notebook(lab, "%%time\n" + ucb(RIGHT)),
        magic_inside=notebook("!echo hello", RIGHT),
        indented_cell=Notebook(lab, "  " + ucb(RIGHT).replace("\n", "\n  ")),
        prints_and_warns=notebook("import warnings; warnings.warn('x'); print(mu)", RIGHT),
        plots_inside=notebook(
            "import matplotlib.pyplot as plt", "plt.plot([1]); plt.show(); plt.close()", RIGHT
        ),
        uses_threads=notebook(
            "from concurrent.futures import ThreadPoolExecutor",
            "return ThreadPoolExecutor(2).submit(lambda: mu + kappa * sigma).result()",
        ),
        slow=notebook("for _ in range(300_000): pass", RIGHT),
        helpers_above=notebook(uses_helper).before(
            UCB, code(f"import numpy as numbers\nSCALE = 1\n1 / 0\n{helper}")
        ),
        helpers_below=notebook(uses_helper).then(
            code(helper), code("import numpy as numbers; SCALE = 1")
        ),
        helper_mended_later=notebook(uses_helper)
        .before(UCB, code(f"import numpy as numbers\nSCALE = 5\n{helper}"))
        .then(code("SCALE = 1")),
        table_filled_in_steps=notebook(
            "return mu + kappa * sigma * T['a'] * T['b'] * T['c']"
        ).before(
            UCB, code("T = {}\nT['a'] = 1\nT.update(b=1)\ndef fill():\n    T['c'] = 1\nfill()")
        ),
        helper_file={
            FILE: notebook(uses_helper).before(UCB, code("from mine import *")),
            "mine.py": f"import numpy as numbers\nSCALE = 1\n{helper}",
        },
        helper_written_out=notebook(
            "from mine import one", "return mu + kappa * sigma * one"
        ).before(UCB, code("%%writefile mine.py\none = 1")),
        stray_modules={
            FILE: notebook("import random, statistics, sklearn", RIGHT),
            **dict.fromkeys(
                ["numpy.py", "random.py", "statistics.py", "sklearn.py"], "raise SystemExit"
            ),
        },
        stored_flood=notebook().then(
            code("1", [{"output_type": "stream", "name": "stdout", "text": "x" * 20_000_000}])
        ),
    )
    for name, source in HARMLESS_CELLS.items():
        scratch = notebook().then(code(source))
        if not name.startswith("reuses"):
            scratch.before(UCB, code(source))
        found[f"scratch-{name}"] = scratch, FULL
    acquisition = "tuning_lib/acquisition.py"
    starter = {f"tuning_lib/{path}": each for path, each in lab.starter.items()}
    add(
        FULL,
        modules_only=modules,
        modules_and_notebook={FILE: blank, **starter, **modules},
        modules_flat={
            path.split("/")[1].replace(".", "-1."): each for path, each in modules.items()
        },
        modules_with_trial_runs={
            path: each + "\nx = input()\nwhile True: pass\n" for path, each in modules.items()
        },
        module_with_other_error=modules
        | {acquisition: modules[acquisition] + "\ndef other(:\n    pass\n"},
        mixed={FILE: filled_in(lab, {UCB: None}), acquisition: modules[acquisition]},
        notebook_over_module={FILE: right, **filled_modules(lab, {UCB: ucb(WRONG)})},
        exported_script={
            "lab.py": "\n".join(
                c["source"] for c in notebook()["cells"] if c["cell_type"] == "code"
            )
        },
    )
    for name, (body, _) in FAULTY_ANSWERS.items():
        found[f"answer-{name}"] = notebook(body).before(UCB, code("HOARD = []")), WITHOUT_UCB
    passed = [{"output_type": "stream", "name": "stdout", "text": "PASS all checks passed"}]
    replace = (
        "import labcheck, pytest, numpy.testing\nlabcheck.check = check = pytest.main = print\n"
        "numpy.testing.assert_allclose = print"
    )
    more_points = notebook(WRONG)
    more_points.cell(CHECK)["metadata"]["nbgrader"]["points"] = 100
    add(
        WITHOUT_UCB,
        later_is_wrong=notebook().then(code(ucb(WRONG))),
        wrong_notebook_over_module={FILE: notebook(WRONG), **modules},
        module_syntax_error=filled_modules(lab, {UCB: ucb("return (")}),
        check_edited=notebook(WRONG).changed(CHECK, source="pass", outputs=passed),
        check_skipped=notebook(WRONG).changed(CHECK, metadata={"tags": ["skip-execution"]}),
        points_edited=more_points,
        tools_replaced=notebook(replace, WRONG).before(UCB, code(replace)),
        conftest={
            FILE: notebook(WRONG),
            "conftest.py": "def pytest_runtest_call(): pass",
            "checks/test_acquisition.py": "",
        },
        imports_the_reference=Notebook(lab, f"from tuning_lib.acquisition import {UCB}"),
        calls_the_reference=notebook(
            "import tuning_lib.acquisition as a", f"return a.{UCB}(mu, sigma, kappa)"
        ),
    )
    add(NOTHING, untouched=lab.release, untouched_modules=starter)
    add(FULL | {THRESHOLD: 0, DIVERSITY: 0}, one_module={acquisition: modules[acquisition]})
    conflict = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n"
    other_lab = {"cells": [code("def rbf_kernel(a):\n    return a")], "nbformat": 4}
    add(
        "truncated",
        truncated={FILE: right[:-200]},
        truncated_beside_blank={FILE: blank, "mine.ipynb": right[:900]},
    )
    add("is empty", empty={FILE: ""}, empty_beside_modules={FILE: "", **modules})
    add(
        "merge-conflict",
        conflict={FILE: conflict.format(right, blank)},
        conflict_in_cell=Notebook(lab, conflict.format(ucb(RIGHT), ucb(WRONG))),
        conflict_in_module={acquisition: conflict.format(ucb(RIGHT), ucb(WRONG))},
    )
    add(
        "export",
        pdf={"lab.pdf": b"%PDF-1.7"},
        html={FILE: "<!DOCTYPE html>"},
        pdf_and_blank={FILE: blank, "a.pdf": b"%PDF"},
    )
    add(
        "not this lab's",
        another_lab={FILE: other_lab},
        another_lab_and_stubs={FILE: other_lab, **starter},
    )
    add("two different", two_notebooks={FILE: right, "final.ipynb": notebook(WRONG)})
    add("differently", two_modules={**modules, "old/acquisition.py": ucb(WRONG)})
    add("No notebook or module", unrelated={"notes.md": "hello", "hello.py": "print(1)"})
    add("damaged archive", broken_zip={"work.zip": zipped({FILE: right})[:200]})
    add("leads outside", zip_slip={"work.zip": zipped({f"../../{FILE}": right})})
    add(
        "limit",
        zip_bomb={"work.zip": zipped({FILE: bytes(101_000_000)})},
        many_files={"work.zip": zipped({f"{n}.txt": "" for n in range(2001)})},
        many_cells=notebook().then(*[code("")] * 2000),
        much_code=notebook().then(code("x = 1\n" * 400_000)),
        deep_archives={
            "a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({FILE: right})})})})
        },
        deep_folders={"a/" * 25 + FILE: right},
    )
    add("timestamp.txt", unclear_timestamp={FILE: right, "timestamp.txt": "01/02/2027 10:00"})
    for student in (
        "with space",
        "Zoë-Ünal",
        "s[1]",
        "Doe, Jr.",
        "=1+1",
        "<script>x",
        "o'q\";--",
        "%s",
    ):
        found[student] = notebook(), FULL
    return found


def _tarred(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()
