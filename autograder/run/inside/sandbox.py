"""Give up root, while keeping Python's library within reach."""

import os
import sys


def drop_root(user: int, folder: str) -> str:
    """Become `user`. Returns that user's path to `folder`, or raises OSError.

    Python may be installed under a folder that only root can enter. A folder that was opened
    beforehand can still be reached as /proc/self/fd/N, so no mode has to be changed.
    """
    handles = {path: os.open(path, os.O_RDONLY) for path in [folder, *sys.path]}
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    routes = {}
    for path, handle in handles.items():
        if os.access(path, os.R_OK | os.X_OK):
            os.close(handle)
        else:
            routes[path] = f"/proc/self/fd/{handle}"

    def rerouted(path: str) -> str:
        starts = [start for start in routes if f"{path}/".startswith(start + "/")]
        start = max(starts, key=len, default=None)
        return routes[start] + path[len(start) :] if start else path

    if routes:
        sys.path[:] = [routes.get(path, path) for path in sys.path]
        for module in list(sys.modules.values()):
            search = getattr(module, "__dict__", {}).get("__path__")
            if type(search) is list:
                search[:] = map(rerouted, search)
    # The probe: a file of the library that nothing here has imported.
    if not any(os.access(f"{path}/email/utils.py", os.R_OK) for path in sys.path):
        raise PermissionError("the standard library is out of reach")
    return routes.get(folder, folder)
