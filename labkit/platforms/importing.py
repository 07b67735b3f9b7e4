"""Placing a download in `submitted/`, and a roster in the gradebook."""

import hashlib
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from labkit.course import Course
from labkit.errors import Held, KitError
from labkit.platforms.class_list import ClassList
from labkit.platforms.download import Download
from labkit.platforms.layout import Layout, recognise
from labkit.platforms.people import Directory, Match, Person, portable_name
from labkit.platforms.receipts import Receipt, read_receipt, write_receipt
from labkit.platforms.replaced import set_aside
from labkit.platforms.upload import Upload
from labkit.submissions.archives import Allowance

TIMESTAMP = "timestamp.txt"


@dataclass
class Summary:
    """The lists are of student ids."""

    platform: str = ""
    new: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    reverted: list[str] = field(default_factory=list)
    """Replaced by work that had itself been replaced: the download may be an old one."""
    by_name: list[str] = field(default_factory=list)
    not_on_roster: list[str] = field(default_factory=list)
    trusted_times: list[str] = field(default_factory=list)
    distrusted_times: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)
    """Why, by file or roster line."""

    @property
    def students(self) -> list[str]:
        return [*self.new, *self.replaced, *self.unchanged]


def take_in(
    course: Course,
    lab: str,
    download: Download | None,
    roster: ClassList | None,
    trust_timestamps: bool = False,
) -> Summary:
    summary = Summary()
    with course.sole_writer():
        directory = Directory(course)
        listed = _enrol_roster(directory, roster, summary) if roster else []
        layout = Layout("", [], {})
        if download:
            layout = recognise(download, lab, course.labs(), directory.people)
        summary.platform = layout.platform
        summary.unplaced |= layout.unplaced
        if roster and layout.platform == roster.platform == "moodle":
            _check_same_assignment(layout, roster)
        matches = directory.enrol([upload.person for upload in layout.uploads])
        directory.save()

        trusted = layout.platform == "folder" and (trust_timestamps or _all_stamped(layout.uploads))
        for upload, match in zip(layout.uploads, matches, strict=True):
            if download and match.student:
                receipt = Receipt(layout.platform, upload.platform_id, upload.late)
                files = _destinations(upload, trusted)
                _place(course, lab, match.student, files, download, receipt, summary)
                if _is_stamped(upload):
                    times = summary.trusted_times if trusted else summary.distrusted_times
                    times.append(match.student)
                if match.by_name:
                    summary.by_name.append(match.student)
            else:
                summary.unplaced |= dict.fromkeys(upload.files, _doubt(upload.person, match))
        if roster:
            summary.not_on_roster = sorted(set(summary.students) - set(listed))
            _note_times(course, lab, roster, listed)
    return summary


def _enrol_roster(directory: Directory, roster: ClassList, summary: Summary) -> list[str]:
    matches = directory.enrol([entry.person for entry in roster.entries], whole_class=True)
    for entry, match in zip(roster.entries, matches, strict=True):
        if match.doubt:
            line = f"{roster.sheet.name}, line {entry.line}"
            summary.unplaced[line] = _doubt(entry.person, match)
    return [match.student or "" for match in matches]


def _doubt(person: Person, match: Match) -> str:
    return (
        f"It is not certain who {person.name or 'this'} is: {match.doubt}. Give --roster this "
        "assignment's Moodle worksheet or Canvas gradebook. If the doubt remains, add a column "
        '"Username" to that sheet and put the student\'s id in it.'
    )


def _check_same_assignment(layout: Layout, worksheet: ClassList) -> None:
    participants = {entry.platform_id for entry in worksheet.entries}
    if participants.isdisjoint(upload.platform_id for upload in layout.uploads):
        raise KitError(
            f"{worksheet.sheet.name} has none of the download's participants. Moodle numbers them "
            "afresh for each assignment, so download this assignment's own worksheet."
        )


def _is_stamped(upload: Upload) -> bool:
    return TIMESTAMP in map(str.casefold, upload.files.values())


def _all_stamped(uploads: list[Upload]) -> bool:
    """One student can write a timestamp.txt. Only a collecting tool gives one to everybody."""
    return len(uploads) > 1 and all(map(_is_stamped, uploads))


def _destinations(upload: Upload, keep_timestamp: bool) -> dict[str, str]:
    """Return each file's path in the download, by a path that every file system keeps distinct."""
    wanted = {
        source: PurePosixPath(*map(portable_name, path.split("/")))
        for source, path in sorted(upload.files.items())
    }
    used = {str(folder).casefold() for path in wanted.values() for folder in path.parents}
    files = {}
    for source, path in wanted.items():
        if path.parts[0].casefold() == TIMESTAMP and not keep_timestamp:
            path = PurePosixPath(f"uploaded-{path}")
        first, count = path, 1
        while str(path).casefold() in used:
            count += 1
            path = first.with_stem(f"{first.stem}-{count}")
        used.add(str(path).casefold())
        files[str(path)] = source
    return files


def _place(
    course: Course,
    lab: str,
    student: str,
    files: dict[str, str],
    download: Download,
    receipt: Receipt,
    summary: Summary,
) -> None:
    try:
        contents = _contents(files, download)
    except Held as refusal:
        # Part of a submission could earn a wrong grade, and none of it would look like no work.
        place = f"submitted/{student}/{lab}/"
        why = f"{refusal} The work is held until you copy the files that matter into {place}."
        summary.unplaced |= dict.fromkeys(files.values(), why)
        listing = (f"{source!a}: {download.sizes[source]} bytes" for source in files.values())
        contents = {"not-imported.txt": "\n".join([why, *listing]).encode(errors="replace")}
    folder, before = course.submission(student, lab), read_receipt(course, student, lab)
    digest = _digest(contents)
    existed = course.has_handed_in(student, lab)
    # Compared with what was imported, so that a submission mended by hand stays mended.
    if existed and digest == (known := before.digest or _digest_of_folder(folder)):
        summary.unchanged.append(student)
        same = replace(receipt, digest=digest, earlier=before.earlier)
        if (before.platform, before.platform_id) == (receipt.platform, receipt.platform_id):
            # Moodle's flag and time come from its worksheet, which this import may lack.
            same = replace(before, late=receipt.late) if receipt.platform == "canvas" else before
        if same != before:
            write_receipt(course, student, lab, same)
        return

    incoming = folder.with_name(f".{lab}.incoming")
    shutil.rmtree(incoming, ignore_errors=True)
    incoming.mkdir(parents=True)
    for path, content in contents.items():
        (incoming / path).parent.mkdir(parents=True, exist_ok=True)
        (incoming / path).write_bytes(content)
    if existed:
        set_aside(course, student, lab)
        receipt = replace(receipt, earlier=[*before.earlier, known])
        if digest in before.earlier:
            summary.reverted.append(student)
    # The receipt goes first, so that no interruption leaves late work without its flag.
    write_receipt(course, student, lab, replace(receipt, digest=digest))
    incoming.rename(folder)
    (summary.replaced if existed else summary.new).append(student)


def _contents(files: dict[str, str], download: Download) -> dict[str, bytes]:
    """Read one student's files, within the limits that the grader sets on a submission."""
    allowance = Allowance()
    for path, source in files.items():
        if source in download.links:
            raise Held(f"{path} is a link, and links are not followed.")
        allowance.charge(path, download.sizes[source])
    return {path: download.read(source) for path, source in files.items()}


def _digest(contents: dict[str, bytes]) -> str:
    parts = sorted((path, hashlib.sha256(data).hexdigest()) for path, data in contents.items())
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _digest_of_folder(folder: Path) -> str:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return _digest({path.relative_to(folder).as_posix(): path.read_bytes() for path in files})


def _note_times(course: Course, lab: str, roster: ClassList, students: list[str]) -> None:
    """Moodle's worksheet has the times and late flags that its download lacks."""
    for entry, student in zip(roster.entries, students, strict=True):
        if student and (entry.local_time or entry.late):
            before = read_receipt(course, student, lab)
            after = replace(before, late=entry.late, local_time=entry.local_time)
            if (before.platform, before.platform_id) == (
                "moodle",
                entry.platform_id,
            ) and after != before:
                write_receipt(course, student, lab, after)
