"""Have a clean process ready for each of a submission's cases."""

import json
from collections.abc import Callable

from autograder.errors import MachineFault
from autograder.sandbox.fork import Forker
from autograder.sandbox.inside.protocol import NO_USER, READY, Greeting, Setup
from autograder.sandbox.interpreters import can_fork
from autograder.sandbox.launcher import DID_NOT_START, Launcher
from autograder.sandbox.protection import Protection
from autograder.sandbox.scratch import Scratch, is_root
from autograder.sandbox.spawn import Spawner

START_SECONDS = 60
START_TRIES = 3


class Supervisor:
    """Owns a scratch folder and the launcher that starts processes in it."""

    def __init__(self, scratch: Scratch, make_setup: Callable[[], Setup], source: str) -> None:
        self.scratch = scratch
        self.protection = Protection()  # known once a process has been ready
        self._make_setup = make_setup
        self._source = source
        self._has_greeted = False
        self._is_closed = False
        try:
            self.launcher = self._launch()
        except BaseException:
            scratch.remove()
            raise

    def await_process(self) -> None:
        """Wait until a process is ready, with its folders as they were given.

        No student code has run in it yet, so if none starts, that raises MachineFault.
        """
        for _ in range(START_TRIES):
            self.launcher.settle()
            if self._has_greeted:
                self.scratch.restore()
            try:
                greeting = self.launcher.receive(START_SECONDS)
            except EOFError:
                greeting = b""
            except OSError:
                break
            if greeting.startswith(READY):
                if not self._has_greeted:  # later, student code could have sent it
                    self._note_first_greeting(json.loads(greeting.removeprefix(READY)))
                return
            self.launcher.close()
            if greeting == NO_USER:
                self.scratch.do_without_user()
            self.launcher = self._launch()
        raise MachineFault(DID_NOT_START)

    def close(self) -> None:
        """End every process, and delete the scratch folder."""
        if not self._is_closed:
            self._is_closed = True
            self.launcher.close()
            self.scratch.remove()

    def _launch(self) -> Launcher:
        if can_fork():
            return Forker(self._make_setup())
        return Spawner(self._make_setup(), self._source)

    def _note_first_greeting(self, greeting: Greeting) -> None:
        self._has_greeted = True
        self.scratch.note_mounts()
        enforced = greeting["enforced"]
        if self.launcher.has_memory_job:
            enforced.append("memory")
        own_user = bool(self.scratch.user.id)
        as_root = is_root() and not own_user
        self.protection = Protection(enforced, greeting["guarded"], own_user, as_root)
