"""The score and the feedback of every example submission.

After a change of wording that you chose:  ./run_tests -m "" --snapshot-update -k snapshots
"""

import pytest
import tomli
from examples import EXAMPLES, check_example, example
from helpers import ROOT, edited, grade_source, reference

from autograder.results.views.terminal import Style, feedback

SUBMISSIONS = ROOT / "tests" / "submissions"
BROKEN = tomli.loads((SUBMISSIONS / "solitaire/broken.toml").read_text(encoding="utf-8"))
DEPENDS_ON_PYTHON = {"solitaire/beginners/recursive_turns"}  # how deep a recursion may go
FOLDERS = {"solitaire": "solitaire", "solitaire_design": "solitaire-design"}


def all_examples():
    """Yield each example's name, its assignment and its source."""
    for name in EXAMPLES:
        _, subject, source = example(name)
        yield f"racko/{name}", subject, source
    for folder, subject in FOLDERS.items():
        for path in sorted((SUBMISSIONS / folder).rglob("*.py")):
            name = path.relative_to(SUBMISSIONS).with_suffix("").as_posix()
            yield name, subject, path.read_text(encoding="utf-8")
    for name, case in BROKEN.items():
        if case.get("quick"):
            source = edited(reference("solitaire"), case["old"], case["new"])
            yield f"solitaire/broken/{name}", "solitaire", source


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "subject", "source"), [pytest.param(*each, id=each[0]) for each in all_examples()]
)
def test_example(name, subject, source, snapshot):
    sheet = grade_source(subject, source)
    if name.startswith("racko/"):
        check_example(name.removeprefix("racko/"), sheet)
    assert sheet.score == snapshot(name="score")
    if name not in DEPENDS_ON_PYTHON:
        assert feedback(sheet, "", Style()) == snapshot(name="feedback")
