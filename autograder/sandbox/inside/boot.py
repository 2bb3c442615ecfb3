"""The first thing that a new interpreter runs: import the rest of a worker's code."""

import gc
import importlib
import sys


def main() -> None:
    """Import all that a worker needs while the kit is still in reach, then start it."""
    gc.disable()  # nothing that starts up is garbage
    from autograder.sandbox.inside import start
    from autograder.sandbox.inside.tools import import_tools

    import_tools()
    server = "fork_server" if sys.argv[1] == "null" else "spawned"
    importlib.import_module(f"{__package__}.{server}")
    start.main()
