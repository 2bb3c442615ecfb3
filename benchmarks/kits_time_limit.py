"""A plugin that gives plain pytest the kit's time limit, so both wait alike for an endless loop.

A test may use SECONDS of CPU. Once two have run out, the others get a tenth of that.
"""

import os
import signal
from pathlib import Path

import pytest

SECONDS, PATIENCE = float(os.environ["SECONDS_PER_TEST"]), 2
stopped = 0


def pytest_runtest_setup() -> None:
    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS / (10 if stopped >= PATIENCE else 1), 0.2)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> None:
    if call.when == "call":
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def stop(*_: object) -> None:
    global stopped
    stopped += 1
    Path(os.environ["MARK_OF_A_TIMEOUT"]).touch()
    pytest.fail("Still running at the time limit")
