"""Choose, among the files that arrived, those that the assignment asks for."""

import re
import sys
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.text import decode, decode_python, is_guessed_python, read_text
from autograder.errors import Ungradable
from autograder.submission.notebooks import Cell, Notebook, notebook_of, read_cells
from autograder.submission.uploads import MAX_FILE_BYTES, Upload, past_limit, points_outside

MAX_NOTEBOOK_BYTES = 10_000_000  # its pictures and other output are no part of the code
MAX_CELLS = 1000
MAX_READ_BYTES = 20_000_000  # while looking for the right files
MAX_LISTED = 9  # files that a message names
NOT_THE_PROGRAM = re.compile(r"(check|conftest|setup|__init__|test_.*|.*_test)\.py")
NOTEBOOK = "a Jupyter notebook"
# How the files start that get handed in for Python, whatever their names.
SIGNATURES = [
    (rb"%PDF", "a PDF"),
    (rb"PK\x03\x04.*word/|\xd0\xcf\x11\xe0", "a Word file"),
    (rb"PK\x03\x04", "a zip"),
    (rb"\{\\rtf", "a rich text (RTF) file"),
    (rb"\x89PNG|\xff\xd8\xff", "a picture"),
    (rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat\w*|metadata)"\s*:', NOTEBOOK),
    (rb"\s*<(!DOCTYPE|html)", "a web page"),
]


class SourceReader:
    """Reads one upload's files as Python: each only once, and up to MAX_READ_BYTES in all."""

    def __init__(self, programs: list[str]) -> None:
        self.programs = programs  # the files that are to be handed in
        self.notebooks: dict[Upload, Notebook] = {}
        self.guessed: set[Upload] = set()  # those whose encoding had to be assumed
        self._texts: dict[Upload, str] = {}
        self._bytes_left = MAX_READ_BYTES

    def text(self, upload: Upload) -> str:
        """Return a file, or a notebook's code, as source that is ready to be saved as UTF-8."""
        if upload not in self._texts:
            self._texts[upload] = self._read(upload)
        return self._texts[upload]

    def python_text(self, upload: Upload, wanted: str) -> str:
        """Return `text`, or raise Ungradable if the file isn't Python and so can't be `wanted`."""
        file_type = _file_type(upload)
        if file_type not in (None, NOTEBOOK):
            raise _wrong_file(wanted, f"{upload.path} is {file_type}")
        text = self.text(upload)
        if file_type == NOTEBOOK and upload not in self.notebooks:
            raise _wrong_file(wanted, f"{upload.path} is a damaged notebook")
        # Another of the notebooks to hand in may have only written answers.
        if file_type == NOTEBOOK and not self.notebooks[upload].starts and not self.programs[1:]:
            raise _wrong_file(wanted, f"{upload.path} is a notebook with no code")
        if "\0" in text:
            raise _wrong_file(wanted, f"{upload.path} is not text")
        return text

    def _read(self, upload: Upload) -> str:
        is_notebook = _file_type(upload) == NOTEBOOK
        data = upload.read(MAX_NOTEBOOK_BYTES if is_notebook else MAX_FILE_BYTES)
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise past_limit(f"The upload has over the limit of {MAX_READ_BYTES:,} bytes of code.")
        cells = read_cells(decode(data)) if is_notebook else None
        if cells is not None:
            if len(cells) > MAX_CELLS:
                raise past_limit(f"{upload.path} has over the limit of {MAX_CELLS:,} cells.")
            if sum(len(cell.text) for cell in cells if cell.kind == "code") > MAX_FILE_BYTES:
                limit = f"{MAX_FILE_BYTES // 1000:,} kB"
                raise past_limit(f"The code in {upload.path} is larger than the limit of {limit}.")
            self.notebooks[upload] = notebook_of(upload.path.name, cells, self.programs)
            return self.notebooks[upload].code
        if is_guessed_python(data):
            self.guessed.add(upload)
        return decode_python(data)


class FileChooser:
    """Finds the upload that is meant as each file to hand in. It never guesses among several."""

    def __init__(self, assignment: Assignment, uploads: list[Upload], reader: SourceReader) -> None:
        self.assignment = assignment
        self.wanted = assignment.settings.file
        self.reader = reader
        self.files = [upload for upload in uploads if not upload.leads_outside]
        self.links = [upload for upload in uploads if upload.leads_outside]

    def program(self) -> Upload | None:
        """Return the main file, or None if only another of the files to hand in arrived."""
        if choices := self._program_choices():
            return self._only(choices, self.wanted)
        for link in self.links:
            if link.path.suffix in (".py", ".zip", ".ipynb", ""):
                raise points_outside(f"The link {link.path}")
        if any(self.other(name, None) for name in self.assignment.settings.files[1:]):
            return None
        if not self.files:
            raise _wrong_file(self.wanted, "nothing arrived")
        raise _wrong_file(self.wanted, f"what arrived is {_listed(self.files, with_types=True)}")

    def other(self, name: str, program: Upload | None) -> Upload | None:
        """Return a further file to hand in: the one beside the program, or else wherever it is."""
        for upload in self.files:
            is_beside = program and upload.path == program.path.parent / name
            if is_beside and (not name.endswith(".py") or self._edited([upload])):
                return upload
        others = [upload for upload in self.files if upload is not program]
        alike = [upload for upload in others if _is_spelling(upload.path.name, name)]
        if not alike:
            return None
        if len(alike) > 1 and name.endswith(".py"):
            alike = self._edited(alike) or alike[:1]
        same_name = [upload for upload in alike if upload.path.name == PurePosixPath(name).name]
        same_folder = [upload for upload in same_name if upload.path.match(name)]
        return self._only(_topmost(same_folder or same_name or alike), name)

    def _program_choices(self) -> list[Upload]:
        """Return the files that are likeliest to be the program."""
        named = [upload for upload in self.files if upload.path.name == self.wanted]
        if not named:
            lower = self.wanted.lower()
            named = [upload for upload in self.files if upload.path.name.lower() == lower]
        if not named:
            return self._plausible(self.files)
        if edited := self._edited(named):
            return _topmost(edited)
        # That is the blank template, perhaps beside the work under another name.
        return self._plausible(self._renamed_copies()) or named[:1]

    def _renamed_copies(self) -> list[Upload]:
        """Return the notebooks, and the files with names like `racko (1).py`."""
        stem = PurePosixPath(self.wanted).stem.lower()
        # The handout's other files have their own jobs, but its notebook is there to work in.
        handed_out = {path.name for path in self.assignment.template.parent.iterdir()}
        copies = []
        for upload in self.files:
            name = upload.path.name
            if upload.path.suffix == ".ipynb" or (stem in name.lower() and name not in handed_out):
                copies.append(upload)
        return copies

    def _plausible(self, uploads: list[Upload]) -> list[Upload]:
        """Return the files that could be the program under another name.

        Each preference below narrows the choice, unless it would leave nothing.
        """
        choices = self._edited(upload for upload in uploads if self._has_programs_name(upload))
        imports = set()
        for upload in choices:
            imports |= imported(self.reader.text(upload))
        choices = [upload for upload in choices if upload.path.stem not in imports] or choices
        choices = [upload for upload in choices if self._defines_a_function(upload)] or choices
        choices = [upload for upload in choices if _file_type(upload) != NOTEBOOK] or choices
        own_name = PurePosixPath(self.wanted).with_suffix(".ipynb").name
        return [upload for upload in choices if upload.path.name == own_name] or choices

    def _has_programs_name(self, upload: Upload) -> bool:
        """Return whether a file is named like Python, and not like a file with another job."""
        settings = self.assignment.settings
        name = upload.path.name
        stem = re.escape(PurePosixPath(self.wanted).stem)
        if not re.fullmatch(rf".*\.(py[w3]?|ipynb)(\.txt|\.json)?|{stem}(.*\.txt)?", name, re.I):
            return False
        return not (
            NOT_THE_PROGRAM.fullmatch(name)
            or name in settings.provided
            or any(_is_spelling(name, other) for other in settings.files[1:])
            or upload.path.stem in sys.stdlib_module_names
        )

    def _defines_a_function(self, upload: Upload) -> bool:
        """Return whether a file defines any of the template's functions but `main`."""
        defined = re.findall(r"def (\w+)", self.reader.text(upload))
        return any(name != "main" and name in self.assignment.parameters for name in defined)

    def _edited(self, uploads: Iterable[Upload]) -> list[Upload]:
        """Return the uploads, less any of the handout's files that came back unchanged."""
        folder = self.assignment.template.parent
        handed_out = {read_text(path) for path in folder.glob("*.py")}
        for path in folder.glob("*.ipynb"):
            handed_out.add(_all_text(read_cells(read_text(path)) or []))
        return [upload for upload in uploads if self._written(upload) not in handed_out]

    def _written(self, upload: Upload) -> str:
        """Return all that a person can have typed into a Python file or a notebook."""
        code = self.reader.text(upload)
        notebook = self.reader.notebooks.get(upload)
        return _all_text(notebook.cells) if notebook else code

    def _only(self, choices: list[Upload], wanted: str) -> Upload:
        """Return the first choice. Raises Ungradable unless they all hold the same."""
        content = self._written if wanted.endswith(".py") else Upload.read
        if any(content(other) != content(choices[0]) for other in choices[1:]):
            problem = f"Several files could be your {wanted}: {_listed(choices)}."
            raise Ungradable(f"{problem} Hand in one, named {wanted}.", "Several files handed in")
        return choices[0]


def imported(text: str) -> set[str]:
    """Return every word of the import statements. It works on code with syntax errors too."""
    lines = re.findall(r"(?:^|[;:])[ \t]*(?:from|import)[ \t].*", text, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(lines)))


def _all_text(cells: list[Cell]) -> str:
    return "\n".join(cell.text for cell in cells)


def _is_spelling(name: str, wanted: str) -> bool:
    """Return whether `name` is what a browser, an editor or Canvas might make of `wanted`.

    They turn cart.py into Cart (1).py, cart.py.txt or cart-1.py.
    """
    path = PurePosixPath(wanted)
    suffix = r"(\.py|\.ipynb)" if path.suffix == ".py" else re.escape(path.suffix)
    pattern = rf"{re.escape(path.stem)}( ?\(\d+\)|-\d+)*{suffix}(\.txt)?"
    return bool(re.fullmatch(pattern, name, re.I))


def _topmost(uploads: list[Upload]) -> list[Upload]:
    """Return those of the uploads that are in the fewest folders."""
    depth = min(len(upload.path.parts) for upload in uploads)
    return [upload for upload in uploads if len(upload.path.parts) == depth]


def _file_type(upload: Upload) -> str | None:
    """Return what a file is, such as "a PDF", or None if it may be plain Python."""
    suffix = upload.path.suffix.lower()
    if suffix in (".doc", ".docx"):
        return "a Word file"
    if suffix == ".zip":  # a sound one has been opened by now
        return "a damaged zip"
    start = upload.start(4000)
    for signature, file_type in SIGNATURES:
        if re.match(signature, start, re.S):
            return file_type
    return None


def _listed(uploads: list[Upload], with_types: bool = False) -> str:
    """Return the names of the first few uploads, for a message."""
    names = []
    for upload in uploads[:MAX_LISTED]:
        file_type = _file_type(upload) if with_types else None
        names.append(f"{upload.path} ({file_type})" if file_type else str(upload.path))
    if len(uploads) > MAX_LISTED:
        return f"{', '.join(names)} and {len(uploads) - MAX_LISTED} more"
    return ", ".join(names)


def _wrong_file(wanted: str, arrived: str) -> Ungradable:
    cure = f"Save your code as plain text in a file named {wanted}, and hand that in."
    return Ungradable(f"Expected the Python file {wanted}, but {arrived}.\n{cure}", "Wrong file")
