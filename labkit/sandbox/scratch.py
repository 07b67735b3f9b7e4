"""Empties the scratch folder between children."""

import contextlib
import itertools
import os
from pathlib import Path


def remove_folder(folder: str | Path) -> None:
    with contextlib.suppress(OSError):
        empty(Path(folder))
        os.rmdir(folder)


def empty(scratch: Path) -> None:
    """Unlike `shutil.rmtree`, this copes with any depth, by lifting subfolders to the top."""
    names = (f"lifted-{os.urandom(4).hex()}-{number}" for number in itertools.count())
    while entries := list(os.scandir(scratch)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            os.chmod(entry, 0o700)
            for inner in list(os.scandir(entry)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner, 0o700)
                os.rename(inner, scratch / next(names))
            os.rmdir(entry)
