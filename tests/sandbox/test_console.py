"""A program's screen and exit status here are what they are under `python program.py`."""

import os
import sys

import pytest
from helpers import assignment, edited, grade_source, reference, run, spawning_once, student_of

from autograder.api import Ending
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.sandbox.inside import descriptors
from autograder.sandbox.temporary import empty_folder
from autograder.submission.submission import Submission

PROGRAMS = {
    "reopened": "sys.stdout = os.fdopen(sys.stdout.fileno(), 'w', 1)\nprint(input('Word: '))",
    "copied": "out = open(os.dup(1), 'w')\nout.write('kept')",
    "os.write": "print('a', flush=True)\nos.write(1, b'b')\nprint(input())\nos.write(1, b'c')",
    "os.read": "os.write(1, b'? ')\nprint(os.read(0, 2), os.read(sys.stdin.fileno(), 2))",
    "open(0)": "print([line for line in open(0)])",
    "characters": "print(sys.stdin.read(2), sys.stdin.readline())",
    "rewrapped": "import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(input())",
    "fileinput": "import fileinput\nfor line in fileinput.input():\n    print(line.upper())",
    "child": "print('a', flush=True)\nos.system('echo b')\nprint('c')",
    "exit handler": "import atexit\natexit.register(print, 'bye')\nsys.exit(3)",
    "thread": "from threading import *\nTimer(0.1, lambda: print(input())).start()",
    "exit in thread": "import threading\nthreading.Thread(target=sys.exit, args=[4]).start()",
    "pool": "from concurrent.futures import ThreadPoolExecutor as P\nP().submit(print, 'x')",
    "finalizer": "class Last:\n    def __del__(self):\n        print('bye')\nlast = Last()",
    "no handlers": "import atexit\natexit.register(print, 'bye')\nos._exit(5)",
}


@spawning_once
@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_shows_what_plain_python_shows(name):
    body = "".join(f"    {line}\n" for line in PROGRAMS[name].split("\n"))
    source = f"import os, sys\nif __name__ == '__main__':\n{body}"
    plain = run(sys.executable, "-S", "-c", source, typed="cat\ndog\n")
    with student_of(source) as student:
        here = student.run([], ["cat", "dog"])
    assert plain.stderr == ""
    assert (here.printed, here.outcome.status) == (plain.stdout, plain.returncode)


def test_a_read_on_descriptor_0_is_a_question_in_a_conversation():
    source = (
        "import os\nif __name__ == '__main__':\n    os.write(1, b'? ')\n    print(os.read(0, 9))"
    )
    with student_of(source) as student:
        talk = student.converse()
        assert (talk.waiting, talk.latest, talk.type("x")) == (True, "? ", "b'x\\n'\n")


@pytest.mark.once
def test_endless_output_on_descriptor_1_and_an_endless_thread_are_stopped():
    source = """
import os, threading
def flood():
    while True: os.write(1, b"x" * 9999)
def spin():
    while True: pass
if __name__ == "__main__":
    threading.Thread(target=spin).start()
"""
    with student_of(source) as student:
        assert student.call("flood").ending is Ending.FLOODED
        stuck = student.run()
        assert (stuck.ending, stuck.outcome.frames[-1].function) == (Ending.TIMEOUT, "spin")


@pytest.mark.skipif(sys.platform == "win32", reason="there the file is in another folder")
def test_descriptor_1_gets_its_file_though_the_judge_tidies_up_meanwhile(tmp_path, monkeypatch):
    """Without memfd_create, as on macOS, the file is made while the last case's are deleted."""
    real_open = os.open

    def open_as_the_judge_tidies_up(*args):
        file = real_open(*args)
        empty_folder(tmp_path)
        return file

    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", str(tmp_path))
        patch.setattr(os, "open", open_as_the_judge_tidies_up)
        file = descriptors._open_temporary_file("screen")
    with open(file, "r+b") as screen:
        screen.write(b"kept")
        screen.seek(0)
        assert screen.read() == b"kept"


def test_a_line_printed_at_exit_is_seen():
    source = reference("checkpoint-a") + "import atexit\natexit.register(print, 'Bye')\n"
    assert "`Bye`" in grade_source("checkpoint-a", source, only=("16.1",)).results[0].message


def test_no_call_suffers_from_an_earlier_one_that_ended_the_program():
    reader = "import fileinput\nKEYS = fileinput.input(files=['-'])\n\ndef ask("
    source = edited(reference("checkpoint-a"), "def ask(", reader)
    reading = "print(prompt, end='')\n        return KEYS.readline().strip().lower()"
    source = edited(source, "return input(prompt).strip().lower()", reading)
    assert grade_source("checkpoint-a", source, only=("13", "14", "15")).passed


@spawning_once
@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("name", ["signal", "json", "string"])
def test_a_helper_may_have_the_name_of_a_library_module(name):
    main = f"import {name}\ndef show_top_card(pile):\n    return {name}.top(pile)\n"
    files = {"racko.py": main.encode(), f"{name}.py": b"def top(pile):\n    return pile[-1]\n"}
    assert grade(
        assignment("checkpoint-a"), Submission("racko.py", files), Scope(only=("1",))
    ).passed
