"""Give up root, while keeping Python's library within reach."""

import os
import sys


def keep_in_reach(user: int, folder: str) -> str | None:
    """Prepare, as root, for `become(user)`. Returns that user's path to `folder`, or None.

    Python may be installed under a folder that only root can enter. A folder that was opened
    beforehand can still be reached as /proc/self/fd/N, so no mode has to be changed.
    """
    try:
        barred = _barred(user, [folder, *sys.path])
        routes = {path: f"/proc/self/fd/{os.open(path, os.O_RDONLY)}" for path in barred}
        # The probe: a file of the library that nothing here has imported.
        probes = [f"{routes.get(path, path)}/email/utils.py" for path in sys.path]
        if _barred(user, probes) == probes:
            return None
    except OSError:
        return None

    def rerouted(path: str) -> str:
        starts = [start for start in routes if f"{path}/".startswith(start + "/")]
        start = max(starts, key=len, default=None)
        return routes[start] + path[len(start) :] if start else path

    sys.path[:] = [routes.get(path, path) for path in sys.path]
    for module in list(sys.modules.values()):
        search = getattr(module, "__dict__", {}).get("__path__")
        if type(search) is list:
            search[:] = map(rerouted, search)
    return routes.get(folder, folder)


def become(user: int) -> None:
    os.setgid(user)
    os.setuid(user)


def _barred(user: int, paths: list[str]) -> list[str]:
    """Which of the paths the user can't read. Finds out by being that user for a moment."""
    group = os.getegid()
    os.setgroups([])
    try:
        os.setegid(user)
        os.seteuid(user)
        return [path for path in paths if not _opens(path)]
    finally:
        os.seteuid(0)
        os.setegid(group)


def _opens(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True
