"""Choose the file to grade, and gather the student's files that it needs."""

import ast
import os
import re
import sys
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.text import decode, read_text
from autograder.errors import KitError, Ungradable
from autograder.find.uploads import Upload, list_beside, list_uploads, too_much, upload_of

MAX_TOTAL_BYTES = 2_000_000
NOT_THE_PROGRAM = re.compile(r"(check|conftest|setup|__init__|test_.*|.*_test)\.py")
DISGUISES = [
    (rb"%PDF", "a PDF"),
    (rb"PK\x03\x04.*word/|\xd0\xcf\x11\xe0", "a Word file"),
    (rb"PK\x03\x04", "a zip"),
    (rb"\{\\rtf", "a rich text (RTF) file"),
    (rb"\x89PNG|\xff\xd8\xff", "a picture"),
    (rb'\s*\{\s*"(cells|nbformat|metadata)"', "a Jupyter notebook"),
    (rb"\s*<(!DOCTYPE|html)", "a web page"),
]


@dataclass(frozen=True)
class Submission:
    """Files ready to run: UTF-8, with the program under the name that the assignment expects."""

    main: str
    files: dict[str, bytes]
    notes: list[str] = field(default_factory=list)

    def source(self, name: str | None = None) -> str:
        return self.files.get(name or self.main, b"").decode(errors="replace")

    @cached_property
    def tree(self) -> ast.Module:
        """Ask only after a worker has compiled it: deep nesting can crash the parser."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(self.source())


def submission_of(assignment: Assignment, source: str) -> Submission:
    """A submission made of one program's text, and the files that the course provides."""
    settings = assignment.settings
    files = {name: assignment.handed_out(name) for name in settings.provided}
    return Submission(settings.file, {**files, settings.file: source.encode()})


def find_submission(assignment: Assignment, path: Path | list[Upload]) -> Submission:
    """Raises Ungradable, in words for the student, if `path` holds no one program."""
    wanted = assignment.settings.file
    if isinstance(path, list):
        uploads, chosen = path, _choose(assignment, path)
    elif path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip"):
        uploads = list_uploads(path)
        chosen = _choose(assignment, uploads)
    elif path.is_file():
        uploads, chosen = list_beside(path), upload_of(path, path.parent)
    else:
        raise KitError(f"There is no file or folder {path}. Check the path.")
    submission = submission_of(assignment, _program_text(chosen, wanted))
    _add_companions(submission, chosen, uploads)
    if chosen.path.name != wanted:
        submission.notes.append(f"Graded {chosen.path}. The file should be named {wanted}.")
    elif sum(upload.path.name == wanted for upload in uploads) > 1:
        submission.notes.append(f"There is more than one {wanted}. Graded {chosen.path}.")
    return submission


def _choose(assignment: Assignment, uploads: list[Upload]) -> Upload:
    wanted = assignment.settings.file
    named = [upload for upload in uploads if upload.path.name == wanted]
    named = named or [upload for upload in uploads if upload.path.name.lower() == wanted.lower()]
    choices = _edited(assignment, named)
    if choices:
        top = min(len(upload.path.parts) for upload in choices)
        choices = [upload for upload in choices if len(upload.path.parts) == top]
    elif named:  # the blank template came back, perhaps beside the work saved under another name
        stem = Path(wanted).stem.lower()
        renamed = [upload for upload in uploads if stem in upload.path.name.lower()]
        handed_out = os.listdir(assignment.template.parent)
        own = [upload for upload in renamed if upload.path.name not in handed_out]
        choices = _plausible(assignment, own) or named[:1]
    else:
        choices = _plausible(assignment, uploads)
    if not choices:
        names = _some([_described(upload) for upload in uploads[:9]], len(uploads))
        arrived = f"what arrived is {names}" if uploads else "nothing arrived"
        raise _wrong_file(wanted, arrived)
    if any(other.read() != choices[0].read() for other in choices[1:]):
        names = _some([str(upload.path) for upload in choices[:9]], len(choices))
        message = f"Several files could be your {wanted}: {names}. Hand in one, named {wanted}."
        raise Ungradable(message, "Several files handed in")
    return choices[0]


def _plausible(assignment: Assignment, uploads: list[Upload]) -> list[Upload]:
    """Python files that could be the program under another name."""
    stem = Path(assignment.settings.file).stem
    spelling = re.compile(rf".*\.py[w3]?(\.txt)?|{re.escape(stem)}.*\.txt|{re.escape(stem)}", re.I)
    candidates = [
        upload
        for upload in uploads
        if spelling.fullmatch(upload.path.name)
        and not NOT_THE_PROGRAM.fullmatch(upload.path.name)
        and upload.path.name not in assignment.settings.provided
        and upload.path.stem not in sys.stdlib_module_names
    ]
    texts = {upload: decode(upload.read()) for upload in _edited(assignment, candidates)}
    helpers = {name for text in texts.values() for name in _imported(text)}
    programs = [upload for upload in texts if upload.path.stem not in helpers] or list(texts)
    asked_for = set(assignment.parameters) - {"main"}
    answers = [u for u in programs if asked_for & set(re.findall(r"def (\w+)", texts[u]))]
    return answers or programs


def _edited(assignment: Assignment, uploads: list[Upload]) -> list[Upload]:
    """Leave out the handout's own files where they came back unchanged."""
    handed_out = {read_text(path) for path in assignment.template.parent.glob("*.py")}
    return [upload for upload in uploads if decode(upload.read()) not in handed_out]


def _program_text(upload: Upload, wanted: str) -> str:
    if disguise := _disguise(upload):
        raise _wrong_file(wanted, f"{upload.path} is {disguise}")
    text = _python_text(upload)
    if not text.strip():
        message = f"{upload.path} is empty. Save your work in your editor, then hand it in again."
        raise Ungradable(message, "Empty file")
    if "\0" in text:
        raise _wrong_file(wanted, f"{upload.path} is not text")
    return text


def _python_text(upload: Upload) -> str:
    """The text is about to be saved as UTF-8, so an encoding comment must say so too."""
    declaration = r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+"
    return re.sub(declaration, r"\1utf-8", decode(upload.read()))


def _add_companions(submission: Submission, chosen: Upload, uploads: list[Upload]) -> None:
    """Add the modules that the program imports, and the data files that it names."""
    folder = chosen.path.parent
    beside = {u.path.relative_to(folder): u for u in uploads if folder in u.path.parents}
    texts = [submission.source()]
    for text in texts:  # grows, since a helper may have helpers
        imported = _imported(text)
        for path, upload in beside.items():
            if str(path) in submission.files or upload.path == chosen.path:
                continue
            if path.suffix == ".py" and PurePosixPath(path.parts[0]).stem in imported:
                texts.append(_python_text(upload))
                submission.files[str(path)] = texts[-1].encode()
            elif path.suffix != ".py" and re.search(f"""["'/]{re.escape(path.name)}["']""", text):
                submission.files[str(path)] = upload.read()
            if sum(map(len, submission.files.values())) > MAX_TOTAL_BYTES:
                raise too_much(f"Your files add up to over the limit of {MAX_TOTAL_BYTES:,} bytes.")


def _imported(text: str) -> set[str]:
    lines = re.findall(r"^[ \t]*(?:from|import)[ \t].*", text, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(lines)))


def _disguise(upload: Upload) -> str | None:
    if upload.path.suffix.lower() in (".doc", ".docx"):
        return "a Word file"
    if upload.path.suffix.lower() == ".zip":  # a sound one has been opened by now
        return "a damaged zip"
    start = upload.start(4000)
    return next((kind for mark, kind in DISGUISES if re.match(mark, start, re.S)), None)


def _described(upload: Upload) -> str:
    disguise = _disguise(upload)
    return f"{upload.path} ({disguise})" if disguise else str(upload.path)


def _some(names: list[str], total: int) -> str:
    return ", ".join(names) + (f" and {total - len(names)} more" if total > len(names) else "")


def _wrong_file(wanted: str, arrived: str) -> Ungradable:
    cure = f"Save your code as plain text in a file named {wanted}, and hand that in."
    return Ungradable(f"Expected the Python file {wanted}, but {arrived}.\n{cure}", "Wrong file")
