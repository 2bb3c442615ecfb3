"""Measure, from outside, the memory and the disk that a whole case is using."""

import contextlib
import os
import stat

from autograder.sandbox.inside.protocol import OVER_DISK, OVER_MEMORY, Setup

INTERVAL_SECONDS = 0.025
LEAST_FILE_BYTES = 4096  # so that empty files and folders count too
MARGIN = 16 << 20  # a lone process should meet its own memory limit first, which can say where
LIBRARY_BYTES = 64 << 20  # allowed for programs and libraries, where they can't be told from data


def exceeded_limit(processes: list[int], folders: list[str], setup: Setup) -> int:
    """Return OVER_MEMORY or OVER_DISK if the case is over that limit, and otherwise 0."""
    if over_memory(processes, (setup["limits"]["memory_mb"] << 20) + MARGIN):
        return OVER_MEMORY
    if disk_used(folders, processes, setup["disk_bytes"]) > setup["disk_bytes"]:
        return OVER_DISK
    return 0


def can_add_up_memory() -> bool:
    """Return whether /proc lists a process's children, and the data that each holds."""
    has_children = os.path.exists("/proc/thread-self/children")
    return has_children and kilobytes("/proc/self/status", b"RssAnon:") > 0


def family(parent: int) -> list[int]:
    """Return all the processes below one, on Linux."""
    found = [parent]
    for process in found:  # the list grows as we go
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{process}/task"):
                found += map(int, _contents(f"/proc/{process}/task/{thread}/children").split())
    return found[1:]


def over_memory(processes: list[int], most: int) -> bool:
    """Return whether the processes really use more than `most` bytes between them."""
    statuses = [f"/proc/{process}/status" for process in processes]
    bounds = [kilobytes(status, b"RssAnon:", b"RssShmem:") for status in statuses]
    if not any(bounds):
        # Some systems, such as gVisor, give only a total. That can't be added up fairly.
        totals = [kilobytes(status, b"VmRSS:") for status in statuses]
        return max(totals, default=0) << 10 > most + LIBRARY_BYTES
    if sum(bounds) << 10 <= most:
        return False
    # Those counted a shared page once for each process. This slower count shares it out.
    used = 0
    for process, bound in zip(processes, bounds, strict=True):
        used += kilobytes(f"/proc/{process}/smaps_rollup", b"Pss_Anon:", b"Pss_Shmem:") or bound
    return used << 10 > most


def disk_used(folders: list[str], processes: list[int], most: int) -> int:
    """Return the bytes in the folders and the processes' nameless files. Stops past `most`."""
    used = _nameless_bytes(processes)
    waiting = list(folders)
    while waiting and used <= most:
        try:
            size, inner_folders = _measure_folder(waiting.pop())
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            if os.name == "nt":  # this is how a folder that is being deleted looks there
                continue
            return most + 1  # too deep or closed to us, so it could hold anything
        used += size
        waiting += inner_folders
    return used


def kilobytes(path: str, *labels: bytes) -> int:
    """Return the sum of the figures with those labels in a file of /proc."""
    lines = _contents(path).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(labels))


def _measure_folder(folder: str) -> tuple[int, list[str]]:
    """Return the size of a folder's own entries, and the folders among them."""
    size = 0
    inner_folders = []
    device = os.stat(folder).st_dev
    with os.scandir(folder) as entries:
        for entry in entries:
            with contextlib.suppress(FileNotFoundError):
                status = os.lstat(entry.path)  # on Windows, the entry's own size lags
                size += max(status.st_size, LEAST_FILE_BYTES)
                # With namespaces, Python itself may be mounted below /tmp.
                if stat.S_ISDIR(status.st_mode) and status.st_dev == device:
                    inner_folders.append(entry.path)
    return size, inner_folders


def _nameless_bytes(processes: list[int]) -> int:
    """Return the size of the files that are open but have no name, such as descriptor 1's."""
    sizes = {}
    for process in processes:
        with contextlib.suppress(OSError):
            for number in os.listdir(f"/proc/{process}/fd"):
                with contextlib.suppress(OSError):
                    status = os.stat(f"/proc/{process}/fd/{number}")
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        sizes[status.st_dev, status.st_ino] = status.st_size
    return sum(sizes.values())


def _contents(path: str) -> bytes:
    try:
        with open(path, "rb", 0) as file:
            return file.read()
    except OSError:
        return b""
