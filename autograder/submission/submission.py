"""Gather the student's files that are to be graded, and those that they need."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.text import as_run
from autograder.errors import KitError, Ungradable
from autograder.submission.notebooks import Notebook
from autograder.submission.selection import Arrivals, imported
from autograder.submission.uploads import Upload, list_beside, list_uploads, too_much, upload_of

MAX_TOTAL_BYTES = 2_000_000
QUOTED_NAMES = [re.compile(f"[{quote}/]([^{quote}/\n]+)(?={quote})") for quote in "\"'"]


@dataclass(frozen=True)
class Submission:
    """Files ready to run: UTF-8, with the program under the name that the assignment expects."""

    main: str
    files: dict[str, bytes]
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # arrived too; named from the program's folder
    missing: list[str] = field(default_factory=list)  # asked for, so the template's stands in
    notebooks: dict[str, Notebook] = field(default_factory=dict)  # by the file that each became

    def source(self, name: str | None = None) -> str:
        return self.files.get(name or self.main, b"").decode(errors="replace")

    def where(self, file: str, line: int) -> str:
        """Such as "game.py, line 12", or "game.ipynb, cell 3, line 2" if that was handed in."""
        notebook = self.notebooks.get(file)
        return notebook.where(line) if notebook else f"{file}, line {line}"

    def line(self, file: str, number: int) -> int:
        """The number, fit for a message: in a notebook it names its cell. So do those in a tree."""
        notebook = self.notebooks.get(file)
        return notebook.line(number) if notebook else number

    @cached_property
    def tree(self) -> ast.Module:
        """Ask only after a worker has compiled it: deep nesting can crash the parser."""
        return self._parsed(self.main)

    def tree_of(self, file: str) -> ast.Module:
        """Like `tree`, for any file. One that Python can't read has no statements."""
        if file == self.main:
            return self.tree
        try:
            return self._parsed(file, compile_first=True)  # which refuses what would crash parse
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.Module([], [])

    def _parsed(self, file: str, compile_first: bool = False) -> ast.Module:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if compile_first:
                compile(self.source(file), file, "exec")
            tree = ast.parse(self.source(file))
        if notebook := self.notebooks.get(file):
            line = cache(notebook.line)
            for node in ast.walk(tree):
                if hasattr(node, "lineno"):
                    node.lineno = line(node.lineno)
        return tree


def submission_of(assignment: Assignment, source: str | dict[str, str]) -> Submission:
    """A submission made of one program's text, or of several files' texts by name.

    Any other file to hand in is the reference's, and provided files are the course's.
    """
    settings = assignment.settings
    texts = {settings.file: source} if isinstance(source, str) else source
    files = {name: assignment.handed_out(name) for name in settings.provided}
    for name in set(settings.files) - set(texts):
        files[name] = as_run(assignment.reference.parent / name)
    return Submission(settings.file, files | {name: text.encode() for name, text in texts.items()})


def find_submission(assignment: Assignment, path: Path | list[Upload]) -> Submission:
    """Raises Ungradable, in words for the student, if `path` holds no one program."""
    settings, program = assignment.settings, None
    if isinstance(path, list):
        uploads = path
    elif path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip"):
        uploads = list_uploads(path)
    elif path.is_file():
        whole = path.absolute()  # a file of a package is listed with all that is beside the package
        depths = [name.count("/") for name in settings.files[1:] if whole.match(name)]
        uploads = list_beside([whole, *whole.parents][max(depths, default=0)], settings.files)
        if not depths:
            program = upload_of(path, path.parent)
    else:
        raise KitError(f"There is no file or folder {path}. Check the path.")
    arrivals = Arrivals(assignment, uploads)
    is_provided = settings.file in settings.provided  # then only the other files are handed in
    program = None if is_provided else program or arrivals.program()
    chosen = {name: arrivals.other(name, program) for name in settings.files[1:]}
    chosen = chosen if is_provided else {settings.file: program, **chosen}
    if not any(chosen.values()):
        message = f"Hand in {', '.join(chosen)}. No such file arrived."
        raise Ungradable(message, "Wrong file")
    files = {name: assignment.handed_out(name) for name in settings.provided}
    submission = Submission(settings.file, files)
    for name, upload in chosen.items():
        _add_asked_for(submission, name, upload, arrivals)
    taken = {upload.path: name for name, upload in chosen.items() if upload}
    first, name = next(iter(taken.items()))
    top = first.parents[name.count("/") if first.match(name) else 0]
    beside = {_named_from(top, u.path): u for u in uploads if u.path not in taken}
    _add_companions(submission, list(chosen), beside, arrivals)
    submission.unused.extend(name for name in beside if name not in submission.files)
    return submission


def _named_from(folder: PurePosixPath, path: PurePosixPath) -> str:
    up = next(n for n, above in enumerate([folder, *folder.parents]) if above in path.parents)
    return "../" * up + "/".join(path.parts[len(folder.parts) - up :])


def _add_asked_for(
    submission: Submission, name: str, upload: Upload | None, arrivals: Arrivals
) -> None:
    if upload is None:  # with the template in its place, the other files can still earn points
        submission.files[name] = arrivals.assignment.handed_out(name)
        submission.missing.append(name)
        submission.notes.append(f"{name} is missing. Hand it in together with your other files.")
        return
    if not name.endswith(".py"):
        submission.files[name] = upload.read()
        return
    text, own_name = arrivals.program_text(upload, name), PurePosixPath(name).name
    if not text.strip() and len(arrivals.assignment.settings.files) == 1:
        message = f"{upload.path} is empty. Save your work in your editor, then hand it in again."
        raise Ungradable(message, "Empty file")
    submission.files[name] = text.encode()
    if upload in arrivals.notebooks:
        submission.notebooks[name] = arrivals.notebooks[upload]
        submission.notes.append(f"Graded the code cells of {upload.path}, from top to bottom.")
    elif upload.path.name != own_name:
        submission.notes.append(f"Graded {upload.path}. The file should be named {own_name}.")
    elif name == submission.main and sum(u.path.name == name for u in arrivals.files) > 1:
        submission.notes.append(f"There is more than one {name}. Graded {upload.path}.")


def _add_companions(
    submission: Submission, users: list[str], beside: dict[str, Upload], arrivals: Arrivals
) -> None:
    """Add the modules that the `users` import, and the data files that they name."""
    modules: dict[str, list[str]] = {}
    data: dict[str, list[str]] = {}
    for name, upload in beside.items():
        if name in submission.files or name.startswith("../"):
            continue
        if name.endswith(".py"):
            modules.setdefault(name.partition("/")[0].removesuffix(".py"), []).append(name)
        elif not upload.leads_outside:
            data.setdefault(upload.path.name, []).append(name)
    size = sum(len(submission.files[name]) for name in users)
    for user in users:  # grows, since a helper may have helpers
        text = submission.source(user) if user.endswith(".py") else ""
        words = imported(text) | {user.partition("/")[0]}  # a file needs the rest of its package
        code = [name for word in sorted(words) for name in modules.pop(word, [])]
        quoted = [word for pattern in QUOTED_NAMES for word in pattern.findall(text)]
        for name in code + [name for word in quoted for name in data.pop(word, [])]:
            upload = beside[name]
            content = arrivals.text(upload).encode() if name.endswith(".py") else upload.read()
            submission.files[name], size = content, size + len(content)
            if size > MAX_TOTAL_BYTES:
                raise too_much(f"Your files add up to over the limit of {MAX_TOTAL_BYTES:,} bytes.")
        users += code
