"""`racko-kit build`"""

from argparse import Namespace

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.judge.grade import check_reference, check_template
from autograder.pack.goldens import stale_files
from autograder.pack.zips import gradescope_zip, handout_zip
from autograder.show.files import write_whole
from autograder.show.terminal import say


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    record = check_reference(assignment)
    check_template(assignment)
    if stale := stale_files(assignment):
        raise KitError(
            f"{next(iter(stale))} is out of date. Run `racko-kit record {assignment.name}`."
        )
    say(f"The reference gets {record.score:g}/{record.max_score:g} and the template 0.")
    zips = {
        "gradescope": gradescope_zip(assignment),
        "handout": handout_zip(assignment, record.results),
    }
    for kind, content in zips.items():
        path = options.out / f"{assignment.name}-{kind}.zip"
        write_whole(path, content)
        say(f"Wrote {path} ({len(content) / 1e6:.1f} MB)")
    return 0
