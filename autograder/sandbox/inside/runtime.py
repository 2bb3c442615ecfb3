"""The changes to Python that are made once for each interpreter, and that all its cases share."""

import sys

from autograder.pictures.inside.recorder import Recorder
from autograder.sandbox.inside.console import Console
from autograder.sandbox.inside.determinism import Determinism
from autograder.sandbox.inside.tool_table import import_tools
from autograder.submission.inside.cells import provide_cells


class Runtime:
    """Takes over the console, chance, the clocks and drawing, and hides the kit's own modules."""

    def __init__(self, with_pytest: bool) -> None:
        self.tools = import_tools(with_pytest)
        self.determinism = Determinism()
        self.console = Console()
        self.pictures = Recorder()
        self.pictures.install()
        sys.breakpointhook = _skip_breakpoint
        sys.dont_write_bytecode = True
        provide_cells()
        forget_the_kit()


def forget_the_kit() -> None:
    """Take the kit's modules out of sys.modules, so that student code can't import them."""
    for name in list(sys.modules):
        if name.partition(".")[0] == "autograder":
            del sys.modules[name]


def _skip_breakpoint(*args: object, **options: object) -> None:
    """Print the debugger's prompt and go on, since the real one would eat the test's input."""
    print("(Pdb)")
