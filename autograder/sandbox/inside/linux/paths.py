"""Which parts of the file system student code needs."""

import os
import sys
from collections.abc import Iterable

SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/local/lib /usr/share "
    "/etc/alternatives /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/passwd "
    "/nix/store /gnu/store /home/linuxbrew/.linuxbrew"
)
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
SHARED_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")


def python() -> str:
    """The real program, since a virtual environment is out of reach."""
    return os.path.realpath(getattr(sys, "_base_executable", "") or sys.executable)


def readable() -> list[str]:
    """The system's programs and libraries, Python, and all on its path, which has the packages."""
    own = [os.path.join(sys.base_prefix, name) for name in ("lib", "lib64", "share/zoneinfo")]
    linked = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    paths = [*SYSTEM.split(), python(), *own, *linked, *sys.path]
    return [path for path in paths if os.path.isabs(path) and os.path.exists(path)]


def within(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(folder.rstrip("/") + "/") for folder in folders)


def outermost(paths: Iterable[str]) -> list[str]:
    """The real paths, less those that lie within others."""
    kept: list[str] = []
    for path in sorted(set(map(os.path.realpath, paths))):
        if not within(path, kept):
            kept.append(path)
    return kept
