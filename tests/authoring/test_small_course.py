"""Recording, auditing and building a course of one small assignment."""

import json
import zipfile

import pytest
from helpers import HALVES, TEST

from autograder import __version__


@pytest.mark.once
def test_uses_follows_the_chain_and_build_runs_both_zips(course):
    for name, uses in [("halves", "middle"), ("middle", "base"), ("base", "halves")]:
        settings = f'title = "T"\nfolder = "halves"\nfile = "half.py"\nuses = ["{uses}"]\n'
        course.put(f"autograder/assignments/{name}/settings.toml", settings)
    course.put("autograder/assignments/base/numbers.py", "FOUR = 4")
    course.put("autograder/assignments/middle/relay.py", "from ..base.numbers import FOUR")
    course.write("test_half.py", "from ..middle.relay import FOUR\n" + TEST)
    assert course.kit("build", "halves").returncode == 0
    for kind, name in [("gradescope", "kit.json"), ("handout", "_kit/kit.json")]:
        about = zipfile.ZipFile(course.root / f"halves-{kind}.zip").read(name)
        assert json.loads(about)["kit"] == __version__

    course.write("hidden_numbers.py", "")
    course.write("test_half.py", "from . import hidden_numbers\n" + TEST)
    done = course.kit("build", "halves", "--out", "new")
    assert (done.returncode, "The handout fails on the reference" in done.stderr) == (2, True)
    course.configure()
    course.write("test_half.py", "from ..middle.relay import FOUR\n" + TEST)
    assert "The Gradescope zip fails" in course.kit("build", "halves", "--out", "new").stderr
    assert not (course.root / "new").exists()


@pytest.mark.once
def test_a_provided_file_arrives_as_it_is(course):
    data = b"\x89PNG\r\n\x1a\n\x00\xff\r\x1a"
    (course.root / "template/halves/logo.png").write_bytes(data)
    course.configure('provided = ["logo.png"]')
    source = f"def half(number):\n    return 2 if open('logo.png', 'rb').read() == {data} else 0"
    assert course.grade(source)[1]["score"] == 1
    assert course.kit("build", "halves").returncode == 0
    assert zipfile.ZipFile(course.root / "halves-handout.zip").read("logo.png") == data


def test_markers_work_in_any_scope(course):
    block = "    # BEGIN SOLUTION\n    {}\n    # END SOLUTION\n"
    before = "class Pie:\n" + block.format("def cut(self): return 1")
    after = "class Tart:\n" + block.format("size = 1") + "if True:\n" + block.format("n = 1")
    course.put("reference/halves/half.py", before + HALVES + after)
    assert course.kit("record", "halves").returncode == 0
    template = (course.root / "template/halves/half.py").read_text()
    assert (template.count("pass  # Write"), template.count("Write half")) == (3, 1)
    assert "half isn't written yet" in course.grade(template)[1]["output"]


def test_list_shows_the_rest_beside_a_broken_assignment(course):
    course.put("autograder/assignments/broken/settings.toml", "oops")
    done = course.kit("list")
    assert (done.returncode, "broken is broken" in done.stderr) == (2, True)
    assert "Halves" in done.stdout


@pytest.mark.once
def test_audit_tells_of_a_hint_that_raises(course):
    hint = (
        "from autograder.api import hint\n@hint('X', 'half')\ndef x(call):\n    return call.oops\n"
    )
    course.put("autograder/assignments/halves/hints.py", hint)
    said = course.kit("audit", "halves").stdout
    assert "A hint raised an error" in said
    assert "no attribute 'oops'. Mend line 4 of" in said
