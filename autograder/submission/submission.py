"""Gather the student's files that are to be graded, and those that they need."""

import ast
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.text import LEGACY_ENCODING, as_run
from autograder.errors import KitError, Ungradable
from autograder.submission.inside.cells import NOTEBOOK_CODE, is_notebook
from autograder.submission.inside.scripts import LAUNCHER
from autograder.submission.notebooks import Notebook, read_cells
from autograder.submission.selection import FileChooser, SourceReader, imported
from autograder.submission.uploads import Upload, list_beside, list_uploads, past_limit, upload_of
from autograder.submission.written_answers import written_answers

MAX_TOTAL_BYTES = 2_000_000
# What could be a file's name: the end of a string, from its opening quote or last slash.
QUOTED_NAMES = [re.compile(f"[{quote}/]([^{quote}/\n]+)(?={quote})") for quote in "\"'"]


@dataclass(frozen=True)
class Submission:
    """Files ready to run: UTF-8, with the program under the name that the assignment expects."""

    main: str
    files: dict[str, bytes]
    notes: list[str] = field(default_factory=list)  # for the student
    unused: list[str] = field(default_factory=list)  # arrived too; named from the program's folder
    missing: list[str] = field(default_factory=list)  # asked for, so the template's stands in
    notebooks: dict[str, Notebook] = field(default_factory=dict)  # by the file that each became
    answers: dict[str, str] = field(default_factory=dict)  # in them, for a person to mark
    _trees: dict[str, ast.Module] = field(default_factory=dict, init=False, compare=False)

    def source(self, name: str | None = None) -> str:
        """Return the text of a file, by default the main one, or "" if there is no such file."""
        return self.files.get(name or self.main, b"").decode(errors="replace")

    def where(self, file: str, line: int) -> str:
        """Return "game.py, line 12", or "game.ipynb, cell 3, line 2" if that was handed in."""
        notebook = self.notebooks.get(file)
        return notebook.where(line) if notebook else f"{file}, line {line}"

    def line(self, file: str, number: int) -> int:
        """Return a line's number, fit for a message: a notebook's names its cell too."""
        notebook = self.notebooks.get(file)
        return notebook.line(number) if notebook else number

    def line_labels(self, file: str) -> dict[int, str]:
        """Return what a listing shows in place of a notebook's line numbers."""
        notebook = self.notebooks.get(file)
        return notebook.labels() if notebook else {}

    def files_in_cells(self) -> list[str]:
        """Return the files that run as cells: notebooks, and those that were exported from one."""
        python = [name for name in self.files if name.endswith(".py")]
        return [name for name in python if is_notebook(self.source(name))]

    def launcher_files(self) -> dict[str, bytes]:
        """Return what inside/scripts.py needs in a sandbox, or nothing if no file is a notebook."""
        if not self.files_in_cells():
            return {}
        inside = Path(__file__).with_name("inside")
        files = {"__main__.py": (inside / "scripts.py").read_bytes(), "autograder/__init__.py": b""}
        for name in ("cells.py", "stand_ins.py"):
            files[f"autograder/submission/inside/{name}"] = (inside / name).read_bytes()
        return {f"{LAUNCHER}/{name}": content for name, content in files.items()}

    @cached_property
    def tree(self) -> ast.Module:
        """Return the main file's syntax tree, whose line numbers are like those of `line`.

        Ask only after the sandbox has compiled the file: deep nesting can crash the parser.
        """
        return self._parse(self.main)

    def tree_of(self, file: str) -> ast.Module:
        """Return the `tree` of any file. One that Python can't read has no statements."""
        if file == self.main:
            return self.tree
        if file not in self._trees:
            try:
                self._trees[file] = self._parse(file, compile_first=True)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                self._trees[file] = ast.Module([], [])
        return self._trees[file]

    def _parse(self, file: str, compile_first: bool = False) -> ast.Module:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # The compiler refuses nesting that would crash ast.parse. Cells have been through it.
            if compile_first and file not in self.notebooks:
                compile(self.source(file), file, "exec")
            tree = ast.parse(self.source(file))
        if notebook := self.notebooks.get(file):
            cell_line = cache(notebook.line)
            for node in ast.walk(tree):
                if hasattr(node, "lineno"):
                    node.lineno = cell_line(node.lineno)
        return tree


def submission_of(assignment: Assignment, source: str | dict[str, str]) -> Submission:
    """Return a submission made of one program's text, or of several files' texts by name.

    Any other file to hand in is the reference's, and provided files are the course's.
    """
    settings = assignment.settings
    texts = {settings.file: source} if isinstance(source, str) else source
    files = _provided_files(assignment)
    for name in settings.files:
        if name not in texts:
            files[name] = as_run(assignment.reference.parent / name)
    for name, text in texts.items():
        files[name] = text.encode()
    return Submission(settings.file, files)


def find_submission(assignment: Assignment, path: Path | list[Upload]) -> Submission:
    """Return the submission in a file, folder, zip or list of uploads.

    Raises Ungradable, in words for the student, if it holds no one program.
    """
    if isinstance(path, list):
        uploads, program = path, None
    else:
        uploads, program = _uploads_at(path, assignment.settings.files)
    reader = SourceReader(assignment.settings.files)
    chosen = _choose_files(FileChooser(assignment, uploads, reader), program)
    submission = Submission(assignment.settings.file, _provided_files(assignment))
    for name, upload in chosen.items():
        if not upload:  # with the template in its place, the other files can still earn points
            submission.files[name] = assignment.handed_out(name)
            submission.missing.append(name)
            cure = "Hand it in together with your other files, under just that name."
            submission.notes.append(f"{name} is missing. {cure}")
        elif name.endswith(".py"):
            text = reader.python_text(upload, name)
            if not text.strip() and not assignment.settings.other_files:
                cure = "Save your work in your editor, then hand it in again."
                raise Ungradable(f"{upload.path} is empty. {cure}", "Empty file")
            _add_python(submission, name, upload, reader)
            if note := _note_on_choice(submission, name, upload, uploads):
                submission.notes.append(note)
        else:
            submission.files[name] = upload.read()
    _add_written_answers(submission, assignment)
    others = _other_uploads(uploads, chosen)
    _add_dependencies(submission, list(chosen), others, reader)
    submission.unused.extend(name for name in others if name not in submission.files)
    return submission


def _provided_files(assignment: Assignment) -> dict[str, bytes]:
    return {name: assignment.handed_out(name) for name in assignment.settings.provided}


def _uploads_at(path: Path, wanted: list[str]) -> tuple[list[Upload], Upload | None]:
    """Return the files at or beside a path, and the program if the path names it outright."""
    if path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip"):
        return list_uploads(path), None
    if not path.is_file():
        raise KitError(f"There is no file or folder {path}. Check the path.")
    file = path.absolute()
    depths = [name.count("/") for name in wanted[1:] if file.match(name)]
    if not depths:
        return list_beside(file, wanted), upload_of(path, path.parent)
    # It is one of the other files. If that is in a package, the program is beside the package.
    top_level = [file, *file.parents][max(depths)]
    return list_beside(top_level, wanted), None


def _choose_files(chooser: FileChooser, program: Upload | None) -> dict[str, Upload | None]:
    """Return the upload for each file to hand in, or None where it is missing."""
    settings = chooser.assignment.settings
    chosen = {}
    if settings.file in settings.provided:  # then only the other files are handed in
        program = None
    else:
        program = program or chooser.program()
        chosen[settings.file] = program
    for name in settings.files[1:]:
        chosen[name] = chooser.other(name, program)
    if not any(chosen.values()):
        raise Ungradable(f"Hand in {', '.join(chosen)}. No such file arrived.", "Wrong file")
    return chosen


def _add_python(submission: Submission, name: str, upload: Upload, reader: SourceReader) -> None:
    submission.files[name] = reader.text(upload).encode()
    if upload in reader.notebooks:
        submission.notebooks[name] = reader.notebooks[upload]
    if upload in reader.guessed:
        submission.notes.append(
            f"{upload.path} isn't saved as UTF-8, so it was read as {LEGACY_ENCODING}. If some "
            "of its letters come out wrong, save it as UTF-8 in your editor."
        )


def _add_written_answers(submission: Submission, assignment: Assignment) -> None:
    for file, notebook in submission.notebooks.items():
        name = file.removesuffix(".py") + ".ipynb"
        if name in assignment.settings.handout:
            handed_out = read_cells(assignment.template_file(name)) or []
            submission.answers.update(written_answers(notebook.cells, handed_out))


def _note_on_choice(
    submission: Submission, name: str, upload: Upload, uploads: list[Upload]
) -> str:
    """Return a note that says which upload was graded as `name`, or "" if that is obvious."""
    right_name = PurePosixPath(name).name
    if name in submission.notebooks:
        return f"Graded the code cells of {upload.path}, from top to bottom."
    if NOTEBOOK_CODE.search(submission.source(name)):
        return f"Graded {upload.path} as a notebook that was saved as a Python file."
    if upload.path.name != right_name:
        return f"Graded {upload.path}. The file should be named {right_name}."
    namesakes = [other for other in uploads if other.path.name == name and not other.leads_outside]
    if name == submission.main and len(namesakes) > 1:
        return f"There is more than one {name}. Graded {upload.path}."
    return ""


def _other_uploads(uploads: list[Upload], chosen: dict[str, Upload | None]) -> dict[str, Upload]:
    """Return the uploads that weren't chosen, by their paths from the program's folder."""
    names = {upload.path: name for name, upload in chosen.items() if upload}
    path, name = next(iter(names.items()))
    folder = path.parents[name.count("/")] if path.match(name) else path.parent
    others = [upload for upload in uploads if upload.path not in names]
    return {_relative_path(upload.path, folder): upload for upload in others}


def _relative_path(path: PurePosixPath, folder: PurePosixPath) -> str:
    """Return the way from a folder to a file, such as "../notes.txt"."""
    up = ""
    while folder not in path.parents:
        folder = folder.parent
        up += "../"
    return up + str(path.relative_to(folder))


def _add_dependencies(
    submission: Submission, names: list[str], others: dict[str, Upload], reader: SourceReader
) -> None:
    """Add the modules that the named files import, and the data files that they name."""
    modules = defaultdict(list)  # by the top-level name that imports them
    data_files = defaultdict(list)  # by their names without a folder
    for name, upload in others.items():
        if name in submission.files or name.startswith("../"):
            continue
        if name.endswith(".py"):
            modules[name.partition("/")[0].removesuffix(".py")].append(name)
        elif not upload.leads_outside:
            data_files[upload.path.name].append(name)

    size = sum(len(submission.files[name]) for name in names)
    for user in names:  # the list grows, since a helper may have helpers
        text = submission.source(user) if user.endswith(".py") else ""
        needed = []
        own_package = user.partition("/")[0]
        for word in sorted(imported(text) | {own_package}):
            needed += modules.pop(word, [])
        for pattern in QUOTED_NAMES:
            for word in pattern.findall(text):
                needed += data_files.pop(word, [])
        for name in needed:
            if name.endswith(".py"):
                _add_python(submission, name, others[name], reader)
                names.append(name)
            else:
                submission.files[name] = others[name].read()
            size += len(submission.files[name])
            if size > MAX_TOTAL_BYTES:
                limit = f"{MAX_TOTAL_BYTES:,} bytes"
                raise past_limit(f"Your files add up to over the limit of {limit}.")
