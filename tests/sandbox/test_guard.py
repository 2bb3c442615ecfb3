"""With no kernel layer, the guard stops careless code and leaves ordinary code alone."""

import pytest
from helpers import assignment, student_of
from sandbox import careless

from autograder.sandbox.inside.guard.programs import _windows_words, _without_isolation


@pytest.mark.once
@pytest.mark.usefixtures("unconfined", "either_way")
def test_careless_actions_are_stopped_and_ordinary_ones_work():
    with student_of(careless.PROGRAM) as student:
        assert careless.check_guard(student) >= 50


@pytest.mark.once
@pytest.mark.usefixtures("unconfined")
def test_without_the_guard_each_of_those_actions_would_work(monkeypatch):
    """So it is the guard that stops them, and no mistake in a statement."""
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,seccomp,guard")
    with student_of(careless.PROGRAM) as student:
        for name, statement in (careless.REFUSED | careless.HELD).items():
            student.restart()
            with careless.targets() as aims:
                outcome = careless.attempt(student, statement, aims)
            assert outcome.ending != "crashed", (name, outcome.detail)


@pytest.mark.usefixtures("unconfined")
def test_the_guard_is_reported_apart_from_what_is_enforced():
    with student_of("def f(path): return open(path).read()") as student:
        protection = student.session.worker.protection
        reference = f"/.{assignment('checkpoint-a').reference}"
        assert student.call("f", reference).outcome.error == "PermissionError"
    assert set(protection.enforced) <= {"memory"}
    assert protection.guarded == ["read", "write", "network", "sockets", "signals"]
    assert not protection.keeps_from_files


@pytest.mark.usefixtures("unconfined")
def test_a_refusal_holds_the_score_even_if_the_program_swallows_it():
    source = "import os\ndef f():\n    try: os.system('echo hi')\n    except OSError: return 1"
    with student_of(source) as student:
        assert [student.call("f").returned for _ in range(2)] == [1, 1]
    [sentence] = student.session.worker.held
    assert "`echo`" in sentence


def test_where_the_kernel_confines_programs_they_may_run(monkeypatch):
    with student_of("import os\ndef f(): return os.system('true')") as student:
        if not student.session.worker.protection.keeps_from_files:
            pytest.skip("this machine has no layer")
        assert student.call("f").returned == 0
        assert not student.session.worker.held


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("-S -u a.py -I", "-u a.py -I"),
        ("-X utf8 -Wd -IBc pass -S", "-X utf8 -Wd -B -c pass -S"),
        ("-Emjson.tool -S", "-mjson.tool -S"),
    ],
)
def test_a_child_loses_only_the_options_that_would_skip_the_guard(given, kept):
    assert _without_isolation(given.split()) == kept.split()


def test_options_are_seen_through_windows_quotes():
    line = r'"C:\My Python\python.exe" "-S" "-c" "print(\"a  b\")" \"x\" ""'
    words = [r'"C:\My Python\python.exe"', "-S", "-c", r'"print(\"a  b\")"', r"\"x\"", '""']
    assert _windows_words(line) == words
