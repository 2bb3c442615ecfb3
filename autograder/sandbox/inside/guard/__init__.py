"""The guard: audit hooks (PEP 578) that stop careless code wherever the kernel doesn't.

It runs in the same process as the code that it checks, so code that sets out to get round it can.
That is why the kit reports it apart from what is enforced.
"""

from autograder.sandbox.inside.audit import Checks
from autograder.sandbox.inside.guard.files import FileGuard
from autograder.sandbox.inside.guard.network import network_checks
from autograder.sandbox.inside.guard.programs import ProgramGuard
from autograder.sandbox.inside.guard.rules import Rules
from autograder.sandbox.inside.guard.signals import signal_checks


def install_guard(rules: Rules) -> Checks:
    """Wrap what raises no audit event, and return the checks for all the rest."""
    ways = rules["ways"]
    checks: Checks = {}
    if "write" in ways:  # also for "read", which is never open while writing is closed
        checks |= FileGuard(rules).install()
    if "network" in ways or "sockets" in ways:
        checks |= network_checks(rules["own"])
    if "signals" in ways:
        checks |= signal_checks()
    if rules["programs"]:
        checks |= ProgramGuard(rules).install()
    return checks
