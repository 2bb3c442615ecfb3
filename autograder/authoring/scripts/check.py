"""Check your work:  python check.py

You don't need to read or change this file, or the _kit folder beside it.
"""

# Written so that even Python 2 gets as far as saying what is wrong.
import atexit
import os
import sys


def has_own_window():  # type: () -> bool
    """Return whether only Python is in this console, as after a double-click on Windows."""
    if sys.platform != "win32":
        return False
    import ctypes

    kernel = ctypes.WinDLL("kernel32")
    ids = (ctypes.c_ulong * 8)()
    kernel.OpenProcess.restype = ctypes.c_void_p
    names = []
    for process in ids[: kernel.GetConsoleProcessList(ids, len(ids))]:
        name = ctypes.create_unicode_buffer(1024)
        length = ctypes.c_ulong(len(name))
        handle = ctypes.c_void_p(kernel.OpenProcess(0x1000, False, process))  # only to ask its name
        kernel.QueryFullProcessImageNameW(handle, 0, name, ctypes.byref(length))
        kernel.CloseHandle(handle)
        names.append(os.path.basename(name.value).lower())
    return bool(names) and all(name.startswith("py") for name in names)


def keep_window_open():  # type: () -> None
    """Wait for Enter, since such a console closes when Python ends."""
    sys.stdout.write("\nPress Enter to close this window.")
    sys.stdout.flush()
    sys.stdin.readline()


if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and has_own_window():
    atexit.register(keep_window_open)

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("check.py needs Python 3.10 or later. Try `python3 check.py` or ")
    sys.stderr.write("`py check.py`, or install a newer Python from python.org.\n")
    sys.exit(2)

HERE = os.path.dirname(os.path.realpath(__file__))
KIT = os.path.join(HERE, "_kit")

if not os.path.isfile(os.path.join(KIT, "packages.zip")):
    sys.stderr.write("check.py needs the _kit folder beside it. Extract the whole handout zip ")
    sys.stderr.write("(on Windows: right-click, Extract All) and run it from there.\n")
    sys.exit(2)

# The student's folder comes off the path, so that a file like random.py can't replace a library.
sys.path[:] = [path for path in sys.path if os.path.realpath(path) != HERE]
sys.path[:0] = [KIT, os.path.join(KIT, "packages.zip")]

if __name__ == "__main__":
    from pathlib import Path

    import compiled_zip  # type: ignore[import-not-found]

    compiled_zip.install(os.path.join(KIT, "packages.zip"))
    from autograder.commands.check import main

    sys.exit(main(Path(HERE)))
