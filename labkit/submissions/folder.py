"""Reads a submitted folder into memory. `submitted/` is never changed, and links are not followed."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from labkit.errors import Held
from labkit.submissions.archives import Allowance

MAX_DEPTH = 20
# Copies of the kit's own files, and what tools leave behind.
_NOT_WORK = {
    "labcheck",
    "checks",
    "__pycache__",
    "__MACOSX",
    "site-packages",
    "venv",
    "node_modules",
}


@dataclass(frozen=True)
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)
    refusal: str = ""

    def fingerprint(self, lab_fingerprint: str) -> str:
        digest = hashlib.sha256(f"{lab_fingerprint}{self.refusal!a}".encode())
        for name, content in sorted(self.files.items()):
            digest.update(f"{name!a}{len(content)}:".encode())
            digest.update(content)
        return digest.hexdigest()


def may_be_work(path: str) -> bool:
    return not any(part.startswith(".") or part in _NOT_WORK for part in path.split("/"))


def read_folder(folder: Path) -> Submission:
    files: dict[str, bytes] = {}
    try:
        if folder.is_symlink() or folder.parent.is_symlink():
            raise Held("The submission's folder is a symbolic link. Links are not followed.")
        _read_into(files, str(folder), "", Allowance())
    except Held as refusal:
        return Submission(refusal=str(refusal))
    except OSError as error:
        return Submission(refusal=f"The submission cannot be read: {error}.")
    return Submission(files)


def fingerprint(folder: Path, lab_fingerprint: str) -> str:
    return read_folder(folder).fingerprint(lab_fingerprint)


def _read_into(files: dict[str, bytes], folder: str, prefix: str, allowance: Allowance) -> None:
    if prefix.count("/") > MAX_DEPTH:
        raise Held(f"Its folders are nested deeper than the limit of {MAX_DEPTH}.")
    entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    if prefix and any(entry.name == "pyvenv.cfg" for entry in entries):
        return
    for entry in entries:
        if not may_be_work(entry.name):
            continue
        name = prefix + entry.name.encode(errors="replace").decode()
        if entry.is_symlink():
            raise Held(
                f"{name} is a symbolic link. Links are not followed: ask for the file itself."
            )
        if entry.is_dir():
            allowance.charge(name, 0)
            _read_into(files, entry.path, f"{name}/", allowance)
        elif entry.is_file():
            allowance.charge(name, entry.stat().st_size)
            with open(entry.path, "rb") as file:
                files[name] = file.read()
