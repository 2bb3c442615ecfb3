"""Our markers and other tools', and the template that they leave."""

from pathlib import Path

import pytest

from autograder.course.markers import derive_template, solution_blocks, unset, unwritten
from autograder.errors import KitError

PATH = Path("lab.py")
STUB = f"def f(n):\n    {unwritten('f')}\n"


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("# BEGIN SOLUTION", "# END SOLUTION"),
        ("### BEGIN SOLUTION", "### END SOLUTION"),
        ("#begin solution", "#End Solution"),
        ("# BEGIN SOLUTION NO PROMPT", "# END SOLUTION"),
        ("# --- Start of solution ---", "# --- End of solution ---"),
        ("# SOLUTION_START", "# SOLUTION_END"),
        ("# <solution>", "# </solution>"),
        ('"""BEGIN ANSWER"""', '"""END ANSWER"""'),
    ],
)
def test_a_block_is_cut_in_any_style(begin, end):
    source = f"def f(n):\n    {begin}\n    return 2 * n\n    {end}\n"
    assert derive_template(source, PATH) == STUB
    assert solution_blocks(source, PATH) == [range(2, 5)]


@pytest.mark.parametrize(
    ("source", "template"),
    [
        ("def f(n):\n    m = n  # SOLUTION\n    return [\n m,  # SOLUTION NO PROMPT\n]\n", STUB),
        ("def f(n):\n    if n:  # SOLUTION\n        return 1\n", STUB),
        ("RATE = 5  # SOLUTION\n", "RATE = None  # Give this its value.\n"),
        ("a, b = 1, 2  # SOLUTION\n", f"{unset('a')}\n{unset('b')}\n"),
        ("a = [1]\na[a.index(max(a))] = 0  # SOLUTION\n", "a = [1]\n"),
        ("a = 1\nif a: b = 2  # SOLUTION\n", "a = 1\n"),
        ("rate: float = 5  # SOLUTION\n", f"{unset('rate')}\n"),
        ("# BEGIN SOLUTION\n# TEMPLATE: a = 0\na = 1\n# END SOLUTION\n", "a = 0\n"),
        ("a = 0\nf()  # SOLUTION\n# BEGIN HIDDEN TESTS\ng()\n# END HIDDEN TESTS\n", "a = 0\n"),
    ],
)
def test_a_marked_statement_is_cut_whole(source, template):
    assert derive_template(source, PATH) == template


@pytest.mark.parametrize(
    "source",
    ["# Solution\na = 1", "a = 1  # solution", "a = 1\n# BEGIN HIDDEN TESTS\n# END HIDDEN TESTS"],
)
def test_weak_signs_never_make_the_whole_solution_a_template(source):
    assert derive_template(source, PATH) is None


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("# BEGIN SOLUTION\na = 1", "line 1: close"),
        ("a = 1\n# END SOLUTION", "line 2: this ends"),
        ("# BEGIN SOLUTION\na = 1\n# END HIDDEN TESTS", "line 3: this ends"),
        ("a = 1  # SOLUTION\n# HIDDEN\nassert a == 1", "`# HIDDEN`"),
        ("a = 1  # SOLUTION\n# Solution\nb = 1", "`# Solution`"),
    ],
)
def test_a_marker_with_no_clear_extent_stops_it(source, said):
    with pytest.raises(KitError, match=said):
        derive_template(source, PATH)


@pytest.mark.parametrize(
    "line",
    [
        "answer_start = 0",
        "end_solution = []",
        "start_answer()",
        "END_SOLUTION = 3",
        "if 1:\n    HIDDEN = '#'",
        "CELLS = {'#': HIDDEN}",
        "print('### SOLUTION ###')",
        "print(\n    '=== SOLUTION ===',\n)",
        "a = 0  # start answer at zero",
        "# The solution starts with a zero.",
    ],
)
def test_ordinary_code_and_comments_are_no_markers(line):
    assert derive_template(f"{line}\nf()  # SOLUTION\n", PATH) == f"{line}\n"
