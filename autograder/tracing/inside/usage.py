"""Note which of the student's functions run."""

import sys
from types import FrameType
from typing import Any

from autograder.sandbox.inside.stack import FOLDER


class Observer:
    def __init__(self, case: object) -> None:
        self.used: set[str] = set()

    def start(self) -> None:
        self.used = set()
        sys.settrace(self._note)

    def stop(self) -> dict[str, Any]:
        sys.settrace(None)
        return {"used": sorted(self.used)[:500]}

    def _note(self, frame: FrameType, event: str, arg: Any) -> None:
        if frame.f_code.co_filename.startswith(FOLDER):
            self.used.add(frame.f_code.co_name)
