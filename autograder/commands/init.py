"""`racko-kit init`: make a course of one's own."""

import secrets
from argparse import Namespace
from pathlib import Path

from autograder.authoring.folders import files_in, under
from autograder.commands.arguments import Parser
from autograder.course.assignment import Course
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.results.views.terminal import say
from autograder.writing import STATE_FOLDER, recover, replace_files

PACKAGES = "autograder/assignments"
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

`.gitignore` keeps zips, downloads and grades out of git, by leaving out all at the top of this
folder that it doesn't list. Add any folder of your own there.
"""
GITIGNORE = """\
# Downloads and results hold students' names and grades, and may be called anything. So at the
# top, git gets only what is listed here. Add your own, such as !/slides/
/*
!/autograder/
!/reference/
!/sample_io/
!/template/
!/*.md
!/.git*

# The ledger lets `racko-kit record` tell its own files from those that a person has edited.
!/.racko-kit/
**/.racko-kit/*
!/.racko-kit/written.json

*-gradescope.zip
*-handout.zip
__pycache__/
"""


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("dir", type=Path, metavar="DIR")
    parser.add_argument("--empty", action="store_true", help="a course with no assignments")


def run(options: Namespace) -> int:
    """Write a copy of the built-in course, or an empty one."""
    target: Path = options.dir.resolve()
    recover(target)
    if _holds_something(target):
        raise KitError(f"{options.dir} already holds something. Name a new or empty folder.")
    files = _empty_course() if options.empty else _built_in_course()
    files |= {"README.md": README.encode(), ".gitignore": GITIGNORE.encode()}
    try:
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise KitError(f"Can't write {options.dir}: {error.strerror}. Choose another.") from None
    replace_files(target, files)
    if options.empty:
        say(f"Made an empty course in {options.dir}. Go there and run `racko-kit new --help`.")
    else:
        say(f"Copied the course to {options.dir}. Go there and run `racko-kit list`.")
    return 0


def _holds_something(target: Path) -> bool:
    """Return whether there is any file but git's own, and what a failed `init` may leave."""
    for path in target.rglob("*"):
        if not path.is_dir() and path.relative_to(target).parts[0] not in (".git", STATE_FOLDER):
            return True
    return target.is_file()


def _empty_course() -> Files:
    # Git would otherwise lose the folders that mark a course.
    return {f"{folder}/.gitkeep": b"" for folder in (PACKAGES, "reference", "template")}


def _built_in_course() -> Files:
    course = Course()
    files = under(PACKAGES, files_in(course.packages))
    for folder in ("template", "reference", "sample_io"):
        files |= under(folder, files_in(course.root / folder))
    # Anyone can read the kit's own phrases, and so work out its secret deals.
    for name in files:
        if name.endswith("/secret.txt"):
            files[name] = secrets.token_hex(16).encode() + b"\n"
    return files
