"""The last check of all that an instructor wrote and students are about to get."""

import ast
import io
import re
import zipfile
from collections.abc import Iterator

from autograder.authoring.mentions import file_patterns, import_words
from autograder.authoring.notebooks import cells_in, is_tagged_private, without_outputs
from autograder.course.file_patterns import spells_out
from autograder.course.markers import first_marker
from autograder.course.privacy import has_private_name
from autograder.course.source_index import index_of
from autograder.course.text import decode, parse
from autograder.course.usage import Files
from autograder.errors import KitError

DOCSTRING_OR_COMMENT = re.compile(r"""(?s:[rR]?(\"\"\"|''').*?\1)|#.*""")
PASTED_PREFIX = re.compile(r"(?m)^[ \t]*(>+|\.\.\.) ")  # Python's prompts, and Markdown's quote
SHORTEST_PROGRAM = 20  # characters; any less could be in another file by chance


class Gate:
    """Knows an assignment's answers, and lets through only files that give none away."""

    def __init__(self, reference: Files, template: Files) -> None:
        """Both map the name of each file that students hand in to its content."""
        self.own_names = {name.rpartition(".")[0] for name in reference}
        sources = {name: decode(reference[name]) for name in reference if name.endswith(".py")}
        self.patterns = file_patterns(sources.values())  # globs of files that the solution opens
        self.imported = {word for source in sources.values() for word in import_words(source)}
        self.answers: dict[str, str] = {}  # from `_bare_code` to the definition's or file's name
        for name, source in sources.items():
            self.answers |= _answers(name, source, decode(template.get(name, b"")))

    def passed(self, files: Files) -> Files:
        """Return the files as students may have them. Raises KitError if any gives answers away."""
        for name, content in files.items():
            objection = self.objection(name, content)
            if objection:
                cure = "Take that out, or keep the file from students."
                raise KitError(f"Students would get {objection}. {cure}")
        cleaned = dict(files)
        for name in files:
            if name.endswith(".ipynb"):
                cleaned[name] = without_outputs(files[name], name)
        return cleaned

    def objection(self, name: str, content: bytes) -> str:
        """Return how a file gives answers away, or "" if it doesn't."""
        if content.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(content)):
            return next(self._objections_inside(name, content), "")
        text = decode(content)
        if name.endswith(".ipynb"):
            cells = cells_in(content, name)
            if any(map(is_tagged_private, cells)):
                return f"{name}, which has a cell that is tagged as a solution or as hidden"
            text = "\n".join(cell.text for cell in cells)
        marker = first_marker(text, is_python=name.endswith((".py", ".ipynb")))
        if marker and not name.endswith(".out"):  # a program may well print "## SOLUTION"
            number, line = marker
            return f"{name}, whose line {number} marks a solution or a hidden test: `{line[:80]}`"
        code = _bare_code(text)
        for answer, what in self.answers.items():
            if answer in code:
                return f"{name}, which holds the solution's {what}"
        return ""

    def is_private_name(self, name: str) -> bool:
        """Return whether the name of a file of the template's folder keeps it from students."""
        return has_private_name(name) and not self.is_needed(name)

    def is_needed(self, name: str) -> bool:
        """Return whether the program needs a file, as hangman needs secret_words.txt."""
        stem = name.rpartition(".")[0]
        is_imported = name.endswith(".py") and stem.rpartition("/")[2] in self.imported
        return stem in self.own_names or is_imported or spells_out(name, self.patterns)

    def _objections_inside(self, name: str, content: bytes) -> Iterator[str]:
        """Yield how each file in a zip gives answers away."""
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                path = f"{name}/{member}"
                try:
                    inner = archive.read(member)
                except (RuntimeError, zipfile.BadZipFile):
                    raise KitError(f"Can't look into {path}. Make that zip again.") from None
                if self.is_private_name(member):
                    yield f"{path}, whose name says that it is private"
                elif member.endswith(".ipynb") and without_outputs(inner, path) != inner:
                    yield f"{path}, which has saved output"
                elif objection := self.objection(path, inner):
                    yield objection


def _answers(name: str, reference: str, template: str) -> dict[str, str]:
    """Map the bare code of the file, and of each definition that students write, to its name.

    Code that the template already has is no answer, and is left out.
    """
    given = _bare_code(template)
    asked_for = set(re.findall(r"(?m)^(?:async +def|def|class) +(\w+)", template))
    answers = {}
    for definition in index_of(parse(reference, name)).definitions.values():
        if definition.name in asked_for:
            code = ast.get_source_segment(reference, definition) or ""
            answers[_bare_code(code)] = definition.name
    if len(_bare_code(reference)) >= SHORTEST_PROGRAM:
        answers.setdefault(_bare_code(reference), name)
    return {code: what for code, what in answers.items() if code not in given}


def _bare_code(text: str) -> str:
    """Return text less docstrings, comments, spaces and blank lines, with a newline at each end."""
    code = DOCSTRING_OR_COMMENT.sub("", PASTED_PREFIX.sub("", text))
    lines = ("".join(line.split()) for line in code.split("\n"))
    return "\n" + "".join(f"{line}\n" for line in lines if line)
