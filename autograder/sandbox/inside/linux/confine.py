"""The one step that confines a case, with each layer that this machine turns out to offer."""

import contextlib
import os
import sys
from typing import Any

from autograder.sandbox.inside.linux import landlock, paths, seccomp, users
from autograder.sandbox.inside.linux import namespaces as view
from autograder.sandbox.inside.linux import syscalls as kernel
from autograder.sandbox.inside.linux import tmp_redirect as temporary


class Box:
    """Made once for each worker, which does most of the work. Each case then calls `enter`."""

    def __init__(self, setup: dict[str, Any], control: int | None) -> None:
        """With the `control` line of a warm worker, this may return in another process."""
        self.user: int = setup["user"]
        self.folder: str | None = setup["folder"]  # as the case reaches it; None if it can't
        self.temp: str = setup["temp"]
        self.in_view = self.filtered = False
        self.landlock = self._rules = 0
        self._routes: dict[str, str] = {}
        self._must_act_as_user = bool(self.user) and not users.may_inspect_others()
        wanted = {"namespaces", "landlock", "seccomp"} - set(setup["without"])
        named = paths.readable()
        readable, hidden = paths.outermost(named), paths.outermost(setup["hidden"])
        own = [setup["folder"], self.temp]
        sys.executable = paths.python()
        # If the machine runs out of memory, the kernel should pick a case, not the judge.
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb", 0) as file:
            file.write(b"1000")
        with contextlib.suppress(OSError):
            kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
        if control is not None and "namespaces" in wanted:
            with contextlib.suppress(OSError):  # no process to try it in
                self.in_view = view.move_in(control, readable, named, hidden, *own)
        if self.in_view:
            self.temp = "/tmp"
        elif "landlock" in wanted and (version := landlock.version()):
            # multiprocessing keeps its locks there, and can't be told otherwise.
            shared = ["/dev/shm"] if setup["multiprocessing"] else []
            with contextlib.suppress(OSError):
                self._rules = landlock.ruleset(version, readable, hidden, own + shared)
                self.landlock = version
        if self.user:
            self._keep_in_reach(setup["folder"])
        if "seccomp" in wanted:
            with contextlib.suppress(OSError):
                seccomp.install(keep_permissions=bool(self.landlock) and not self.user)
                self.filtered = True
        if not self.in_view:
            temporary.redirect(self.temp, [*named, *readable, *own])

    @property
    def enforced(self) -> list[str]:
        """The ways out that are closed, by the names in run/enforced.py."""
        closed = {
            "read": self.landlock,
            "write": self.landlock >= landlock.TRUNCATES,
            "network": self.filtered,
            "sockets": self.landlock >= landlock.SOCKETS,
            "signals": self.landlock >= landlock.SIGNALS or self.user,
        }
        return [name for name, holds in closed.items() if holds or self.in_view]

    def enter(self) -> None:
        """For the case's own process. There is no way back."""
        if self._rules:
            landlock.restrict(self._rules)
        if self.user:
            users.become(self.user)
            if self._routes or self._must_act_as_user:
                with contextlib.suppress(OSError):  # lets its own user look at it in /proc
                    kernel.prctl(kernel.PR_SET_DUMPABLE, 1)
            if self._routes:
                users.route_programs(self._routes)
        elif self.in_view or (self.landlock and not os.geteuid()):
            kernel.drop_capabilities()

    def inspecting(self) -> contextlib.AbstractContextManager[None]:
        """For the warm worker, while it measures a case."""
        return users.acting_as(self.user) if self._must_act_as_user else contextlib.nullcontext()

    def _keep_in_reach(self, folder: str) -> None:
        routes = users.keep_in_reach(self.user, [folder, self.temp])
        self._routes = routes or {}
        self.temp = users.rerouted(self.temp, self._routes)
        self.folder = None if routes is None else users.rerouted(folder, routes)
