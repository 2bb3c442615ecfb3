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
    return code.co_filename.startswith(FOLDER)


def frames_from(frame: FrameType | None) -> list[FrameType]:
    """The student's frames, outermost first."""
    frames = []
    while frame:
        if is_students(frame.f_code):
            frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def current_function() -> str:
    frames = frames_from(sys._getframe())
    return frames[-1].f_code.co_name if frames else ""


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    frames, step = [], error.__traceback__
    while step:
        if is_students(step.tb_frame.f_code):
            frames.append((step.tb_frame, step.tb_lineno))
        step = step.tb_next
    return frames


def places(frames: list[tuple[FrameType, int]]) -> list[list[Any]]:
    """[file, line, function] for each frame, each place once, so that recursion stays short."""
    # Comprehensions have frames of their own only before Python 3.12.
    codes = [(f.f_code, line) for f, line in frames if not f.f_code.co_name.endswith("comp>")]
    found = dict.fromkeys((c.co_filename[len(FOLDER) :], line or 0, c.co_name) for c, line in codes)
    unique = [[file.replace(os.sep, "/"), line, name] for file, line, name in found]
    return unique if len(unique) <= MAX_FRAMES else unique[:1] + unique[1 - MAX_FRAMES :]


def huge_variable(frames: list[FrameType]) -> str:
    """The name of a variable that has grown without bound, if there is one."""
    for frame in frames[-3:]:
        for name, value in [*frame.f_locals.items(), *frame.f_globals.items()]:
            if type(value) in (list, dict, set, str, bytearray) and len(value) > HUGE:
                return str(name)
    return ""
