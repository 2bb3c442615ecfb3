"""Keep careless code to its own folders, and to reading Python and the system's data."""

import errno
import os
import re
import sys
from os import stat  # as it is before the kit or a test replaces it
from stat import S_ISDIR
from typing import Any, NoReturn

from autograder.sandbox.inside.audit import WRITING, Checks
from autograder.sandbox.inside.databases import Opener, wrap_openers
from autograder.sandbox.inside.guard.rules import Rules, canonical, hold_score
from autograder.sandbox.inside.paths import DEVICES, within

# Open to reading and writing, by these names in lower case.
STREAMS = (
    *(*DEVICES, "/dev/stdin", "/dev/stdout", "/dev/stderr"),
    *("nul", "\\\\.\\nul", "conin$", "conout$"),
)
PIPES = "\\\\.\\pipe\\"  # multiprocessing's and asyncio's, on Windows
# Events whose first argument is a path that they read, or change.
READING_EVENTS = ("os.listdir", "os.scandir", "os.chdir")
CHANGING_EVENTS = (
    *("os.chmod", "os.chown", "os.chflags", "os.utime", "os.truncate"),
    *("os.setxattr", "os.removexattr"),
)
REGISTRY_EVENTS = (
    *("winreg.CreateKey", "winreg.DeleteKey", "winreg.DeleteValue", "winreg.SetValue"),
    *("winreg.LoadKey", "winreg.SaveKey"),
)
SQLITE_OK = 0
SQLITE_DENY = 1
SQLITE_ATTACH = 24


class FileGuard:
    """Each check takes the arguments of an audit event, and raises OSError to refuse it."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._own = rules["own"]

    def install(self) -> Checks:
        """Wrap the database libraries, and return the checks."""
        wrap_openers(self._guarded_opener)
        return {
            **dict.fromkeys(READING_EVENTS, self._check_reading),
            **dict.fromkeys(CHANGING_EVENTS, self._check_writing),
            **dict.fromkeys(REGISTRY_EVENTS, _refuse_registry),
            **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir"), self._check_entry),
            "open": self._check_open,
            "os.rename": self._check_rename,
            "os.link": self._check_hard_link,
            "os.symlink": self._check_symbolic_link,
            "sqlite3.connect": self._check_database,
            "_winapi.CreateJunction": self._check_symbolic_link,
            "_winapi.CreateFile": self._check_writing,
            "_winapi.CopyFile2": self._check_copy,
        }

    def _check_open(self, path: Any, mode: str | None, flags: int) -> None:
        if flags & WRITING:
            self._check_writing(path)
        elif mode is None and _is_folder(path):  # os.open, whose event has no mode
            # Events don't say which folder's descriptor a name is relative to. So only the case's
            # own folders may become descriptors.
            self._check_writing(path)
        else:
            self._check_reading(path)

    def _check_reading(self, path: Any, *rest: object) -> None:
        name = self._name_to_check(path)
        if name is None:
            return
        real = canonical(name)
        if within(real, self._own):
            return
        if not within(real, self._rules["readable"]) or within(real, self._rules["hidden"]):
            self._refuse(name, needs=real)

    def _check_writing(self, path: Any, *rest: object) -> None:
        name = self._name_to_check(path)
        if name is not None:
            real = canonical(name)
            if not within(real, self._own):
                self._refuse(name, needs=os.path.dirname(real))

    def _check_entry(self, path: Any, *rest: object) -> None:
        """Check the making or removing of a name, which changes the folder that holds it."""
        name = os.fsdecode(path)
        folder, last = os.path.split(name.rstrip("/" + os.sep))
        if last in (os.curdir, os.pardir):  # Windows acts on the folder that this leads to
            holder = os.path.dirname(canonical(name))
        else:
            holder = canonical(folder or os.curdir)
        if not within(holder, self._own):
            self._refuse(name, needs=holder)

    def _check_rename(self, source: Any, target: Any, *rest: object) -> None:
        self._check_entry(source)
        self._check_entry(target)

    def _check_hard_link(self, source: Any, target: Any, *rest: object) -> None:
        self._check_writing(source)  # since the new name could be written to
        self._check_entry(target)

    def _check_symbolic_link(self, source: Any, target: Any, *rest: object) -> None:
        self._check_entry(target)  # where it leads is checked when it is used

    def _check_copy(self, source: Any, target: Any, *rest: object) -> None:
        self._check_reading(source)
        self._check_writing(target)

    def _check_database(self, database: Any) -> None:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            name = _path_in_uri(name)
        if name not in ("", ":memory:"):
            self._check_writing(name)

    def _guarded_opener(self, opener: Opener) -> Opener:
        """Return a database library's opener, with a check of each file that it opens."""

        def guarded(*args: Any, **options: Any) -> Any:
            if args:
                self._check_database(args[0])
            database = opener(*args, **options)
            if hasattr(database, "set_authorizer"):  # SQLite's ATTACH opens further files
                database.set_authorizer(self._authorize)
            return database

        return staticmethod(guarded)  # like a built-in, it gets no `self` if kept on a class

    def _authorize(self, action: int, file: str | None, *rest: object) -> int:
        if action != SQLITE_ATTACH:
            return SQLITE_OK
        if file is None:  # it is a parameter, which SQLite doesn't show us
            if not self._rules["programs"]:  # then the kernel keeps it from the user's files
                return SQLITE_OK
            hold_score(self._rules, "attach a database whose name it couldn't see")
            return SQLITE_DENY
        try:
            self._check_database(file)
        except OSError:
            return SQLITE_DENY
        return SQLITE_OK

    def _name_to_check(self, path: Any) -> str | None:
        """Return a path as text, or None for a descriptor or a stream that is always open."""
        if isinstance(path, int):
            return None
        name = os.curdir if path is None else os.fsdecode(path)
        if name.lower() in STREAMS or name.startswith(PIPES) or name == self._rules["held"]:
            return None
        return name

    def _refuse(self, name: str, needs: str) -> NoReturn:
        """Raise what the kernel would: PermissionError, or FileNotFoundError if `needs` is missing.

        `needs` is the file to be read, or the folder to be written in.
        """
        if sys.platform == "win32" and name.replace("\\", "/").startswith("/tmp/"):
            hold_score(self._rules, "use a file in /tmp")
        try:
            stat(needs)
        except OSError:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name) from None
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)


def _is_folder(path: Any) -> bool:
    try:
        return S_ISDIR(stat(path).st_mode)
    except OSError:
        return False


def _path_in_uri(uri: str) -> str:
    """Return the file that one of SQLite's URIs names, or "" for a database in memory."""
    from urllib.parse import unquote, urlsplit  # slow to import, and rarely needed

    parts = urlsplit(uri)
    if "mode=memory" in parts.query.split("&"):
        return ""
    return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(parts.path))  # no slash before a drive


def _refuse_registry(*args: object) -> NoReturn:
    raise PermissionError(errno.EACCES, "The registry can't be changed while grading")
