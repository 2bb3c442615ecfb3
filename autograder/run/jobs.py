"""A Windows Job Object: one memory limit for a process and its children, which end together."""

import ctypes
import sys

PROCESS_COUNT, JOB_MEMORY, NO_CRASH_DIALOG, KILL_ON_CLOSE = 0x8, 0x200, 0x400, 0x2000
EXTENDED_LIMITS = 9
SET_QUOTA_AND_TERMINATE = 0x101

if sys.platform == "win32":
    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = ctypes.c_void_p
else:
    kernel32 = ctypes.CDLL(None)  # so that the structures can be read anywhere


class BasicLimits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_sets", ctypes.c_size_t * 2),
        ("processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priorities", ctypes.c_uint32 * 2),
    )


class ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("basic", BasicLimits),
        ("counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


class Job:
    """If the judge dies, Windows closes the job, and so ends all that is in it."""

    def __init__(self, process_id: int, memory_bytes: int, processes: int) -> None:
        limits = ExtendedLimits(job_memory=memory_bytes)
        limits.basic.flags = PROCESS_COUNT | JOB_MEMORY | NO_CRASH_DIALOG | KILL_ON_CLOSE
        limits.basic.processes = processes
        self._handle = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))
        process = ctypes.c_void_p(kernel32.OpenProcess(SET_QUOTA_AND_TERMINATE, 0, process_id))
        described = EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        self.holds = bool(
            kernel32.SetInformationJobObject(self._handle, *described)
            and kernel32.AssignProcessToJobObject(self._handle, process)
        )
        kernel32.CloseHandle(process)

    def end(self) -> None:
        kernel32.TerminateJobObject(self._handle, 1)
        kernel32.CloseHandle(self._handle)
        self._handle = ctypes.c_void_p()
