"""`racko-kit build`: what it refuses, and how it writes the zips."""

import zipfile

import pytest
from drafting import unzipped
from helpers import once


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        once("reference/halves/half.py", "// 2", "// 4", "The reference gets 0/1"),
        ("reference/halves/half.py", "Number:", "Value:", "half.py is out of date"),
        ("reference/halves/half.py", "# END SOLUTION", "", "close this block"),
        (
            "autograder/assignments/halves/test_half.py",
            ".expect_returned(2)",
            "",
            "template gets 1/1",
        ),
    ],
)
def test_build_refuses_and_writes_nothing(course, path, old, new, message):
    course.put(path, (course.root / path).read_text().replace(old, new))
    done = course.kit("build", "halves")
    assert done.returncode == 2
    assert message in done.stderr
    assert not list(course.root.glob("*.zip"))


@pytest.fixture
def untried(monkeypatch):
    """Running the zips is most of a build's time, and has tests of its own."""
    for name in ("try_gradescope_zip", "try_handout_zip"):
        monkeypatch.setattr(f"autograder.commands.build.{name}", lambda assignment, content: None)


def zips(root):
    return {path.name: path.read_bytes() for path in root.glob("*.zip")}


@pytest.mark.once
def test_it_replaces_both_zips_or_neither_and_keeps_an_edited_one(course, untried, monkeypatch):
    assert course.kit("build", "halves").returncode == 0
    before = zips(course.root)
    course.put("template/halves/README.md", "# New\n")
    course.configure("audit_bugs = 1")
    real = type(course.root).write_bytes

    def full_at_the_handout(path, content):
        if content.startswith(b"PK") and b"# New\n" in unzipped(content).values():
            raise OSError(28, "No space left on device")
        return real(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(type(course.root), "write_bytes", full_at_the_handout)
        done = course.kit("build", "halves")
    assert (done.returncode, "No space" in done.stderr) == (2, True)
    assert zips(course.root) == before

    with zipfile.ZipFile(course.root / "halves-handout.zip", "a") as archive:
        archive.writestr("slides.txt", "mine")
    assert course.kit("build", "halves").returncode == 0
    [copy] = zips(course.root).keys() - before.keys()
    assert unzipped(zips(course.root)[copy])["slides.txt"] == b"mine"
    assert all(zips(course.root)[name] != before[name] for name in before)


def test_with_no_name_it_builds_all_that_it_can_and_names_the_rest(course, untried):
    course.put("autograder/assignments/broken/settings.toml", "title = 1")
    done = course.kit("build")
    assert (done.returncode, "Mend broken," in done.stderr) == (2, True)
    assert sorted(zips(course.root)) == ["halves-gradescope.zip", "halves-handout.zip"]


def test_it_names_a_hidden_transcript_that_no_test_replays(course, untried):
    course.kit("record", "halves", "--add", "odd", "--hidden", typed="7\n")
    assert "the hidden case odd isn't graded" in course.kit("build", "halves").stderr


SHARING = """
CASES = [(4, 2), (9, 4)]

def test_half(student):
    student.call("half", CASES[0][0]).expect_returned(CASES[0][1])

@visibility("hidden")
def test_odd(student):
    student.call("half", CASES[1][0]).expect_returned(CASES[1][1])
"""


def test_it_names_a_table_that_a_hidden_test_shares_with_a_visible_one(course, untried):
    decorators = "from gradescope_utils.autograder_utils.decorators import visibility\n"
    course.write("test_half.py", decorators + SHARING)
    course.configure('tests = ["test_half.py"]')
    assert "students can read CASES in test_half.py" in course.kit("build", "halves").stderr
