"""Choose, among the files that arrived, those that the assignment asks for."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.text import decode, decode_python, read_text
from autograder.errors import Ungradable
from autograder.submission.notebooks import Notebook, read_notebook
from autograder.submission.uploads import MAX_FILE_BYTES, Upload, outside, too_much

MAX_NOTEBOOK_BYTES = 10_000_000  # its pictures and other output are no part of the code
MAX_READ_BYTES = 20_000_000  # while looking for the right files
NOT_THE_PROGRAM = re.compile(r"(check|conftest|setup|__init__|test_.*|.*_test)\.py")
NOTEBOOK = "a Jupyter notebook"
DISGUISES = [
    (rb"%PDF", "a PDF"),
    (rb"PK\x03\x04.*word/|\xd0\xcf\x11\xe0", "a Word file"),
    (rb"PK\x03\x04", "a zip"),
    (rb"\{\\rtf", "a rich text (RTF) file"),
    (rb"\x89PNG|\xff\xd8\xff", "a picture"),
    (rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat|metadata)"', NOTEBOOK),
    (rb"\s*<(!DOCTYPE|html)", "a web page"),
]


class Arrivals:
    """The files of one upload. Each is read at most once, and only so much in all."""

    def __init__(self, assignment: Assignment, uploads: list[Upload]) -> None:
        self.assignment, self.wanted = assignment, assignment.settings.file
        self.files = [upload for upload in uploads if not upload.leads_outside]
        self.links = [upload for upload in uploads if upload.leads_outside]
        self.notebooks: dict[Upload, Notebook] = {}
        self._texts: dict[Upload, str] = {}
        self._room = MAX_READ_BYTES

    def text(self, upload: Upload) -> str:
        """As Python source that is ready to be saved as UTF-8."""
        if upload not in self._texts:
            is_notebook = _disguise(upload) == NOTEBOOK
            data = upload.read(MAX_NOTEBOOK_BYTES if is_notebook else MAX_FILE_BYTES)
            self._room -= len(data)
            if self._room < 0:
                raise too_much(
                    f"The upload has over the limit of {MAX_READ_BYTES:,} bytes of code."
                )
            notebook = read_notebook(upload.path.name, decode(data)) if is_notebook else None
            if notebook and len(notebook.code) > MAX_FILE_BYTES:
                limit = f"{MAX_FILE_BYTES // 1000:,} kB"
                raise too_much(f"The code in {upload.path} is larger than the limit of {limit}.")
            if notebook:
                self.notebooks[upload] = notebook
            self._texts[upload] = notebook.code if notebook else decode_python(data)
        return self._texts[upload]

    def program_text(self, upload: Upload, wanted: str) -> str:
        """Like `text`, for a file that must be Python."""
        disguise = _disguise(upload)
        text = self.text(upload) if disguise in (None, NOTEBOOK) else ""
        if disguise and upload not in self.notebooks:
            kind = "a damaged notebook" if disguise == NOTEBOOK else disguise
            raise _wrong_file(wanted, f"{upload.path} is {kind}")
        if disguise and not text.strip():
            raise _wrong_file(wanted, f"{upload.path} is a notebook with no code")
        if "\0" in text:
            raise _wrong_file(wanted, f"{upload.path} is not text")
        return text

    def program(self) -> Upload | None:
        """The main file. None if it is missing, but another file that was asked for is not."""
        wanted, stem = self.wanted, PurePosixPath(self.wanted).stem.lower()
        named = [upload for upload in self.files if upload.path.name == wanted]
        named = named or [u for u in self.files if u.path.name.lower() == wanted.lower()]
        choices = _topmost(self._edited(named))
        if named and not choices:  # the blank template, perhaps beside the work under another name
            # Other files of the handout have their own jobs, but its notebook is there to work in.
            folder = self.assignment.template.parent
            handed_out = [path.name for path in folder.iterdir() if path.suffix != ".ipynb"]
            renamed = [
                upload
                for upload in self.files
                if stem in upload.path.name.lower() or upload.path.suffix == ".ipynb"
            ]
            choices = self._plausible(u for u in renamed if u.path.name not in handed_out)
            choices = choices or named[:1]
        elif not named:
            choices = self._plausible(self.files)
        if choices:
            return self._only(choices, wanted)
        for link in self.links:
            if link.path.suffix in (".py", ".zip", ".ipynb", ""):
                raise outside(f"The link {link.path}")
        if any(self.other(name, None) for name in self.assignment.settings.files[1:]):
            return None
        names = _some(map(_described, self.files[:9]), len(self.files))
        raise _wrong_file(wanted, f"what arrived is {names}" if self.files else "nothing arrived")

    def other(self, name: str, program: Upload | None) -> Upload | None:
        """A further file that was asked for: beside the program, or else wherever it is."""
        place = program.path.parent / name if program else None
        if beside := [upload for upload in self.files if upload.path == place]:
            return beside[0]
        alike = [u for u in self.files if u is not program and _is_spelling(u.path.name, name)]
        if len(alike) > 1 and name.endswith(".py"):
            alike = self._edited(alike) or alike[:1]
        exact = [upload for upload in alike if upload.path.name == PurePosixPath(name).name]
        exact = [upload for upload in exact if upload.path.match(name)] or exact  # its folder too
        return self._only(_topmost(exact or alike), name) if alike else None

    def _only(self, choices: list[Upload], wanted: str) -> Upload:
        content = self.text if wanted.endswith(".py") else Upload.read
        if any(content(other) != content(choices[0]) for other in choices[1:]):
            names = _some((str(upload.path) for upload in choices[:9]), len(choices))
            cure = f"Hand in one, named {wanted}."
            message = f"Several files could be your {wanted}: {names}. {cure}"
            raise Ungradable(message, "Several files handed in")
        return choices[0]

    def _plausible(self, uploads: Iterable[Upload]) -> list[Upload]:
        """Files that could be the program under another name. Python files beat notebooks."""
        settings, stem = self.assignment.settings, re.escape(PurePosixPath(self.wanted).stem)
        spelling = re.compile(rf".*\.(py[w3]?|ipynb)(\.txt|\.json)?|{stem}(.*\.txt)?", re.I)
        candidates = self._edited(
            upload
            for upload in uploads
            if spelling.fullmatch(name := upload.path.name)
            and not NOT_THE_PROGRAM.fullmatch(name)
            and name not in settings.provided
            and not any(_is_spelling(name, other) for other in settings.files[1:])
            and upload.path.stem not in sys.stdlib_module_names
        )
        stems = {upload.path.stem for upload in candidates}
        helpers = {name for upload in candidates for name in imported(self.text(upload)) & stems}
        programs = [u for u in candidates if u.path.stem not in helpers] or candidates
        asked_for = set(self.assignment.parameters) - {"main"}
        answers = [u for u in programs if asked_for & set(re.findall(r"def (\w+)", self.text(u)))]
        best = answers or programs
        return [upload for upload in best if _disguise(upload) != NOTEBOOK] or best

    def _edited(self, uploads: Iterable[Upload]) -> list[Upload]:
        """Leave out the handout's own files where they came back unchanged."""
        handed_out = {read_text(path) for path in self.assignment.template.parent.glob("*.py")}
        return [upload for upload in uploads if self.text(upload) not in handed_out]


def imported(text: str) -> set[str]:
    """Every word of the import statements, which is more than the modules that they name."""
    lines = re.findall(r"(?:^|[;:])[ \t]*(?:from|import)[ \t].*", text, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(lines)))


def _is_spelling(name: str, wanted: str) -> bool:
    """Browsers, editors and Canvas turn cart.py into Cart (1).py, cart.py.txt or cart-1.py."""
    stem, ending = map(re.escape, os.path.splitext(PurePosixPath(wanted).name))
    ending += r"|\.ipynb" * wanted.endswith(".py")
    return bool(re.fullmatch(rf"{stem}( ?\(\d+\)|-\d+)*({ending})(\.txt)?", name, re.I))


def _topmost(uploads: list[Upload]) -> list[Upload]:
    top = min((len(upload.path.parts) for upload in uploads), default=0)
    return [upload for upload in uploads if len(upload.path.parts) == top]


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


def _some(names: Iterable[str], total: int) -> str:
    shown = list(names)
    return ", ".join(shown) + (f" and {total - len(shown)} more" if total > len(shown) else "")


def _wrong_file(wanted: str, arrived: str) -> Ungradable:
    cure = f"Save your code as plain text in a file named {wanted}, and hand that in."
    return Ungradable(f"Expected the Python file {wanted}, but {arrived}.\n{cure}", "Wrong file")
