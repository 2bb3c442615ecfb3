"""Give up root, while keeping Python within reach."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

from autograder.sandbox.inside.determinism import replace_builtin
from autograder.sandbox.inside.paths import within

CAP_SYS_PTRACE = 1 << 19


def keep_in_reach(user: int, folders: list[str]) -> dict[str, str] | None:
    """Prepare, as root, for `become(user)`. Return the routes, or None if the drop can't work.

    Python may be installed under a folder that only root can enter. A folder that was opened
    beforehand can still be reached as /proc/self/fd/N, so no mode has to be changed.
    """
    try:
        barred = _barred(user, [*folders, *sys.path])
        if _barred(user, [sys.executable]):
            barred.append(sys.base_prefix)
        routes = {path: f"/proc/self/fd/{os.open(path, os.O_RDONLY)}" for path in barred}
        # The probe: a file of the library that nothing here has imported.
        if _barred(user, [rerouted(f"{os.path.dirname(os.__file__)}/email/utils.py", routes)]):
            return None
    except OSError:
        return None
    if routes:
        _reroute_imports(routes)
    return routes


def _reroute_imports(routes: dict[str, str]) -> None:
    sys.path[:] = [rerouted(path, routes) for path in sys.path]
    for module in list(sys.modules.values()):
        search = getattr(module, "__dict__", {}).get("__path__")
        if type(search) is list:
            search[:] = [rerouted(path, routes) for path in search]


def rerouted(path: str, routes: dict[str, str]) -> str:
    """Return the way to a path by the nearest route, or the path itself if it needs none."""
    starts = [start for start in routes if within(path, [start])]
    if not starts:
        return path
    nearest = max(starts, key=len)
    return routes[nearest] + path[len(nearest) :]


def become(user: int) -> None:
    """Take a user's id, as user and as group, for good."""
    os.setgid(user)
    os.setuid(user)


def route_programs(routes: dict[str, str]) -> None:
    """Let the case start Python too. Its children lack its descriptors, but can name them."""
    named = {path: route.replace("self", str(os.getpid())) for path, route in routes.items()}
    sys.executable = rerouted(sys.executable, named)
    os.environ.setdefault("LD_LIBRARY_PATH", f"{sys.base_prefix}/lib")
    for name in {"LD_LIBRARY_PATH", "PYTHONPATH", "PATH"} & set(os.environ):
        os.environ[name] = ":".join(rerouted(path, named) for path in os.environ[name].split(":"))


def route_real_paths(routes: dict[str, str]) -> None:
    """Keep realpath on the routes, or it would follow one back to the folder that is barred."""
    resolve = os.path.realpath

    def realpath(path: Any, **options: Any) -> Any:
        real = resolve(path, **options)
        return rerouted(real, routes) if isinstance(real, str) else real

    replace_builtin(os.path, "realpath", realpath)


def may_inspect_others() -> bool:
    """Return whether we can see another user's memory and files. In a container, root may not."""
    with contextlib.suppress(OSError, IndexError), open("/proc/self/status", "rb") as file:
        return bool(int(file.read().split(b"CapEff:")[1].split()[0], 16) & CAP_SYS_PTRACE)
    return False


@contextlib.contextmanager
def acting_as(user: int) -> Iterator[None]:
    """Act as a user for a while, and then as root again."""
    group = os.getegid()
    try:
        os.setegid(user)
        os.seteuid(user)
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)


def _barred(user: int, paths: list[str]) -> list[str]:
    """Return the paths that the user can't read, found by being that user for a moment."""
    os.setgroups([])
    with acting_as(user):
        return [path for path in paths if not _opens(path)]


def _opens(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True
