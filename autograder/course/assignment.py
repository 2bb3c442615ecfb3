"""Where a course keeps its material, and the assignments in it."""

import ast
import os
import stat
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

import autograder
from autograder.course.modules import Modules
from autograder.course.random_calls import random_calls
from autograder.course.settings import Settings, read_settings
from autograder.course.source_index import index_of
from autograder.course.text import as_run, parse, read_text
from autograder.course.transcripts import Transcript, read_transcripts
from autograder.errors import KitError

ENGINE = Path(autograder.__file__).resolve().parent
# A wheel keeps the folders that a checkout has at its top inside the package.
BUILT_IN = ENGINE / "material" if (ENGINE / "material").is_dir() else ENGINE.parent


@dataclass(frozen=True)
class Course:
    """A set of assignments and their material. `Course()` is the built-in one."""

    root: Path = BUILT_IN  # holds template/, reference/ and sample_io/
    packages: Path = ENGINE / "assignments"  # holds each assignment's settings and tests

    @classmethod
    def at(cls, root: Path) -> "Course":
        """Return the editable course whose top folder is `root`."""
        return cls(root, root / "autograder" / "assignments")

    @classmethod
    def around(cls, folder: Path) -> "Course":
        """Return the editable course that `folder` is in, or else the built-in one."""
        for root in (folder, *folder.parents):
            course = cls.at(root)
            is_course = os.path.isdir(course.packages) and os.path.isdir(root / "reference")
            # Student code could plant a course in a folder that everyone shares, such as /tmp.
            if is_course and not root.stat().st_mode & stat.S_ISVTX:
                return course
        return cls()

    @cached_property
    def modules(self) -> Modules:
        """Return the importer of this course's Python files."""
        return Modules(self.packages)

    def names(self) -> list[str]:
        """Return the assignments' names, as commands take them."""
        found = self.packages.glob("*/settings.toml")
        return sorted(path.parent.name.replace("_", "-") for path in found)

    def assignment(self, name: str) -> "Assignment":
        """Return the assignment of this name. Raises KitError if there is none."""
        names = self.names()
        if not names:
            raise KitError("This course has no assignments yet. See `racko-kit new --help`.")
        if name not in names:
            raise KitError(f"No assignment is called {name!r}. Use: {', '.join(names)}.")
        package = self.packages / name.replace("-", "_")
        if not package.is_dir():
            raise KitError(f"Rename {self.packages / name} to {package.name}: Python imports it.")
        return Assignment(self, name, package, read_settings(package / "settings.toml"))


@dataclass(frozen=True)
class Assignment:
    """One assignment's settings and material. Files are read when they are first asked for."""

    course: Course
    name: str
    package: Path  # the folder of its settings and tests
    settings: Settings

    @property
    def template(self) -> Path:
        """Return the path of the program that students start from."""
        return self.course.root / "template" / self.settings.folder / self.settings.file

    @property
    def reference(self) -> Path:
        """Return the path of the reference solution."""
        return self.course.root / "reference" / self.settings.folder / self.settings.file

    @property
    def sample_io(self) -> Path:
        """Return the folder of the transcripts."""
        return self.course.root / "sample_io" / self.name

    @cached_property
    def transcripts(self) -> list[Transcript]:
        """Return every transcript, the hidden ones too."""
        return read_transcripts(self.sample_io, self.settings.output.error_exit_is_refusal)

    @cached_property
    def random_calls(self) -> list[str]:
        """Return the functions of `random` that the reference calls."""
        if not self.reference.is_file():
            from autograder.course.generated import read_generated  # slow, and seldom needed

            return read_generated(self.sample_io).random_calls
        return random_calls(parse(read_text(self.reference), self.reference))

    @cached_property
    def family(self) -> list["Assignment"]:
        """Return this assignment, then those that it `uses`, directly or through another."""
        family = [self]
        for member in family:  # the list grows as it is read
            for name in member.settings.uses:
                if all(known.name != name for known in family):
                    family.append(self.course.assignment(name))
        return family

    @cached_property
    def secret(self) -> str:
        """Return the phrase that secret deals are made from. No handout has it."""
        path = self.package / "secret.txt"
        if not path.is_file() or not read_text(path).strip():
            raise KitError(f"Write a phrase that students can't guess in {path}.")
        return read_text(path).strip()

    def module(self, name: str) -> ModuleType | None:
        """Import one of this assignment's own modules, or return None if it has no such file."""
        if not (self.package / f"{name}.py").is_file():
            return None
        return self.course.modules.load(f"{self.package.name}.{name}")

    def template_file(self, name: str) -> str:
        """Return the text of a file in the template folder."""
        return read_text(self._template_path(name))

    def handed_out(self, name: str) -> bytes:
        """Return a file of the template folder as students get it."""
        return as_run(self._template_path(name))

    @property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """Return the top-level functions of the template's main file, by name."""
        return self.functions_in(self.settings.file)

    def functions_in(self, file: str) -> dict[str, ast.FunctionDef]:
        """Return the top-level functions of one of the template's files, by name."""
        if file not in self._functions_by_file:
            tree = parse(self.template_file(file), self.template.parent / file)
            self._functions_by_file[file] = index_of(tree).functions
        return self._functions_by_file[file]

    @property
    def prefixes(self) -> dict[str, str]:
        """Return what tests put before a function's name, for each program file to hand in.

        That is nothing for the main file, and "cart." for cart.py.
        """
        prefixes = {self.settings.file: ""}
        for file in self.settings.files[1:]:
            if file.endswith(".py") and file != self.settings.student_tests:
                prefixes[file] = file.removesuffix(".py").replace("/", ".") + "."
        return prefixes

    def home_of(self, function: str) -> tuple[str, str]:
        """Return a function's file and bare name: ("cart.py", "total") for cart.total."""
        module, _, name = function.rpartition(".")
        if not module:
            return self.settings.file, name
        file = module.replace(".", "/") + ".py"
        if file not in self.settings.files:
            raise KitError(f"To call {function}, list {file} under `other_files`")
        return file, name

    @cached_property
    def parameters(self) -> dict[str, list[str]]:
        """Return the names of each template function's positional parameters."""
        parameters = {}
        for file, prefix in self.prefixes.items():
            for name, function in self.functions_in(file).items():
                positional = function.args.posonlyargs + function.args.args
                parameters[prefix + name] = [parameter.arg for parameter in positional]
        return parameters

    @cached_property
    def _functions_by_file(self) -> dict[str, dict[str, ast.FunctionDef]]:
        """Return the cache behind `functions_in`."""
        return {}

    def _template_path(self, name: str) -> Path:
        path = self.template.parent / name
        if not path.is_file():
            cure = f"Write it, or run `racko-kit record {self.name}` to derive it."
            raise KitError(f"{path} is missing. {cure}")
        return path
