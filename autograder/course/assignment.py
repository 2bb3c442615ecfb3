"""Where a course keeps its material, and the assignments in it."""

import ast
import importlib
import os
import stat
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

import autograder
from autograder.course.modules import Modules
from autograder.course.settings import Settings, read_settings
from autograder.course.text import as_run, parse, read_text
from autograder.course.transcripts import Transcript, read_transcripts
from autograder.errors import KitError

ENGINE = Path(autograder.__file__).resolve().parent
# A wheel keeps the folders that a checkout has at its top inside the package.
BUILT_IN = ENGINE / "material" if (ENGINE / "material").is_dir() else ENGINE.parent


@dataclass(frozen=True)
class Course:
    root: Path = BUILT_IN  # holds template/, reference/ and sample_io/
    packages: Path = ENGINE / "assignments"

    @classmethod
    def at(cls, root: Path) -> "Course":
        return cls(root, root / "autograder" / "assignments")

    @classmethod
    def around(cls, folder: Path) -> "Course":
        """The editable course that `folder` is in, or else the built-in one."""
        for root in (folder, *folder.parents):
            found = os.path.isdir(cls.at(root).packages) and os.path.isdir(root / "reference")
            # Student code could plant one in a shared folder such as /tmp.
            if found and not root.stat().st_mode & stat.S_ISVTX:
                return cls.at(root)
        return cls()

    @cached_property
    def modules(self) -> Modules:
        return Modules(self.packages)

    def names(self) -> list[str]:
        found = self.packages.glob("*/settings.toml")
        return sorted(path.parent.name.replace("_", "-") for path in found)

    def assignment(self, name: str) -> "Assignment":
        if not self.names():
            raise KitError("This course has no assignments yet. See `racko-kit new --help`.")
        if name not in self.names():
            raise KitError(f"No assignment is called {name!r}. Use: {', '.join(self.names())}.")
        package = self.packages / name.replace("-", "_")
        if not package.is_dir():
            raise KitError(f"Rename {self.packages / name} to {package.name}: Python imports it.")
        return Assignment(self, name, package, read_settings(package / "settings.toml"))


@dataclass(frozen=True)
class Assignment:
    course: Course
    name: str
    package: Path
    settings: Settings

    @property
    def template(self) -> Path:
        return self.course.root / "template" / self.settings.folder / self.settings.file

    @property
    def reference(self) -> Path:
        return self.course.root / "reference" / self.settings.folder / self.settings.file

    @property
    def sample_io(self) -> Path:
        return self.course.root / "sample_io" / self.name

    @cached_property
    def transcripts(self) -> list[Transcript]:
        return read_transcripts(self.sample_io, self.settings.output.error_exit_is_refusal)

    @cached_property
    def family(self) -> list["Assignment"]:
        """This assignment, then those whose tests and hints it builds on, however indirectly."""
        family = [self]
        for member in family:
            new = [name for name in member.settings.uses if name not in (m.name for m in family)]
            family += map(self.course.assignment, dict.fromkeys(new))
        return family

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """The template's top-level functions, by name."""
        return self.functions_in(self.settings.file)

    def functions_in(self, file: str) -> dict[str, ast.FunctionDef]:
        if file not in self._functions:
            body = parse(self.template_file(file), self.template.parent / file).body
            self._functions[file] = {n.name: n for n in body if isinstance(n, ast.FunctionDef)}
        return self._functions[file]

    def home_of(self, function: str) -> tuple[str, str]:
        """The file and the bare name of a function. One in another file is like cart.total."""
        module, _, name = function.rpartition(".")
        file = module.replace(".", "/") + ".py" if module else self.settings.file
        if file not in self.settings.files:
            raise KitError(f"To call {function}, list {file} under `other_files`")
        return file, name

    @cached_property
    def _functions(self) -> dict[str, dict[str, ast.FunctionDef]]:
        return {}

    @property
    def prefixes(self) -> dict[str, str]:
        """For each Python file to hand in, what stands before its functions' names: "cart."."""
        others = [file for file in self.settings.files[1:] if file.endswith(".py")]
        return {self.settings.file: ""} | {f: f[:-2].replace("/", ".") for f in others}

    @cached_property
    def parameters(self) -> dict[str, list[str]]:
        """The names of each function's positional parameters."""
        return {
            prefix + name: [arg.arg for arg in (*node.args.posonlyargs, *node.args.args)]
            for file, prefix in self.prefixes.items()
            for name, node in self.functions_in(file).items()
        }

    @cached_property
    def secret(self) -> str:
        """The phrase that secret deals are made from. No handout has it."""
        path = self.package / "secret.txt"
        if not path.is_file() or not read_text(path).strip():
            raise KitError(f"Write a phrase that students can't guess in {path}.")
        return read_text(path).strip()

    def template_file(self, name: str) -> str:
        return read_text(self._in_template(name))

    def handed_out(self, name: str) -> bytes:
        """A file of the template folder as students get it."""
        return as_run(self._in_template(name))

    def _in_template(self, name: str) -> Path:
        path = self.template.parent / name
        if not path.is_file():
            cure = f"Write it, or run `racko-kit record {self.name}` to derive it."
            raise KitError(f"{path} is missing. {cure}")
        return path

    def module(self, name: str) -> ModuleType | None:
        """Import one of this assignment's own modules, if it has one of that name."""
        if not (self.package / f"{name}.py").is_file():
            return None
        with self.course.modules.in_use():
            return importlib.import_module(f"autograder.assignments.{self.package.name}.{name}")
