"""A Windows Job Object: one memory limit for a process and its children, which end together."""

import ctypes
import sys

# A job's limits: JOB_OBJECT_LIMIT_* in winnt.h.
PROCESS_COUNT = 0x8  # ACTIVE_PROCESS
JOB_MEMORY = 0x200
NO_CRASH_DIALOG = 0x400  # DIE_ON_UNHANDLED_EXCEPTION
KILL_ON_CLOSE = 0x2000  # KILL_ON_JOB_CLOSE

# Kinds of information about a job.
MEMBERS = 3  # JobObjectBasicProcessIdList
EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation

# Rights to a process.
SET_QUOTA_AND_TERMINATE = 0x101
QUERY = 0x1000  # PROCESS_QUERY_LIMITED_INFORMATION

MOST_LISTED = 1024  # process ids that `Members` has room for

if sys.platform == "win32":
    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.CreateJobObjectW.restype = ctypes.c_void_p
    kernel32.OpenProcess.restype = ctypes.c_void_p
else:
    kernel32 = ctypes.CDLL(None)  # a stand-in, so that this module imports on any system


# In these structures, neighbouring fields that the kit doesn't use are merged into arrays.
class BasicLimits(ctypes.Structure):
    """Windows' JOBOBJECT_BASIC_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_sets", ctypes.c_size_t * 2),
        ("processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priorities", ctypes.c_uint32 * 2),
    )


class ExtendedLimits(ctypes.Structure):
    """Windows' JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("basic", BasicLimits),
        ("counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


class Members(ctypes.Structure):
    """Windows' JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    _fields_ = (
        ("assigned", ctypes.c_uint32),
        ("listed", ctypes.c_uint32),
        ("ids", ctypes.c_size_t * MOST_LISTED),
    )


class MemoryCounters(ctypes.Structure):
    """Windows' PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size_and_faults", ctypes.c_uint32 * 2),
        ("working_sets_and_pools", ctypes.c_size_t * 6),
        ("committed", ctypes.c_size_t),
        ("peak", ctypes.c_size_t),
    )


class Job:
    """Holds one process and its children. If the judge dies, Windows ends them all."""

    def __init__(self, process_id: int, memory_bytes: int, processes: int) -> None:
        self._process_id = process_id
        self._memory_bytes = memory_bytes
        limits = ExtendedLimits(job_memory=memory_bytes)
        limits.basic.flags = PROCESS_COUNT | JOB_MEMORY | NO_CRASH_DIALOG | KILL_ON_CLOSE
        limits.basic.processes = processes
        self._handle = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))
        process = ctypes.c_void_p(kernel32.OpenProcess(SET_QUOTA_AND_TERMINATE, 0, process_id))
        described = EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        # Whether the limits were set, and the process was put in the job.
        self.holds = bool(
            kernel32.SetInformationJobObject(self._handle, *described)
            and kernel32.AssignProcessToJobObject(self._handle, process)
        )
        kernel32.CloseHandle(process)

    def members(self) -> list[int]:
        """Return the ids of its processes, or only the first if no job could be made."""
        found = Members()
        if self.holds and self._handle:  # no handle would mean the judge's own job
            kernel32.QueryInformationJobObject(
                self._handle, MEMBERS, ctypes.byref(found), ctypes.sizeof(found), None
            )
        return list(found.ids[: found.listed]) or [self._process_id]

    def over_memory(self) -> bool:
        """Return whether its processes are over the limit, in case it isn't enforced."""
        return sum(map(committed, self.members())) > self._memory_bytes

    def end(self) -> None:
        """Kill all of its processes."""
        kernel32.TerminateJobObject(self._handle, 1)
        kernel32.CloseHandle(self._handle)
        self._handle = ctypes.c_void_p()


def committed(process_id: int) -> int:
    """Return the bytes that a process has committed, or 0 if it has gone."""
    counters = MemoryCounters()
    if process := ctypes.c_void_p(kernel32.OpenProcess(QUERY, 0, process_id)):
        kernel32.K32GetProcessMemoryInfo(process, ctypes.byref(counters), ctypes.sizeof(counters))
        kernel32.CloseHandle(process)
    return int(counters.committed)
