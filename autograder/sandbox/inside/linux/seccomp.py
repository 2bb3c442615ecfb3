"""seccomp: refuse network sockets, and the calls that reach past files and signals."""

import errno
import os
import sys

from autograder.sandbox.inside.linux.syscalls import PR_SET_SECCOMP, address_of, prctl, words

# Each kind of machine: its column in the tables below, and the kernel's name for it.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
SOCKET, PRLIMIT, FALLOCATE = (41, 198), (302, 261), (285, 47)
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
LOAD, IF_EQUAL, IF_AT_LEAST, ANSWER = 0x20, 0x15, 0x35, 0x06
NUMBER, MACHINE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x50000
AF_UNIX, X32 = 1, 0x40000000


def install(keep_permissions: bool) -> None:
    """For this process and all that it starts. Raises OSError if it can't be done.

    With `keep_permissions`, changing a file's mode does nothing. Landlock doesn't cover that.
    """
    if os.uname().machine not in MACHINES or sys.maxsize < 1 << 32:
        raise OSError(errno.ENOSYS, "no table for this machine")
    column, machine = MACHINES[os.uname().machine]
    errors: dict[int | None, int] = {numbers[column]: errno.EPERM for numbers in REFUSED.values()}
    errors[FALLOCATE[column]] = errno.EOPNOTSUPP  # it fills a disk faster than anyone can count
    if keep_permissions:
        errors |= {numbers[column]: 0 for numbers in PERMISSIONS.values()}
    steps = [_step(LOAD, MACHINE), _step(IF_EQUAL, machine, 1), _step(ANSWER, FAIL | errno.ENOSYS)]
    steps += [
        _step(LOAD, NUMBER),
        _step(IF_AT_LEAST, X32, 0, 1),
        _step(ANSWER, FAIL | errno.ENOSYS),
    ]
    for number, error in errors.items():
        if number is not None:
            steps += [_step(IF_EQUAL, number, 0, 1), _step(ANSWER, FAIL | error)]
    steps += _only_with(SOCKET[column], AF_UNIX, errno.ENETUNREACH)
    steps += _only_with(PRLIMIT[column], 0, errno.EPERM)  # 0 is the process itself
    steps.append(_step(ANSWER, ALLOW))
    program = b"".join(steps)
    prctl(PR_SET_SECCOMP, 2, words(8, len(steps), address_of(program)))


def _only_with(number: int, first_argument: int, error: int) -> list[bytes]:
    test = [_step(LOAD, FIRST_ARGUMENT), _step(IF_EQUAL, first_argument, 0, 1)]
    answers = [_step(ANSWER, ALLOW), _step(ANSWER, FAIL | error)]
    return [_step(IF_EQUAL, number, 0, 4), *test, *answers]


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return words(2, code) + bytes([skip_if_so, skip_if_not]) + words(4, value)
