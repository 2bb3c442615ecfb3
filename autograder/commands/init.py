"""`racko-kit init`"""

import os
import secrets
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.course.assignment import Course
from autograder.errors import KitError
from autograder.results.views.terminal import say

README = """\
# Your course

`racko-kit` uses this course whenever you run it in this folder or below. It holds the solutions,
so keep it private.

| To change | Edit | Then run |
|---|---|---|
| Points and tests | `autograder/assignments/NAME/` | `racko-kit audit NAME` |
| Limits, late penalty | `autograder/assignments/NAME/settings.toml` | `racko-kit list` |
| The solution and the template | `reference/` | `racko-kit record NAME` |
| The handout | `template/*/README.md` | |
| Transcripts | `sample_io/NAME/` | `racko-kit record NAME` |

`racko-kit new NAME --solution FILE --tests FILE` adds an assignment from files that you have.
After any change, `racko-kit build NAME` writes new zips.
"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("dir", type=Path, metavar="DIR")
    parser.add_argument("--empty", action="store_true", help="a course with no assignments")


def run(options: Namespace) -> int:
    target: Path = options.dir.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise KitError(f"{options.dir} already holds something. Name a new or empty folder.")
    try:
        # Put together elsewhere first, so that a failure leaves nothing half made.
        with tempfile.TemporaryDirectory() as staging:
            course = Course.at(Path(staging))
            if options.empty:
                _start_course(course)
            else:
                _copy_course(Course(), course)
            (course.root / "README.md").write_text(README, encoding="utf-8")
            target.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name in os.listdir(staging):
                shutil.move(Path(staging, name), target / name)
    except OSError as error:
        raise KitError(f"Can't write {options.dir}: {error.strerror}. Choose another.") from None
    if options.empty:
        say(f"Made an empty course in {options.dir}. Go there and run `racko-kit new --help`.")
    else:
        say(f"Copied the course to {options.dir}. Go there and run `racko-kit list`.")
    return 0


def _start_course(course: Course) -> None:
    for folder in (course.packages, course.root / "reference", course.root / "template"):
        folder.mkdir(parents=True)
        (folder / ".gitkeep").touch()  # or git would lose the folders that mark a course


def _copy_course(original: Course, copy: Course) -> None:
    litter = shutil.ignore_patterns("__pycache__", ".*")
    for name in ("template", "reference", "sample_io"):
        shutil.copytree(original.root / name, copy.root / name, ignore=litter)
    shutil.copytree(original.packages, copy.packages, ignore=litter)
    # Anyone can read the kit's own phrases, and so work out its secret deals.
    for secret in copy.packages.glob("*/secret.txt"):
        secret.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
