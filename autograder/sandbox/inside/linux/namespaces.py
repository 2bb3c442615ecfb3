"""Namespaces: a file system that holds only what is needed, no other process, and no network.

Every mount is made in a private copy of the mount table, which ends with the worker.
"""

import contextlib
import os

from autograder.sandbox.inside.channel import end_process
from autograder.sandbox.inside.linux.paths import DEVICES, SHARED_TEMPORARY, within
from autograder.sandbox.inside.linux.syscalls import call, words

NEW_MOUNTS, NEW_IPC, NEW_USERS = 0x20000, 0x8000000, 0x10000000
NEW_PROCESSES, NEW_NETWORK = 0x20000000, 0x40000000
READ_ONLY, NO_SETUID, NO_DEVICES, NO_PROGRAMS = 1, 2, 4, 8
BIND, RECURSIVE, PRIVATE = 0x1000, 0x4000, 0x40000
MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE = 442, -100, 0x8000
ROOT = "/sys"  # the view is put together over a folder that nothing is taken from
LINKS = {"/dev/fd": "/proc/self/fd", **dict.fromkeys(SHARED_TEMPORARY, "/tmp")}
LINKS |= {f"/dev/std{name}": f"/proc/self/fd/{n}" for n, name in enumerate(["in", "out", "err"])}


def move_in(
    control: int, shown: list[str], links: list[str], hidden: list[str], scratch: str, temp: str
) -> bool:
    """Carry on as the first process of a new view, or as before if none can be made.

    A system may refuse halfway, and there is no way back out. So a child tries it.
    """
    answer, say = os.pipe()
    if child := os.fork():
        os.close(say)
        worked = os.read(answer, 1)
        os.close(answer)
        _wait_for(child, [control] if worked else None)
        return False
    try:
        os.close(answer)
        _unshare()
        if first := os.fork():
            _wait_for(first, [control, say])
        _build(shown, links, hidden, scratch, temp)
        os.write(say, b"y")
        os.close(say)
    except BaseException:
        end_process(1)
    return True


def _wait_for(child: int, closing: list[int] | None) -> None:
    """With `closing`, the child has taken over, and this process ends when that one does."""
    for descriptor in closing or []:
        os.close(descriptor)
    os.waitpid(child, 0)
    if closing:
        end_process(0)


def _unshare() -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", NEW_MOUNTS | NEW_IPC | NEW_PROCESSES | NEW_NETWORK | NEW_USERS * bool(user))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items() if user else []:
        with open(f"/proc/self/{name}", "wb", 0) as file:
            file.write(text.encode())


def _build(shown: list[str], links: list[str], hidden: list[str], scratch: str, temp: str) -> None:
    _mount("none", "/", flags=RECURSIVE | PRIVATE)  # first, so that no mount spreads outside
    targets = {path: os.path.realpath(path) for path in links} | LINKS
    mask = os.umask(0o022)
    _mount_empty(ROOT)
    _bind(temp, "/tmp")
    # The way to whatever lies in the real /tmp is a mount too, so that no case can change it.
    ways = {f"{ROOT}/tmp/{p.split('/')[2]}" for p in [*shown, scratch] if p.startswith("/tmp/")}
    for way in ways:
        _mount_empty(way)
    for path in [*shown, *DEVICES]:
        _bind(path, path)
        _freeze(ROOT + path, AT_RECURSIVE)
    for path in hidden:
        if within(path, shown) and os.path.isdir(ROOT + path):
            _mount("none", ROOT + path, "tmpfs", READ_ONLY, "mode=0")
    _bind(scratch, scratch)
    os.mkdir(f"{ROOT}/proc")
    _mount("proc", f"{ROOT}/proc", "proc", READ_ONLY | NO_SETUID | NO_DEVICES | NO_PROGRAMS)
    os.chroot(ROOT)
    for path, target in targets.items():
        if not os.path.lexists(path):
            with contextlib.suppress(OSError):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                os.symlink(target, path)
    for folder in ["/", *(way.removeprefix(ROOT) for way in ways)]:
        _freeze(folder, 0)
    os.chdir(scratch)
    os.umask(mask)


def _mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def _mount_empty(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    _mount("none", folder, "tmpfs", NO_SETUID | NO_DEVICES, "mode=755")


def _bind(source: str, target: str) -> None:
    if os.path.isdir(source):
        os.makedirs(ROOT + target, exist_ok=True)
    else:
        os.makedirs(os.path.dirname(ROOT + target), exist_ok=True)
        os.close(os.open(ROOT + target, os.O_CREAT | os.O_RDONLY))
    _mount(source, ROOT + target, flags=BIND | RECURSIVE)


def _freeze(path: str, flags: int) -> None:
    change = words(8, READ_ONLY | NO_SETUID, 0, 0, 0)
    call("syscall", MOUNT_SETATTR, AT_FDCWD, os.fsencode(path), flags, change, len(change))
