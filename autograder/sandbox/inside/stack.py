"""Look at the student's part of the call stack."""

import os
import sys
from types import CodeType, FrameType
from typing import Any

# The submission's files are compiled under this made-up folder, which marks their frames.
FOLDER = "<submission>" + os.sep
HUGE = 200_000  # items; no first-course program means to hold this many
MAX_FRAMES = 12


def is_students(code: CodeType) -> bool:
    """Return whether the code comes from the submission."""
    return code.co_filename.startswith(FOLDER)


def module_name(file: str) -> str:
    """Return the name under which a file is imported."""
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def frames_from(frame: FrameType | None) -> list[FrameType]:
    """Return the student's frames from this one outwards, with the outermost first."""
    frames = []
    while frame:
        if is_students(frame.f_code):
            frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def current_function() -> str:
    """Return the name of the student's function that is running, if any."""
    frame: FrameType | None = sys._getframe()
    while frame and not is_students(frame.f_code):
        frame = frame.f_back
    return frame.f_code.co_name if frame else ""


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    """Return the student's frames in an exception's traceback, each with its line."""
    frames = []
    step = error.__traceback__
    while step:
        if is_students(step.tb_frame.f_code):
            frames.append((step.tb_frame, step.tb_lineno))
        step = step.tb_next
    return frames


def places(frames: list[tuple[FrameType, int]]) -> list[list[Any]]:
    """Return [file, line, function] for the frames, each once, so that recursion stays short."""
    found = []
    for frame, line in frames:
        code = frame.f_code
        if not code.co_name.endswith("comp>"):  # which has a frame only before Python 3.12
            found.append((submitted_name(code.co_filename), line or 0, code.co_name))
    unique = [list(place) for place in dict.fromkeys(found)]
    if len(unique) > MAX_FRAMES:
        return unique[:1] + unique[1 - MAX_FRAMES :]
    return unique


def submitted_name(compiled_name: str) -> str:
    """Return a file's name within the submission, given the name that it was compiled under."""
    return compiled_name[len(FOLDER) :].replace(os.sep, "/")


def huge_variable(frames: list[FrameType]) -> str:
    """Return the name of a variable that has grown without bound, if there is one."""
    for frame in frames[-3:]:
        for name, value in [*frame.f_locals.items(), *frame.f_globals.items()]:
            if type(value) in (list, dict, set, str, bytearray) and len(value) > HUGE:
                return str(name)
    return ""
