"""Which parts of the file system student code needs."""

import os
import sys
from collections.abc import Iterable

SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec"),
    *("/usr/local/lib", "/usr/share", "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/etc/passwd"),
)
MACOS_SYSTEM = ("/System/Library", "/Library/Fonts", "/var/db/timezone", "/etc/apache2/mime.types")
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
SHARED_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")


def python() -> str:
    """Return the real interpreter's path, since a virtual environment is out of reach."""
    return os.path.realpath(getattr(sys, "_base_executable", "") or sys.executable)


def readable() -> list[str]:
    """Return the system's programs and data, Python, and its path, which has the packages."""
    paths = [python(), *sys.path, *SYSTEM, *MACOS_SYSTEM]
    if sys.platform == "win32":
        paths += [sys.base_prefix, os.environ.get("SYSTEMROOT", "")]
    else:
        paths += [f"{sys.base_prefix}/{name}" for name in ("lib", "lib64", "share/zoneinfo")]
        paths += [f"{os.path.dirname(python())}/{name}" for name in ("python", "python3")]
        paths += os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    return [path for path in paths if os.path.isabs(path) and os.path.exists(path)]


def within(path: str, folders: Iterable[str]) -> bool:
    """Return whether the path is one of the folders, or lies below one, going by its text."""
    return any((path + os.sep).startswith(folder.rstrip(os.sep) + os.sep) for folder in folders)


def outermost(paths: Iterable[str]) -> list[str]:
    """Return the real paths, less those that lie within others."""
    kept: list[str] = []
    for path in sorted(set(map(os.path.realpath, paths))):
        if not within(path, kept):
            kept.append(path)
    return kept
