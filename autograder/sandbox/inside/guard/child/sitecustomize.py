"""Put the guard on a Python that student code has started.

Python imports this as it starts, since guard/programs.py puts this folder on PYTHONPATH.
"""

import json
import os
import sys

KIT_DEPTH = 5  # folders between this one and the one that holds `autograder`


def guard_this_process() -> None:
    """Install the guard, with the rules that the parent process passed on."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != here]
    sys.path.insert(0, os.path.normpath(os.path.join(here, *[os.pardir] * KIT_DEPTH)))
    # The kit is on the path only for these lines.
    from autograder.sandbox.inside.audit import make_hook
    from autograder.sandbox.inside.guard import install_guard
    from autograder.sandbox.inside.guard.rules import VARIABLE
    from autograder.sandbox.inside.runtime import forget_the_kit
    from autograder.sandbox.inside.tmp_redirect import TmpRedirect

    del sys.path[0]
    forget_the_kit()
    rules = json.loads(os.environ[VARIABLE])
    if sys.platform != "win32":
        TmpRedirect(rules["own"][-1], rules["own"] + rules["readable"]).install()
    sys.addaudithook(make_hook([install_guard(rules)]))


try:
    guard_this_process()
except Exception as error:  # Python would only print it, and go on unguarded
    print(f"The kit's guard could not start: {error!r}", file=sys.stderr, flush=True)
    os._exit(70)
