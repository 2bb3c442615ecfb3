"""Stop a graded test that hangs in its own code. pytest-timeout decides when."""

import signal
import threading
from collections.abc import Callable
from typing import NoReturn

import pytest
from pytest_timeout import Settings


class TooLong(BaseException):
    """Not an Exception, so that a test's own `except Exception` lets it through."""


class Timer:
    """pytest-timeout's own timers need pytest's terminal, and on Windows end the whole run."""

    def __init__(self) -> None:
        self.cancel: Callable[[], object] = lambda: None

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_set_timer(self, item: pytest.Item, settings: Settings) -> bool:
        if threading.current_thread() is threading.main_thread():  # no other can be interrupted
            start = self._with_alarm if hasattr(signal, "setitimer") else self._with_thread
            start(settings.timeout)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_cancel_timer(self, item: pytest.Item) -> bool:
        cancel, self.cancel = self.cancel, lambda: None
        cancel()
        return True

    def _with_alarm(self, seconds: float) -> None:
        usual = signal.signal(signal.SIGALRM, lambda *_: _expire(seconds))
        left, _ = signal.setitimer(signal.ITIMER_REAL, seconds)

        def cancel() -> None:
            signal.setitimer(signal.ITIMER_REAL, left)
            signal.signal(signal.SIGALRM, usual)

        self.cancel = cancel

    def _with_thread(self, seconds: float) -> None:
        """Ctrl-C's signal is the only one that ends a sleep on Windows."""
        expired, main = threading.Event(), threading.get_ident()

        def ring() -> None:
            expired.set()
            if hasattr(signal, "pthread_kill"):
                signal.pthread_kill(main, signal.SIGINT)
            else:
                signal.raise_signal(signal.SIGINT)

        def interrupt(*_: object) -> NoReturn:
            if expired.is_set():
                _expire(seconds)
            raise KeyboardInterrupt

        usual, timer = signal.signal(signal.SIGINT, interrupt), threading.Timer(seconds, ring)
        timer.daemon = True
        timer.start()

        def cancel() -> None:
            timer.cancel()
            signal.signal(signal.SIGINT, usual)

        self.cancel = cancel


def _expire(seconds: float) -> NoReturn:
    raise TooLong(f"the test itself was still running after {seconds:g} s")
