"""Further things that the judge can ask of a case, a module each.

A module has `serve(case, body)` for a ToolRequest, or an `Observer` to watch a rerun with.
"""

import importlib
from types import ModuleType
from typing import Any, Protocol

# By name, since each lives beside the feature that uses it.
TOOLS = {
    "files": "autograder.sandbox.inside.tools.file_transfer",
    "compiled": "autograder.sandbox.inside.tools.compile_helpers",
    "trace": "autograder.tracing.inside.tracer",
    "candidates": "autograder.repair.inside.candidates",
}
# Only for assignments that run pytest in the sandbox. They make each fork and each start slower.
PYTEST_TOOLS = {
    "pytest": "autograder.ordinary.inside.runner",
    "witness": "autograder.ordinary.inside.witness",
    "program": "autograder.ordinary.inside.program",
    "screening": "autograder.ordinary.inside.screening",
}


class Observer(Protocol):
    """Watches a rerun, which is never scored. Made as `Observer(case, **options)`."""

    def start(self) -> None:
        """Begin watching, as student code is about to run."""

    def stop(self) -> dict[str, Any]:
        """Return what was seen since `start`. The code has ended, or waits for a line."""


def import_tools(with_pytest: bool) -> dict[str, ModuleType]:
    """Import the tools now, since the kit's folder is out of reach later."""
    tools = TOOLS | PYTEST_TOOLS if with_pytest else TOOLS
    return {name: importlib.import_module(module) for name, module in tools.items()}
