"""The steps that turn a clean interpreter into a sandbox for one submission."""

import gc
import os
import signal
import sys

from autograder.sandbox.inside import audit, paths
from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.console import Console
from autograder.sandbox.inside.guard import install_guard
from autograder.sandbox.inside.guard.rules import rules_for
from autograder.sandbox.inside.program import mark_helper_modules
from autograder.sandbox.inside.protocol import NO_USER, READY, Greeting, Setup, encode
from autograder.sandbox.inside.tmp_redirect import TmpRedirect

if sys.platform == "linux":
    from autograder.sandbox.inside.linux.confine import Confinement
else:
    from autograder.sandbox.inside.unconfined import Unconfined as Confinement

BROKEN = 70  # the exit status of a process in which the kit's own code failed


def detach_from_judge() -> tuple[int, int]:
    """Move the judge's connection off stdin and stdout, and return its two descriptors.

    There, a stray print or a child process could reach it.
    """
    incoming = os.dup(0)
    outgoing = os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in (0, 1, 2):
        os.dup2(nowhere, number)
    os.close(nowhere)
    # An interrupt from outside must end the process, and not look like the student's crash.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":  # nohup, or a shell's `&`, would have these ignored
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    return incoming, outgoing


def move_to(folder: str, packages: list[str]) -> None:
    """Work in `folder`, with the allowed packages on the path in place of the kit."""
    sys.path[:] = [path for path in sys.path[1:] + packages if os.path.isdir(path)]
    os.chdir(folder)


class Sandbox:
    """Made once for each worker, which does most of the work. Each case then calls `enter`."""

    def __init__(self, setup: Setup, channel: Channel, control: int | None = None) -> None:
        """With a fork server's `control` socket, this may return in another process."""
        self._setup = setup
        move_to(setup["folder"], setup["packages"])
        sys.executable = paths.python()
        readable = paths.readable()
        self.confinement = Confinement(setup, readable, control)
        self.folder = self.confinement.folder
        self.temp = self.confinement.temp
        mark_helper_modules(self.folder)
        self._set_environment()

        enforced = self.confinement.enforced
        rules = rules_for(setup, readable, enforced, own_user=bool(self.confinement.user))
        if sys.platform != "win32" and not self.confinement.in_namespaces:
            real = [*readable, *paths.outermost(readable), setup["folder"], setup["temp"]]
            TmpRedirect(self.temp, real).install()
        checks = []
        if setup["limits"]["sealed"]:
            checks.append(audit.seal(has_packages=bool(setup["packages"])))
        if rules["ways"]:
            checks.append(install_guard(rules))
        checks.append(audit.announce_signals(channel))
        self._hook = audit.make_hook(checks)

        closed: Greeting = {"enforced": enforced, "guarded": rules["ways"]}
        self.greeting = READY + encode(closed).encode()
        if setup["user"] and not self.confinement.user:
            self.greeting = NO_USER
        gc.enable()

    def enter(self, console: Console) -> None:
        """Confine this process, which is about to run student code. There is no way back."""
        self.confinement.enter()
        console.open()
        # A helper named like a library module is found first, whatever the kit has imported.
        for name in self._setup["helpers"]:
            if name not in sys.builtin_module_names:
                sys.modules.pop(name, None)
        sys.path.insert(0, self.folder)
        sys.argv = [self._setup["main"]]
        sys.addaudithook(self._hook)

    def _set_environment(self) -> None:
        for name in ("TMPDIR", "TEMP", "TMP"):
            os.environ[name] = self.temp
        os.environ["HOME"] = self.folder
        if sys.platform == "win32":
            os.environ["USERPROFILE"] = self.folder
        # These two are for a Python that the student's code starts.
        os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        if self._setup["packages"]:
            os.environ["PYTHONPATH"] = os.pathsep.join(self._setup["packages"])
