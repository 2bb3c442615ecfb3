"""End any command's fault in one line and an exit status."""

import os
import sys
from collections.abc import Callable

from autograder.course.modules import explain_internal_import
from autograder.errors import KitError
from autograder.results.views.terminal import say


def plainly(program: str, run: Callable[[], int]) -> int:
    """Return the exit status of `run`. Any error becomes one line on stderr, and status 2."""
    try:
        return run()
    except KeyboardInterrupt:
        say(f"{program}: interrupted.", sys.stderr)
        return 130
    except BrokenPipeError:  # as under `| head`
        # Python flushes stdout as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KitError as error:
        say(f"{program}: {error}", sys.stderr)
    except Exception as error:
        if os.environ.get("RACKO_KIT_DEBUG"):
            raise
        fault = f"{type(error).__name__}: {error}. Set RACKO_KIT_DEBUG=1 for the details."
        say(f"{program}: {explain_internal_import(error) or fault}", sys.stderr)
    return 2
