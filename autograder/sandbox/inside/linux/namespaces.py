"""Namespaces: a file system that holds only what is needed, no other process, and no network.

Every mount is made in a private copy of the mount table, which ends with the worker.
"""

import contextlib
import os
import struct
from typing import NoReturn

from autograder.sandbox.inside.channel import end_process
from autograder.sandbox.inside.linux.syscalls import call
from autograder.sandbox.inside.paths import DEVICES, SHARED_TEMPORARY, outermost, within

# Flags of unshare(2).
NEW_MOUNTS = 0x20000
NEW_IPC = 0x8000000
NEW_USERS = 0x10000000
NEW_PROCESSES = 0x20000000
NEW_NETWORK = 0x40000000

# Flags of mount(2).
READ_ONLY = 1
NO_SETUID = 2
NO_DEVICES = 4
NO_PROGRAMS = 8
BIND = 0x1000
RECURSIVE = 0x4000
PRIVATE = 0x40000

MOUNT_SETATTR = 442
AT_FDCWD = -100
AT_RECURSIVE = 0x8000

ROOT = "/sys"  # the new file system is put together over a folder that nothing is taken from
LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    **dict.fromkeys(SHARED_TEMPORARY, "/tmp"),
}


def move_in(control: int, readable: list[str], hidden: list[str], folder: str, temp: str) -> bool:
    """Return True in the first process of new namespaces, or False here if none can be made.

    A system may refuse halfway, and there is no way back out. So a child tries it.
    """
    reading, writing = os.pipe()
    child = os.fork()
    if child:
        os.close(writing)
        worked = os.read(reading, 1)
        os.close(reading)
        if worked:
            _hand_over(child, closing=[control])
        os.waitpid(child, 0)
        return False
    try:
        os.close(reading)
        _unshare()
        first = os.fork()  # only a child is in the new namespace of processes
        if first:
            _hand_over(first, closing=[control, writing])
        _build_file_system(readable, hidden, folder, temp)
        os.write(writing, b"y")
        os.close(writing)
    except BaseException:
        end_process(1)
    return True


def _hand_over(child: int, closing: list[int]) -> NoReturn:
    """Leave the work to a child, and end when it does."""
    for descriptor in closing:
        os.close(descriptor)
    os.waitpid(child, 0)
    end_process(0)


def _unshare() -> None:
    user = os.geteuid()
    group = os.getegid()
    kinds = NEW_MOUNTS | NEW_IPC | NEW_PROCESSES | NEW_NETWORK
    if user == 0:
        call("unshare", kinds)
        return
    call("unshare", kinds | NEW_USERS)
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "wb", 0) as file:
            file.write(text.encode())


def _build_file_system(readable: list[str], hidden: list[str], folder: str, temp: str) -> None:
    """Mount what student code needs under ROOT, and make that the root."""
    _mount("none", "/", flags=RECURSIVE | PRIVATE)  # first, so that no mount spreads outside
    shown = outermost(readable)
    links = {path: os.path.realpath(path) for path in readable} | LINKS
    mask = os.umask(0o022)
    _mount_empty(ROOT)
    _bind(temp, "/tmp")
    # The way to whatever lies in the real /tmp is a mount too, so that no case can change it.
    in_tmp = {"/tmp/" + path.split("/")[2] for path in [*shown, folder] if path.startswith("/tmp/")}
    for path in in_tmp:
        _mount_empty(ROOT + path)
    for path in [*shown, *DEVICES]:
        _bind(path, path)
        _make_read_only(ROOT + path, AT_RECURSIVE)
    for path in hidden:
        if within(path, shown) and os.path.isdir(ROOT + path):
            _mount("none", ROOT + path, "tmpfs", READ_ONLY, "mode=0")
    _bind(folder, folder)
    os.mkdir(f"{ROOT}/proc")
    _mount("proc", f"{ROOT}/proc", "proc", READ_ONLY | NO_SETUID | NO_DEVICES | NO_PROGRAMS)
    os.chroot(ROOT)
    for path, target in links.items():
        if not os.path.lexists(path):
            with contextlib.suppress(OSError):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                os.symlink(target, path)
    for path in ["/", *in_tmp]:
        _make_read_only(path, 0)
    os.chdir(folder)
    os.umask(mask)


def _mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def _mount_empty(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    _mount("none", folder, "tmpfs", NO_SETUID | NO_DEVICES, "mode=755")


def _bind(source: str, target: str) -> None:
    """Show a real file or folder at `target` in the new file system."""
    if os.path.isdir(source):
        os.makedirs(ROOT + target, exist_ok=True)
    else:
        os.makedirs(os.path.dirname(ROOT + target), exist_ok=True)
        os.close(os.open(ROOT + target, os.O_CREAT | os.O_RDONLY))
    _mount(source, ROOT + target, flags=BIND | RECURSIVE)


def _make_read_only(path: str, flags: int) -> None:
    change = struct.pack("=QQQQ", READ_ONLY | NO_SETUID, 0, 0, 0)
    call("syscall", MOUNT_SETATTR, AT_FDCWD, os.fsencode(path), flags, change, len(change))
