"""The one step that confines a case, with each layer that this machine turns out to offer."""

import contextlib
import os

from autograder.sandbox.inside import meter, paths
from autograder.sandbox.inside.linux import landlock, namespaces, seccomp, syscalls, users
from autograder.sandbox.inside.protocol import Setup


class Confinement:
    """Made once for each worker, which does most of the work. Each case then calls `enter`."""

    def __init__(self, setup: Setup, readable: list[str], control: int | None) -> None:
        """With a fork server's `control` socket, this may return in another process."""
        self.user = setup["user"]  # 0 if there is none, or if it can't reach Python
        self.folder = setup["folder"]  # this and the next as the case reaches them
        self.temp = setup["temp"]
        self.in_namespaces = False
        self._has_seccomp = False
        self._landlock_version = 0
        self._landlock_rules = 0
        self._routes: dict[str, str] = {}
        self._must_act_as_user = bool(self.user) and not users.may_inspect_others()
        self._adds_up_memory = meter.can_add_up_memory()

        # If the machine runs out of memory, the kernel should pick a case, not the judge.
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb", 0) as file:
            file.write(b"1000")
        with contextlib.suppress(OSError):
            syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
        hidden = paths.outermost(setup["hidden"])
        if control is not None and "namespaces" not in setup["without"]:
            self._try_namespaces(control, readable, hidden)
        if not self.in_namespaces and "landlock" not in setup["without"]:
            self._try_landlock(readable, hidden, setup["multiprocessing"])
        if self.user:
            self._try_user()
        if "seccomp" not in setup["without"]:
            with contextlib.suppress(OSError):
                seccomp.install(keep_permissions=bool(self._landlock_version) and not self.user)
                self._has_seccomp = True

    @property
    def enforced(self) -> list[str]:
        """The ways out that are closed, by the names in protection.py."""
        version = self._landlock_version
        closed = {
            "read": version > 0,
            "write": version >= landlock.TRUNCATES,
            "network": self._has_seccomp,
            "sockets": version >= landlock.SOCKETS,
            "signals": version >= landlock.SIGNALS or bool(self.user),
        }
        ways = [way for way, holds in closed.items() if holds or self.in_namespaces]
        if self._adds_up_memory:
            ways.append("memory")
        return ways

    def enter(self) -> None:
        """Confine the case's own process. There is no way back."""
        if self._landlock_rules:
            landlock.restrict(self._landlock_rules)
        if self.user:
            users.become(self.user)
            if self._routes or self._must_act_as_user:
                with contextlib.suppress(OSError):  # lets its own user look at it in /proc
                    syscalls.prctl(syscalls.PR_SET_DUMPABLE, 1)
            if self._routes:
                users.route_programs(self._routes)
                users.route_real_paths(self._routes)
        elif self.in_namespaces or (self._landlock_version and not os.geteuid()):
            syscalls.drop_capabilities()

    def inspecting(self) -> contextlib.AbstractContextManager[None]:
        """Return the context in which a fork server can see a case's memory and files."""
        if self._must_act_as_user and self.user:
            return users.acting_as(self.user)
        return contextlib.nullcontext()

    def _try_namespaces(self, control: int, readable: list[str], hidden: list[str]) -> None:
        with contextlib.suppress(OSError):  # no process to try it in
            if namespaces.move_in(control, readable, hidden, self.folder, self.temp):
                self.in_namespaces = True
                self.temp = "/tmp"

    def _try_landlock(self, readable: list[str], hidden: list[str], multiprocessing: bool) -> None:
        version = landlock.version()
        if not version:
            return
        writable = [self.folder, self.temp]
        if multiprocessing:  # it keeps its locks there, and can't be told otherwise
            writable.append("/dev/shm")
        with contextlib.suppress(OSError):
            shown = paths.outermost(readable)
            self._landlock_rules = landlock.ruleset(version, shown, hidden, writable)
            self._landlock_version = version

    def _try_user(self) -> None:
        routes = users.keep_in_reach(self.user, [self.folder, self.temp])
        if routes is None:
            self.user = 0
        else:
            self._routes = routes
            self.folder = users.rerouted(self.folder, routes)
            self.temp = users.rerouted(self.temp, routes)
