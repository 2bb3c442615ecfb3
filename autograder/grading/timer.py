"""Stop a graded test that hangs in its own code. pytest-timeout decides when."""

import signal
import threading
from collections.abc import Callable
from typing import NoReturn

import pytest
from pytest_timeout import Settings


class TooLong(BaseException):
    """A test ran out of time. It is no Exception, so the test's `except Exception` misses it."""


class Timer:
    """A plugin with timers for pytest-timeout.

    Its own need pytest's terminal, and on Windows they end the whole run.
    """

    def __init__(self) -> None:
        self.cancel: Callable[[], object] = lambda: None

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_set_timer(self, item: pytest.Item, settings: Settings) -> bool:
        """Start timing a test."""
        if threading.current_thread() is not threading.main_thread():
            return True  # No other thread can be interrupted.
        if hasattr(signal, "setitimer"):
            self._with_alarm(settings.timeout)
        else:
            self._with_thread(settings.timeout)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_cancel_timer(self, item: pytest.Item) -> bool:
        """Stop timing it."""
        cancel = self.cancel
        self.cancel = lambda: None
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
        """Have a thread send Ctrl-C's signal, the only one that ends a sleep on Windows."""
        expired = threading.Event()
        main = threading.get_ident()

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

        usual = signal.signal(signal.SIGINT, interrupt)
        timer = threading.Timer(seconds, ring)
        timer.daemon = True
        timer.start()

        def cancel() -> None:
            timer.cancel()
            signal.signal(signal.SIGINT, usual)

        self.cancel = cancel


def _expire(seconds: float) -> NoReturn:
    raise TooLong(f"the test itself was still running after {seconds:g} s")
