"""The last check of what students get."""

import io
import json
import zipfile

import pytest
from drafting import DOUBLE, notebook

from autograder.authoring.gate import Gate
from autograder.errors import KitError

GATE = Gate({"twice.py": DOUBLE.encode()}, {"twice.py": b"def double(n): ..."})


def zip_of(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", b"x = 1  # Solution"),
        ("a.md", b"<!-- begin solution -->"),
        ("a.txt", "=== BEGIN MARK SCHEME ===".encode("utf-16")),
        ("a.md", b"```\n  def double( n ):\n    '''Twice.'''\n    return 2*n  # easy\n```"),
        ("a.ipynb", notebook({"cell_type": "markdown", "source": "**SOLUTION:** 4"}).encode()),
        ("a.ipynb", notebook({"source": "4", "metadata": {"tags": ["solution"]}}).encode()),
        ("a.zip", zip_of("b.zip", zip_of("c.py", DOUBLE))),
        ("a.zip", zip_of("hidden_cases.txt", "4")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_stops_markers_and_answers_in_any_kind_of_file(name, content):
    with pytest.raises(KitError, match=f"would get {name}"):
        GATE.passed({name: content})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", b"# Solution\n## Hidden tests\nA front-end solution.\nSOLUTION"),
        ("a.py", b"# Your solution here\n### START CODE HERE ###\nword = 1  # hidden"),
        ("buggy.py", b"def double(n):\n    return 2 * n + 1\n"),
        ("a.png", bytes(range(256))),
    ],
    ids=["prose", "placeholders", "another function", "binary"],
)
def test_it_lets_the_rest_through_unchanged(name, content):
    assert GATE.passed({name: content}) == {name: content}


@pytest.mark.parametrize(
    ("comment", "is_stopped"),
    [
        (b'    # @visibility("hidden")', True),
        (b"#@gs.visibility(LATER)", True),
        (b"# @visibility('visible')", False),
        (b"# Use @visibility(...) to hide a test", False),
    ],
)
def test_it_stops_a_hidden_test_that_is_commented_out(comment, is_stopped):
    assert bool(GATE.objection("test_a.py", comment + b"\n# def test_old(): ...")) == is_stopped


def test_a_notebook_loses_its_saved_output():
    saved = notebook({"source": "double(4321)", "outputs": [{"text": "8642"}]})
    [cell] = json.loads(GATE.passed({"a.ipynb": saved.encode()})["a.ipynb"])["cells"]
    assert (cell["source"], cell["outputs"]) == ("double(4321)", [])


def test_it_stops_an_answer_that_is_pasted_with_pythons_prompts():
    assert GATE.objection("README.md", b">>> def double(n):\n...     return 2 * n\n")
