"""Harmless stand-ins for what Jupyter, Colab and otter give a notebook."""

import builtins
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

PACKAGES = ("IPython", "google.colab", "otter")
RUNNING_MAGICS = ("time", "capture", "prun")  # the cell under one of these runs
WRITING_MAGICS = ("writefile", "file")
# What `from IPython.display import *` brings.
DISPLAY_NAMES = [
    *("display", "clear_output", "Audio", "HTML", "IFrame", "Image", "JSON", "Javascript"),
    *("Latex", "Markdown", "Math", "SVG", "Video", "YouTubeVideo"),
]


class StandIn:
    """Has every attribute, and does nothing when it is called or used in a `with`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return StandIn()

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return StandIn()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def __repr__(self) -> str:
        return "<only in a notebook>"


class Shell(StandIn):
    """What get_ipython() returns. Only the magics that run code or write a file have an effect."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace

    def getoutput(self, command: str) -> list[str]:
        """Return no lines, as no shell command is run."""
        return []

    def run_line_magic(self, name: str, line: str) -> Any:
        """Do `%name line`."""
        if name == "time":
            return self._run(line)
        if name == "run":
            self._run_file(next(word for word in line.split() if not word.startswith("-")))
        return StandIn()

    def run_cell_magic(self, name: str, line: str, body: str) -> Any:
        """Do a cell that starts with `%%name line`."""
        if name in RUNNING_MAGICS:
            self._run(body)
        elif name in WRITING_MAGICS:
            mode = "a" if line.startswith("-a ") else "w"
            with open(line.removeprefix("-a ").strip(" \"'"), mode, encoding="utf-8") as file:
                file.write(body)
        return StandIn()

    def _run(self, code: str) -> Any:
        """Run code among the notebook's variables. Return its value if it is an expression."""
        try:
            compiled = compile(code, "<magic>", "eval")
        except SyntaxError:
            compiled = compile(code, "<magic>", "exec")
        return eval(compiled, self.user_ns)

    def _run_file(self, name: str) -> None:
        if name != os.path.basename(self.user_ns.get("__file__", "")):  # or it would never end
            with open(name, encoding="utf-8") as file:
                self._run(file.read())


class ColabFiles(StandIn):
    """google.colab.files."""

    def upload(self) -> dict[str, bytes]:
        """Return the data files that are here already, as if the student had just chosen them."""
        uploaded = {}
        for name in sorted(os.listdir()):
            if os.path.isfile(name) and not name.endswith(".py"):
                with open(name, "rb") as file:
                    uploaded[name] = file.read()
        return uploaded


class StandInImporter:
    """Makes any module of PACKAGES, even where the real one is installed."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Return how to import a stand-in, or None for any other module."""
        lacks_google = name == "google" and not PathFinder.find_spec(name)
        if lacks_google or any(f"{name}.".startswith(f"{each}.") for each in PACKAGES):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make the module."""

    def exec_module(self, module: ModuleType) -> None:
        """Give a module every attribute."""
        vars(module).update(__getattr__=StandIn().__getattr__, __all__=DISPLAY_NAMES)
        vars(module).update(display=display, files=ColabFiles())
        # Libraries such as pandas ask this whether to act as in a notebook.
        vars(module).update(get_ipython=lambda: None, version_info=(9, 0, 0, ""))


def display(*values: Any, **options: Any) -> None:
    """Do nothing. In Jupyter too, what is displayed is no part of what is printed."""


def install_stand_ins(namespace: dict[str, Any]) -> None:
    """Provide `display`, `get_ipython` and the modules, for the notebook with these variables."""
    shell = Shell(namespace)
    vars(builtins).update(display=display, get_ipython=lambda: shell)
    if not any(isinstance(finder, StandInImporter) for finder in sys.meta_path):
        sys.meta_path.insert(0, StandInImporter())
