"""What goes into the Gradescope zip, and what may go into the handout."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from autograder import __version__
from autograder.authoring.bundle import bundled_packages, zipped
from autograder.authoring.goldens import cases_toml, instructions
from autograder.authoring.stdlib_table import library_files
from autograder.course.assignment import BUILT_IN, ENGINE, Assignment
from autograder.course.privacy import files_for_students
from autograder.course.settings import Settings
from autograder.course.text import read_text
from autograder.course.transcripts import read_entries
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.results.sheet import Result, total
from autograder.sandbox.packages import installed, package_name
from autograder.submission.submission import find_submission
from autograder.submission.uploads import KIT_FOLDER

LEFT_OUT = {"assignments", "authoring", "classroom", "material"}
SCRIPTS = ("setup.sh", "run_autograder")
LITTER = re.compile(r"\.|#|~\$|(__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|.*(~|\.bak|\.orig))$")


def gradescope_zip(assignment: Assignment) -> bytes:
    files = _kit(assignment, for_students=False)
    files |= _under(_home(assignment), files_in(assignment.package))
    files["kit.json"] = _about(assignment)
    files["on_gradescope.py"] = _text(ENGINE / "authoring" / "scripts" / "on_gradescope.py")
    files |= {name: _text(BUILT_IN / name) for name in SCRIPTS}
    reference = find_submission(assignment, assignment.reference).files
    files |= _under(f"reference/{assignment.settings.folder}", reference)
    files |= _requirements(assignment.settings)
    return zipped(files, executable=SCRIPTS)


def handout_zip(assignment: Assignment, tests: list[Result]) -> bytes:
    settings = assignment.settings
    files = _transcripts(assignment, for_students=True) | _template_files(assignment)
    files["README.md"] = assignment.template_file(settings.readme).encode()
    for name in settings.private:
        if not (assignment.package / name).is_file():  # a misspelling would hand the real one out
            raise KitError(f"`private` lists {name}, but {assignment.package} has no such file.")
    own = files_for_students(
        files_in(assignment.package), settings, [t.id for t in tests if not t.visible]
    )
    kept_back = [
        test for test in tests if not test.visible or test.id.partition("::")[0] not in own
    ]
    if len(kept_back) < len(tests):  # or there would be nothing for check.py to run
        about = _about(assignment, other_points=total([test.max_score for test in kept_back]))
        kit = _kit(assignment, for_students=True) | _under(_home(assignment), own)
        files |= _under(KIT_FOLDER, kit | {"kit.json": about})
        files["check.py"] = _text(ENGINE / "authoring" / "scripts" / "check.py")
    return zipped(files)


def _requirements(settings: Settings) -> Files:
    """What setup.sh installs. The versions here are ceilings: another Python may lack them."""
    packages = settings.packages
    if not packages:
        return {}
    stated = {package_name(name) for name in packages if re.search("[<>=]", name)}
    ceilings = []
    for name, package in sorted(installed(tuple(packages)).items()):
        if name not in stated:
            ceilings.append(f"{name}<={package.version.partition('+')[0]}\n")
    return {
        "extra-requirements.txt": "".join(f"{name}\n" for name in packages).encode(),
        "extra-constraints.txt": "".join(ceilings).encode(),
    }


def _about(assignment: Assignment, **more: float) -> bytes:
    return json.dumps({"assignment": assignment.name, "kit": __version__, **more}).encode()


def _kit(assignment: Assignment, for_students: bool) -> Files:
    """The engine and all that an assignment needs but its own folder, laid out like a checkout."""
    files = _under("autograder", files_in(ENGINE, without=LEFT_OUT))
    files["autograder/assignments/__init__.py"] = _text(ENGINE / "assignments" / "__init__.py")
    for member in assignment.family[1:]:
        own = files_in(member.package)
        files |= _under(
            _home(member), files_for_students(own, member.settings, []) if for_students else own
        )
    files |= _under(f"template/{assignment.settings.folder}", _template_files(assignment))
    return files | _transcripts(assignment, for_students) | bundled_packages() | library_files()


def _home(assignment: Assignment) -> str:
    return f"autograder/assignments/{assignment.package.name}"


def _template_files(assignment: Assignment) -> Files:
    settings = assignment.settings
    names = [*settings.files, *settings.provided, *settings.handout]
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


def files_in(root: Path, without: Collection[str] = ()) -> Files:
    return {name: (root / name).read_bytes() for name in names_under(root, without)}


def names_under(root: Path, without: Collection[str] = ()) -> list[str]:
    """A folder's files, less what Python, editors and file managers leave lying about."""
    names = []
    for path in sorted(root.iterdir()):
        if LITTER.match(path.name) or path.name in without:
            continue
        if path.is_file():
            names.append(path.name)
        elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            names += [f"{path.name}/{name}" for name in names_under(path)]
    return names


def _text(path: Path) -> bytes:
    """With Unix line ends, however the file was checked out."""
    return read_text(path).encode()


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}
