from helpers import kit_here

TESTS = """\
from twice import twice

def agrees(n):
    assert twice(n) == n + n

def test_by_a_helper():
    agrees(2)

def test_only_prints():
    print("good" if twice(2) == 4 else "WRONG")

def test_by_exec():
    exec(open("twice.py").read(), names := {})
    assert names["twice"](2) == 4
"""


def test_new_names_tests_that_check_nothing_and_those_that_are_not_witnessed(tmp_path):
    (tmp_path / "twice.py").write_text("def twice(n):\n    return 2 * n\n")
    (tmp_path / "test_twice.py").write_text(TESTS)
    kit_here("init", tmp_path / "course", "--empty")
    files = ["--solution", "../twice.py", "--tests", "../test_twice.py"]
    said = kit_here("new", "twice", *files, cwd=tmp_path / "course").stdout
    assert "crash passes test_twice.py::test_only_prints. Add an assert." in said
    assert "Not witnessed (1 of 3 tests)" in said
    assert "test_twice.py::test_by_exec: it runs text with exec or eval." in said
