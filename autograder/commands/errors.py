"""End any command's fault in one line and an exit status."""

import os
import sys
from collections.abc import Callable

from autograder.errors import KitError
from autograder.results.views.terminal import say


def plainly(program: str, run: Callable[[], int]) -> int:
    """Run a command so that any fault ends in one line and exit status 2."""
    try:
        return run()
    except KeyboardInterrupt:
        say(f"{program}: interrupted.", sys.stderr)
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KitError as error:
        say(f"{program}: {error}", sys.stderr)
    except Exception as error:
        if os.environ.get("RACKO_KIT_DEBUG"):
            raise
        fault = f"{type(error).__name__}: {error}"
        say(f"{program}: {fault}. Set RACKO_KIT_DEBUG=1 for the details.", sys.stderr)
    return 2
