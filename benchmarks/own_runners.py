"""Run a course's tests as the course itself does, for existing_tests.py to compare with."""

import json
import multiprocessing
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

Scores = dict[str, float]  # by test

MOST_BYTES = 1_000_000_000  # a planted slip may fill the memory
FULL_TIMEOUTS = 2  # after which a test gets a tenth of the time, as in the kit
# The run_tests.py of Gradescope's sample, with a path changed, and the seed that the kit gives.
GRADESCOPE_RUNNER = """
import random, unittest
from gradescope_utils.autograder_utils import files
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

files.check_submitted_files.__defaults__ = (".",)
random.seed(0)
with open("../results/results.json", "w") as results:
    JSONTestRunner(stream=results).run(unittest.defaultTestLoader.discover("tests"))
"""


class Verdicts:
    """A pytest plugin that keeps each verdict, and stops a test that runs for too long."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.timeouts = 0
        self.scores: Scores = {}

    def pytest_runtest_setup(self) -> None:
        signal.signal(signal.SIGVTALRM, self._stop)
        seconds = self.seconds / 10 if self.timeouts >= FULL_TIMEOUTS else self.seconds
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.2)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.when == "call":
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = report.nodeid.partition("::")[2]
        if report.failed:
            self.scores[name] = 0
        elif report.passed and report.when == "call":
            self.scores.setdefault(name, 1)

    def _stop(self, *signal_and_frame: object) -> None:
        self.timeouts += 1
        pytest.fail("Still running at the time limit")


def under_pytest(folder: Path, seconds: float) -> Scores:
    """Return the verdicts of plain pytest. There are none for a file that it can't import."""
    receiving, sending = multiprocessing.Pipe(duplex=False)
    process = os.fork()
    if not process:
        try:
            sending.send(_run_pytest(folder, seconds))
        finally:
            os._exit(0)
    sending.close()
    scores: Scores = receiving.recv()
    os.waitpid(process, 0)
    return scores


def _run_pytest(folder: Path, seconds: float) -> Scores:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.chdir(folder)
    sys.path.insert(0, str(folder))  # as `python -m pytest` does
    verdicts = Verdicts(seconds)
    pytest.main(["--disable-plugin-autoload", "-pno:cacheprovider", "--tb=no"], [verdicts])
    return verdicts.scores


def under_a_json_runner(base: Path, script: str, **variables: str) -> Scores:
    """Return the scores by title. `base` is laid out as /autograder is."""
    (base / "results").mkdir()
    command = [sys.executable, "-c", script]
    subprocess.run(command, cwd=base / "source", env=os.environ | variables, capture_output=True)
    results: dict[str, Any] = json.loads((base / "results/results.json").read_bytes())
    return {test["name"]: test["score"] for test in results["tests"] if test.get("max_score")}
