"""Measure, from outside, the memory and the disk that a whole case is using."""

import contextlib
import os
import stat
from typing import Any

BEGUN = b"begun"  # from the judge: the case has its first request, and a clean scratch
LOOK_SECONDS = 0.025
LEAST_FILE_BYTES = 4096  # so that empty files and folders count too
MARGIN = 16 << 20  # a lone process should meet its own memory limit first, which can say where
# In place of an exit status, for a case that was killed for one of these.
OVER_MEMORY, OVER_DISK = -1001, -1002


def verdict(processes: list[int], folders: list[str], setup: dict[str, Any]) -> int:
    """The limit that is exceeded, or 0."""
    if over_memory(processes, (setup["limits"]["memory_mb"] << 20) + MARGIN):
        return OVER_MEMORY
    return OVER_DISK if over_disk(folders, processes, setup["disk_bytes"]) else 0


def family(parent: int) -> list[int]:
    """All the processes below one, on Linux."""
    found = [parent]
    for process in found:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{process}/task"):
                found += map(int, _text(f"/proc/{process}/task/{thread}/children").split())
    return found[1:]


def over_memory(processes: list[int], most: int) -> bool:
    """By real use. The quick count has a shared page once per process, so it is only a bound."""
    quick = [kilobytes(f"/proc/{each}/status", b"RssAnon:", b"RssShmem:") for each in processes]
    if sum(quick) << 10 <= most:
        return False
    fair = [
        kilobytes(f"/proc/{each}/smaps_rollup", b"Pss_Anon:", b"Pss_Shmem:") for each in processes
    ]
    return sum(exact or bound for exact, bound in zip(fair, quick, strict=True)) << 10 > most


def over_disk(folders: list[str], processes: list[int], most: int) -> bool:
    """Counts the folders, and files that are open but have no name, such as descriptor 1's."""
    used, waiting = sum(_nameless(processes).values()), list(folders)
    while waiting and used <= most:
        try:
            device = os.stat(folder := waiting.pop()).st_dev
            with os.scandir(folder) as entries:
                for entry in entries:
                    with contextlib.suppress(FileNotFoundError):
                        status = os.lstat(entry.path)  # on Windows, the entry's own size lags
                        used += max(status.st_size, LEAST_FILE_BYTES)
                        # In a view, Python itself may be mounted below /tmp.
                        if stat.S_ISDIR(status.st_mode) and status.st_dev == device:
                            waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # too deep or closed to us, so it could hold anything
            if os.name != "nt":  # where this is also how a file that is being deleted looks
                return True
    return used > most


def kilobytes(path: str, *labels: bytes) -> int:
    lines = _text(path).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(labels))


def _nameless(processes: list[int]) -> dict[tuple[int, int], int]:
    sizes = {}
    for process in processes:
        with contextlib.suppress(OSError):
            for number in os.listdir(f"/proc/{process}/fd"):
                with contextlib.suppress(OSError):
                    status = os.stat(f"/proc/{process}/fd/{number}")
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        sizes[status.st_dev, status.st_ino] = status.st_size
    return sizes


def _text(path: str) -> bytes:
    try:
        with open(path, "rb", 0) as file:
            return file.read()
    except OSError:
        return b""
