"""What goes into the Gradescope zip, and what may go into the handout."""

import json
import re
from pathlib import Path

from autograder import __version__
from autograder.course.assignment import BUILT_IN, ENGINE, Assignment
from autograder.course.text import read_text
from autograder.course.transcripts import read_entries
from autograder.errors import KitError
from autograder.find.submission import find_submission
from autograder.find.uploads import KIT_FOLDER
from autograder.pack.bundle import bundled_packages, zipped
from autograder.pack.goldens import cases_toml, instructions
from autograder.results.sheet import Result, total

Files = dict[str, bytes]

LEFT_OUT = {"assignments", "staff", "material", "pack"}
SCRIPTS = ("setup.sh", "run_autograder")
PRIVATE = re.compile("hidden|secret")  # in the name of a file that students never get


def gradescope_zip(assignment: Assignment) -> bytes:
    files = _kit(assignment, for_students=False)
    files["kit.json"] = _about(assignment)
    files["on_gradescope.py"] = _text(ENGINE / "pack" / "scripts" / "on_gradescope.py")
    files |= {name: _text(BUILT_IN / name) for name in SCRIPTS}
    reference = find_submission(assignment, assignment.reference).files
    files |= _under(f"reference/{assignment.settings.folder}", reference)
    if packages := assignment.settings.packages:
        if loose := [name for name in packages if not re.fullmatch(r"[\w.-]+==[\w.]+", name)]:
            raise KitError(f"Pin {loose[0]!r} in {assignment.package / 'settings.toml'}: name==1.2")
        files["extra-requirements.txt"] = "".join(f"{name}\n" for name in packages).encode()
    return zipped(files, executable=SCRIPTS)


def handout_zip(assignment: Assignment, tests: list[Result]) -> bytes:
    settings = assignment.settings
    kept_back = [result for result in tests if PRIVATE.search(_file_of(result.name))]
    for result in tests:
        if not result.visible and result not in kept_back:
            file = _file_of(result.name)
            raise KitError(f"Students get {file}. Move {result.name} to test_hidden.py.")
    about = _about(assignment, other_points=total([result.max_score for result in kept_back]))
    kit = {**_kit(assignment, for_students=True), "kit.json": about}
    files = _under(KIT_FOLDER, kit) | _transcripts(assignment, for_students=True)
    files |= _template_files(assignment)
    files["README.md"] = assignment.template_file(settings.readme).encode()
    files["check.py"] = _text(ENGINE / "pack" / "scripts" / "check.py")
    return zipped(files)


def _about(assignment: Assignment, **more: float) -> bytes:
    return json.dumps({"assignment": assignment.name, "kit": __version__, **more}).encode()


def _kit(assignment: Assignment, for_students: bool) -> Files:
    """The engine and one assignment, laid out like a checkout."""
    engine = _tree(ENGINE, without=LEFT_OUT)
    engine["assignments/__init__.py"] = _text(ENGINE / "assignments" / "__init__.py")
    for member in assignment.family:
        own = _tree(member.package)
        own = {
            name: data for name, data in own.items() if not (for_students and PRIVATE.search(name))
        }
        engine |= _under(f"assignments/{member.package.name}", own)
    template = _under(f"template/{assignment.settings.folder}", _template_files(assignment))
    transcripts = _transcripts(assignment, for_students)
    return _under("autograder", engine) | template | transcripts | bundled_packages()


def _template_files(assignment: Assignment) -> Files:
    settings = assignment.settings
    names = [settings.file, *settings.provided, *settings.handout]
    return {name: assignment.handed_out(name) for name in names}


def _transcripts(assignment: Assignment, for_students: bool) -> Files:
    folder = assignment.sample_io
    entries = {n: e for n, e in read_entries(folder).items() if not (for_students and e.hidden)}
    files = {
        name + end: _text(folder / (name + end)) for name in entries for end in (".in", ".out")
    }
    if entries:
        files["cases.toml"] = cases_toml(entries, text="").lstrip().encode()
        files["README.md"] = instructions(assignment, entries, assignment.settings.file).encode()
    return _under(f"sample_io/{assignment.name}", files)


def _tree(root: Path, without: set[str] | None = None) -> Files:
    """A folder's files, less what Python, editors and file managers leave lying about."""
    files = {}
    for path in root.rglob("*"):
        parts = path.relative_to(root).parts
        litter = any(re.match(r"\.|#|__pycache__|.*(~|\.bak|\.orig)$", part) for part in parts)
        if path.is_file() and not litter and parts[0] not in (without or ()):
            files["/".join(parts)] = path.read_bytes()
    return files


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def _text(path: Path) -> bytes:
    """With Unix line ends, however the file was checked out."""
    return read_text(path).encode()


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}
