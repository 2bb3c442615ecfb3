"""Run a notebook as cells when a test starts it through runpy or subprocess.

Another Python can't reach the kit. So the sandbox gets a LAUNCHER folder, with this file as its
__main__.py, and `python lab.py` becomes `python LAUNCHER lab.py`.
"""

import os
import re
import sys
from typing import Any

from autograder.submission.inside import cells

LAUNCHER = ".cells"
# A command up to the name of its script, with any of Python's options but -c and -m.
PYTHON = r"""\bpy(thon[\d.]*)?(\.exe)?["']?( +-[A-Za-bd-ln-z]+)* +(?=["']?[^-\s]\S*\.py\b|$)"""


def start_scripts_as_cells() -> None:
    """Change runpy and subprocess, if the current folder has a LAUNCHER."""
    launcher = os.path.abspath(LAUNCHER)
    if not os.path.isdir(launcher):
        return
    import subprocess

    _teach_runpy()
    real_start = subprocess.Popen.__init__

    def start(process: Any, args: Any, *more: Any, **options: Any) -> None:
        if isinstance(args, str):
            args = re.sub(PYTHON, lambda python: f'{python[0]}"{launcher}" ', args)
        elif isinstance(args, list | tuple):
            words = [str(word) for word in args]
            script = next((at for at, word in enumerate(words) if word.endswith(".py")), 0)
            if re.search(PYTHON + "$", " ".join([*words[:script], ""])):
                args = [*words[:script], launcher, *words[script:]]
        real_start(process, args, *more, **options)

    subprocess.Popen.__init__ = start  # type: ignore[method-assign, assignment]


def _teach_runpy() -> Any:
    """Return runpy, with a `compile` of its own that knows notebooks."""
    import runpy

    def compile_script(source: bytes, path: str, mode: str, **options: Any) -> Any:
        text = source.decode(errors="replace")
        if cells.is_notebook(text):
            return cells.compile_file(text, path)
        return compile(source, path, mode, **options)

    vars(runpy)["compile"] = compile_script
    return runpy


if __name__ == "__main__":
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    cells.provide_cells()
    _teach_runpy().run_path(sys.argv[0], run_name="__main__")
