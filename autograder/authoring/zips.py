"""Put together the Gradescope zip and the handout."""

import json
import re
from dataclasses import dataclass

import tomlkit

from autograder import __version__
from autograder.authoring.bundle import bundled_packages, zipped
from autograder.authoring.folders import files_in, under
from autograder.authoring.gate import Gate
from autograder.authoring.generation.case_file import pictures_file, public_toml, rules_for_students
from autograder.authoring.goldens import cases_toml, instructions
from autograder.authoring.stdlib_table import library_files
from autograder.course import planted_bugs
from autograder.course.assignment import BUILT_IN, ENGINE, Assignment
from autograder.course.generated import FILE, read_generated
from autograder.course.graded_files import ordinary_files
from autograder.course.privacy import files_for_students
from autograder.course.settings import Settings
from autograder.course.text import as_run, decode, read_text
from autograder.course.transcripts import read_entries
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.ordinary.baseline import SHIPPED
from autograder.ordinary.survey import baseline_of
from autograder.results.sheet import Result, total
from autograder.sandbox.packages import installed, package_name
from autograder.submission.submission import find_submission
from autograder.submission.uploads import KIT_FOLDER

STAFF_FOLDERS = {"assignments", "authoring", "classroom", "material"}  # no zip has these
SHELL_SCRIPTS = ("setup.sh", "run_autograder")
SCRIPTS = ENGINE / "authoring" / "scripts"
WHY_NO_CHECK = (
    "every test is hidden, needs a private file, or shares its file with hidden tests that have "
    "no `def` of their own to cut. Visible tests in a file of their own can be handed out."
)


@dataclass
class Handout:
    """All of a course's own material that students get. It has passed the gate."""

    template: Files
    readme: Files
    transcripts: Files
    package: Files  # of the assignment's folder
    other_packages: Files  # of the assignments that it uses, by their places in a course
    other_points: float  # in the tests that students don't get
    has_check: bool  # whether they get any test to run


def gradescope_zip(assignment: Assignment) -> bytes:
    """Return the zip to upload to Gradescope. It holds the solution and every test."""
    settings = assignment.settings
    files = _engine() | _sample_io(assignment, with_hidden=True)
    for member in assignment.family:
        files |= under(_home(member), files_in(member.package))
    files |= under(f"template/{settings.folder}", _template_files(assignment))
    reference = find_submission(assignment, assignment.reference).files
    files |= under(f"reference/{settings.folder}", reference)
    if settings.student_tests:
        bugs = read_text(assignment.sample_io / planted_bugs.FILE)
        files[f"sample_io/{assignment.name}/{planted_bugs.FILE}"] = bugs.encode()
    files |= _requirements(settings)
    files["kit.json"] = _about(assignment)
    files["on_gradescope.py"] = as_run(SCRIPTS / "on_gradescope.py")
    for name in SHELL_SCRIPTS:
        files[name] = read_text(BUILT_IN / name).encode()  # with Unix line ends
    return zipped(files, executable=SHELL_SCRIPTS)


def handout_zip(assignment: Assignment, tests: list[Result]) -> bytes:
    """Return the zip for students. Raises KitError if it would give an answer away."""
    handout = handout_of(assignment, tests)
    files = handout.transcripts | handout.template | handout.readme
    if handout.has_check:
        kit = _engine() | handout.transcripts | handout.other_packages
        kit |= under(_home(assignment), handout.package)
        kit |= under(f"template/{assignment.settings.folder}", handout.template)
        kit["kit.json"] = _about(assignment, other_points=handout.other_points)
        if ordinary_files(assignment):
            kit[SHIPPED] = baseline_of(assignment).for_students().dumps()
        files |= under(KIT_FOLDER, kit)
        files["check.py"] = as_run(SCRIPTS / "check.py")
    return zipped(files)


def handout_of(assignment: Assignment, tests: list[Result]) -> Handout:
    """Return what students may have of the course. Raises KitError if any gives answers away."""
    settings = assignment.settings
    template = _template_files(assignment)
    reference = {name: as_run(assignment.reference.parent / name) for name in settings.files}
    gate = Gate(reference, template)
    for name in template:
        if gate.is_private_name(name):
            cure = "Rename it, or take it out of `provided` and `handout` in settings.toml."
            raise KitError(f"Students would get {name}, whose name says that it is private. {cure}")

    package = _public_files(assignment, tests)
    other_packages: Files = {}
    for member in assignment.family[1:]:
        other_packages |= under(_home(member), _public_files(member, _tests_if_any(member)))
    kept_back = [test for test in tests if not test.visible or _file_of(test) not in package]
    return Handout(
        template=gate.passed(template),
        readme=gate.passed({"README.md": _readme(assignment).encode()}),
        transcripts=gate.passed(_sample_io(assignment, with_hidden=False)),
        package=gate.passed(package),
        other_packages=gate.passed(other_packages),
        other_points=total([test.max_score for test in kept_back]),
        has_check=len(kept_back) < len(tests),
    )


def _public_files(assignment: Assignment, tests: list[Result]) -> Files:
    for name in assignment.settings.private:
        if not (assignment.package / name).is_file():  # a misspelling would hand the real one out
            raise KitError(f"`private` lists {name}, but {assignment.package} has no such file.")
    hidden = [test.id for test in tests if not test.visible]
    files = files_for_students(files_in(assignment.package), assignment.settings, hidden)
    files["settings.toml"] = _without_staff_notes(files["settings.toml"])
    return files


def _without_staff_notes(settings: bytes) -> bytes:
    """Return a settings.toml less its comments and its guides for markers."""
    table = tomlkit.parse(decode(settings)).unwrap()
    for part in table.get("staff_marks", []):
        part.pop("guide", None)
    return tomlkit.dumps(table).encode()


def _tests_if_any(assignment: Assignment) -> list[Result]:
    """Return the tests of an assignment that another uses. It may hold only helpers."""
    has_tests = assignment.settings.tests or any(assignment.package.glob("test_*.py"))
    return list_tests(assignment) if has_tests else []


def _file_of(test: Result) -> str:
    return test.id.partition("::")[0]


def _engine() -> Files:
    """Return the kit's own code and the packages that it needs, laid out like a checkout."""
    files = under("autograder", files_in(ENGINE, without=STAFF_FOLDERS))
    files["autograder/assignments/__init__.py"] = as_run(ENGINE / "assignments" / "__init__.py")
    return files | bundled_packages() | library_files()


def _home(assignment: Assignment) -> str:
    return f"autograder/assignments/{assignment.package.name}"


def _about(assignment: Assignment, **more: float) -> bytes:
    return json.dumps({"assignment": assignment.name, "kit": __version__, **more}).encode()


def _template_files(assignment: Assignment) -> Files:
    settings = assignment.settings
    names = [*settings.files, *settings.provided, *settings.handout]
    return {name: assignment.handed_out(name) for name in names}


def _readme(assignment: Assignment) -> str:
    text = assignment.template_file(assignment.settings.readme)
    generated = read_generated(assignment.sample_io)
    if generated.case:
        text += rules_for_students(generated, assignment.random_calls)
    return text


def _sample_io(assignment: Assignment, with_hidden: bool) -> Files:
    """Return the transcripts and the generated cases."""
    files = _transcripts(assignment, with_hidden)
    generated = read_generated(assignment.sample_io)
    name = f"sample_io/{assignment.name}/{FILE}"
    if with_hidden and generated.case:
        files[name] = read_text(assignment.sample_io / FILE).encode()
    elif generated.case or (files and assignment.random_calls):
        files[name] = public_toml(generated, assignment.random_calls).encode()
    for file, pictures in pictures_file(generated, with_hidden).items():
        files[f"sample_io/{assignment.name}/{file}"] = pictures.encode()
    return files


def _transcripts(assignment: Assignment, with_hidden: bool) -> Files:
    entries = read_entries(assignment.sample_io)
    entries = {name: entry for name, entry in entries.items() if with_hidden or not entry.hidden}
    if not entries:
        return {}
    texts = {
        "cases.toml": cases_toml(entries, text=""),  # afresh, as comments are for staff
        "README.md": instructions(assignment, entries, assignment.settings.file),
    }
    for name in entries:
        for file in (f"{name}.in", f"{name}.out"):
            texts[file] = read_text(assignment.sample_io / file)
    return under(f"sample_io/{assignment.name}", {name: texts[name].encode() for name in texts})


def _requirements(settings: Settings) -> Files:
    """Return what setup.sh installs. The versions are ceilings, as another Python may lack them."""
    if not settings.packages:
        return {}
    with_version = {package_name(name) for name in settings.packages if re.search("[<>=]", name)}
    ceilings = []
    for name, package in sorted(installed(tuple(settings.packages)).items()):
        if name not in with_version:
            ceilings.append(f"{name}<={package.version.partition('+')[0]}\n")
    return {
        "extra-requirements.txt": "".join(f"{name}\n" for name in settings.packages).encode(),
        "extra-constraints.txt": "".join(ceilings).encode(),
    }
