"""The usual gradescope-utils autograder, as the baseline for grade_speed.py.

It uses unittest, imports the student's module, and starts a new interpreter per transcript.
Usage: python usual_recipe.py CASES.json FOLDER RESULTS.json
"""

import contextlib
import importlib
import io
import json
import subprocess
import sys
import unittest
from collections.abc import Callable
from typing import Any
from unittest import mock

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

Test = Callable[[unittest.TestCase], None]


def function_test(student: Any, calls: list[dict[str, Any]]) -> Test:
    def test(self: unittest.TestCase) -> None:
        for call in calls:
            function, screen = getattr(student, call["name"]), io.StringIO()
            with (
                mock.patch("sys.stdin", io.StringIO(call["typed"])),
                contextlib.redirect_stdout(screen),
            ):
                if call["status"]:
                    self.assertRaises(SystemExit, function, *call["args"])
                else:
                    self.assertEqual(function(*call["args"]), call["value"])
                    self.assertEqual(call["args"], call["after"])
            self.assertEqual(screen.getvalue().split(), call["printed"].split())

    return test


def transcript_test(program: str, run: dict[str, Any]) -> Test:
    def test(self: unittest.TestCase) -> None:
        command = [sys.executable, program, *run["args"]]
        done = subprocess.run(
            command, input=run["typed"], capture_output=True, text=True, timeout=5
        )
        self.assertEqual(done.stdout.split(), run["printed"].split())
        self.assertEqual(done.returncode, run["status"])

    return test


def main(cases_file: str, folder: str, results_file: str) -> None:
    sys.path.insert(0, folder)
    student = importlib.import_module("racko")
    with open(cases_file) as file:
        cases = json.load(file)
    tests = [function_test(student, calls) for calls in cases["functions"]]
    tests += [transcript_test(f"{folder}/racko.py", run) for run in cases["transcripts"]]
    methods = {f"test_{number}": weight(1)(test) for number, test in enumerate(tests)}
    suite = unittest.defaultTestLoader.loadTestsFromTestCase(
        type("Tests", (unittest.TestCase,), methods)
    )
    with open(results_file, "w") as file:
        JSONTestRunner(visibility="visible", stream=file).run(suite)


if __name__ == "__main__":
    main(*sys.argv[1:])
