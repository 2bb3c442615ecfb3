"""What the two zips hold."""

from dataclasses import replace

import pytest
from drafting import unzipped
from helpers import assignment

from autograder.authoring.zips import gradescope_zip, handout_of, handout_zip
from autograder.course.assignment import Course
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.sandbox.packages import import_name, installed


def requirements(**settings):
    gin = assignment("gin")
    files = unzipped(gradescope_zip(replace(gin, settings=replace(gin.settings, **settings))))
    return [files.get(f"extra-{kind}.txt") for kind in ("requirements", "constraints")]


def test_a_package_brings_what_it_needs_with_todays_versions_as_ceilings():
    versions = {name: package.version for name, package in installed(("Jinja2",)).items()}
    ceilings = "jinja2<={jinja2}\nmarkupsafe<={markupsafe}\n".format(**versions).encode()
    assert requirements(packages=["Jinja2"]) == [b"Jinja2\n", ceilings]
    assert requirements(packages=["jinja2>=99"])[1].startswith(b"markupsafe<=")
    assert [import_name(name) for name in ("PyYAML", "python-absent==1")] == ["yaml", "absent"]


def test_a_transcript_named_hidden_is_not_handed_out(course):
    done = course.kit("record", "halves", "--add", "hidden-2", typed="7\n")
    assert "hidden-2 is hidden" in done.stdout
    cases = course.root / "sample_io/halves/cases.toml"
    cases.write_text(cases.read_text().replace("hidden = true", ""))
    halves = Course.at(course.root).assignment("halves")
    assert [
        name for name in unzipped(handout_zip(halves, list_tests(halves))) if "-2" in name
    ] == []
    assert "sample_io/halves/hidden-2.out" in unzipped(gradescope_zip(halves))


@pytest.mark.parametrize("key", ["provided", "handout"])
def test_a_private_name_in_the_templates_folder_stops_it(key, course):
    course.put("template/halves/hidden_cases.txt", "1")
    course.configure(f'{key} = ["hidden_cases.txt"]')
    with pytest.raises(KitError, match="would get hidden_cases.txt"):
        handout_zip(Course.at(course.root).assignment("halves"), [])


def test_the_handouts_settings_have_no_notes_for_staff(course):
    course.configure('# LEAK\n[[staff_marks]]\ntitle = "Why"\nguide = "LEAK"\n')
    halves = Course.at(course.root).assignment("halves")
    settings = handout_of(halves, list_tests(halves)).package["settings.toml"]
    assert b"LEAK" not in settings
    assert b'title = "Why"' in settings
