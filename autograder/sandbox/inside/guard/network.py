"""Keep careless code off the network, and away from the machine's local services."""

import errno
import os
import sys
from typing import Any, NoReturn

from autograder.sandbox.inside.audit import Checks, callers
from autograder.sandbox.inside.guard.rules import canonical
from autograder.sandbox.inside.paths import within

ADDRESS_EVENTS = ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg")
LOOKUP_EVENTS = (
    *("socket.getaddrinfo", "socket.getnameinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr"),
)
MULTIPROCESSING_SOCKETS = "\0listener-"  # how its abstract names begin
LINUX_ENETUNREACH = 101  # on every system, so that the student gets the same explanation


def network_checks(own: list[str]) -> Checks:
    """Return checks that allow only sockets in the case's `own` folders."""

    def check_address(socket: object, address: Any) -> None:
        if address is None or _is_making_a_socket_pair():
            return
        if isinstance(address, tuple):
            _refuse_network()
        name = os.fsdecode(address)
        if name.startswith(MULTIPROCESSING_SOCKETS):
            return
        if name.startswith("\0") or not within(canonical(name), own):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)

    return {
        **dict.fromkeys(ADDRESS_EVENTS, check_address),
        **dict.fromkeys(LOOKUP_EVENTS, _refuse_network),
    }


def _refuse_network(*args: object) -> NoReturn:
    raise OSError(LINUX_ENETUNREACH, "Network is unreachable")


def _is_making_a_socket_pair() -> bool:
    """Return whether socket.socketpair is at work. Windows' connects to itself, for asyncio."""
    if sys.platform != "win32":
        return False
    for code in callers():
        if code.co_name.endswith("socketpair") and code.co_filename.endswith("socket.py"):
            return True
    return False
