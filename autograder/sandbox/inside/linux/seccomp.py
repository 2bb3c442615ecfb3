"""seccomp: refuse network sockets, and the calls that reach past files and signals."""

import errno
import os
import struct
import sys

from autograder.sandbox.inside.linux.syscalls import PR_SET_SECCOMP, address_of, prctl

# Each kind of machine: its column in the tables below, and the kernel's name for it.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
SOCKET = (41, 198)
PRLIMIT = (302, 261)
FALLOCATE = (285, 47)
REFUSED = {
    "io_uring_setup": (425, 425),  # it could open a socket unseen
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "unshare": (272, 97),
    # What these make would outlive the case.
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
PERMISSIONS = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
}

# The instructions of a filter, the fields that it can load, and its answers.
LOAD = 0x20
IF_EQUAL = 0x15
IF_AT_LEAST = 0x35
ANSWER = 0x06
NUMBER = 0
MACHINE = 4
FIRST_ARGUMENT = 16
ALLOW = 0x7FFF0000
FAIL = 0x50000  # with an error number, where 0 pretends that the call worked

FILTER_MODE = 2
AF_UNIX = 1
X32_CALLS = 0x40000000  # a second numbering of the same calls


def install(keep_permissions: bool) -> None:
    """Filter this process and all that it starts. Raises OSError if that can't be done.

    With `keep_permissions`, changing a file's mode does nothing. Landlock doesn't cover that.
    """
    if os.uname().machine not in MACHINES or sys.maxsize < 1 << 32:
        raise OSError(errno.ENOSYS, "no table for this machine")
    column, machine = MACHINES[os.uname().machine]
    steps = [
        _step(LOAD, MACHINE),
        _step(IF_EQUAL, machine, skip_if_so=1),
        _step(ANSWER, FAIL | errno.ENOSYS),
        _step(LOAD, NUMBER),
        _step(IF_AT_LEAST, X32_CALLS, skip_if_not=1),
        _step(ANSWER, FAIL | errno.ENOSYS),
    ]
    for numbers in REFUSED.values():
        steps += _fail(numbers[column], errno.EPERM)
    steps += _fail(FALLOCATE[column], errno.EOPNOTSUPP)  # it fills a disk faster than we can count
    if keep_permissions:
        for numbers_or_none in PERMISSIONS.values():
            steps += _fail(numbers_or_none[column], 0)
    steps += _allow_only_with(SOCKET[column], AF_UNIX, errno.ENETUNREACH)
    steps += _allow_only_with(PRLIMIT[column], 0, errno.EPERM)  # 0 is the process itself
    steps.append(_step(ANSWER, ALLOW))
    program = b"".join(steps)
    prctl(PR_SET_SECCOMP, FILTER_MODE, struct.pack("HP", len(steps), address_of(program)))


def _fail(number: int | None, error: int) -> list[bytes]:
    """Return the steps that fail a system call, if this machine has it."""
    if number is None:
        return []
    return [_step(IF_EQUAL, number, skip_if_not=1), _step(ANSWER, FAIL | error)]


def _allow_only_with(number: int, first_argument: int, error: int) -> list[bytes]:
    """Return the steps that fail a system call unless it has that first argument."""
    return [
        _step(IF_EQUAL, number, skip_if_not=4),
        _step(LOAD, FIRST_ARGUMENT),
        _step(IF_EQUAL, first_argument, skip_if_not=1),
        _step(ANSWER, ALLOW),
        _step(ANSWER, FAIL | error),
    ]


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_so, skip_if_not, value)
