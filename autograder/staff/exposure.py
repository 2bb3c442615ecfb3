"""Tell staff what student code can reach on this machine."""

import os
import stat
import sys
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.run.packages import package_folders
from autograder.run.scratch import is_root

AS_YOU = (
    "Student code runs as you, because only root on Linux can give it a user of its own. It can "
    "read whatever you can (the download, the reference, hidden tests, secret deals), and could "
    "change your files or another student's score."
)


def exposure_warnings(assignment: Assignment, export: Path) -> list[str]:
    if sys.platform != "linux" or not is_root():
        return [AS_YOU]
    private = [export, assignment.reference.parent, assignment.package, assignment.sample_io]
    # Workers hold these folders open, so student code can set out from them too.
    libraries = [os.path.dirname(os.__file__)]
    libraries += package_folders(tuple(assignment.settings.packages))
    starts = [Path(start).resolve() for start in ("/", *libraries)]
    paths = [path.resolve() for path in private if path.exists()]
    exposed = [str(path) for path in paths if any(_reaches(start, path) for start in starts)]
    if not exposed:
        return []
    return [
        "Student code runs as a user of its own, but can read what any user can read, including: "
        f"{', '.join(exposed)}. Close each with `chmod go-rwx`."
    ]


def _reaches(start: Path, path: Path) -> bool:
    """Whether any user can walk up from `start` and down to `path`, and get into that."""
    turn = Path(os.path.commonpath([start, path]))
    way = [start, *start.parents, *path.parents]
    needed = stat.S_IXOTH if path.is_dir() else stat.S_IROTH
    return bool(path.stat().st_mode & needed) and all(
        folder.stat().st_mode & stat.S_IXOTH for folder in way if folder.is_relative_to(turn)
    )
