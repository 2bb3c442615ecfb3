"""Refuse other programs and calls into C, which the guard can't follow.

A child Python is the exception. It is started so that it loads the guard before anything else.
Linux would allow all of these, so each refusal may hold the score (see rules.py).
"""

import errno
import os
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from autograder.sandbox.inside.audit import Checks, modules_being_imported
from autograder.sandbox.inside.determinism import is_console_command, replace_builtin
from autograder.sandbox.inside.guard.rules import VARIABLE, Rules, canonical, hold_score
from autograder.sandbox.inside.paths import within
from autograder.sandbox.inside.protocol import encode

if sys.platform == "win32":
    import _winapi

CHILD_SITE = os.path.join(os.path.dirname(__file__), "child")  # has sitecustomize.py
PYTHON = r"(?i)(py|python[\d.]*)w?(\.exe)?"
DO_NOTHING = ["-S", "-c", "pass"]  # run in place of a console command, such as `cls`
# Python's options that take no value, written together, and any other that follows them.
PLAIN_OPTIONS = r"(?s)-([bBdEiIOPqRsSuv]+)(.*)"
# A line for a shell that is only words: no pipe, redirection, variable or pattern.
PLAIN_SHELL_LINE = r"""(?:"[^"$`%]*"|'[^']*'|[^"'|&;<>$`%^*?()\n])*"""
WINDOWS_WORD = r'(?s)(?:\\"|"(?:\\.|[^"\\])*"|\S)+'  # with its quotes left on
NEEDLESS_QUOTES = r'^"([^\s"\\]+)"$'  # multiprocessing puts them on every option
WINDOWS_SHELL = r'(?is).*\bcmd(?:\.exe)?"? /c "(.*)"'


class ProgramGuard:
    """Wraps the functions through which subprocess and multiprocessing start every program."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._python = sys.executable
        self._ctypes = canonical(os.path.join(os.path.dirname(os.__file__), "ctypes"))

    def install(self) -> Checks:
        """Wrap those functions, and return checks that refuse every other way."""
        replace_builtin(os, "system", _system)
        if sys.platform == "win32":
            self._wrap_create_process()
        else:
            self._wrap_fork_exec()
            self._wrap_posix_spawn("posix_spawn")
            self._wrap_posix_spawn("posix_spawnp")
        return {
            "os.system": self._refuse_program,
            "os.exec": self._refuse_program,
            "os.startfile": self._refuse_program,
            "os.spawn": lambda mode, path, *rest: self._refuse_program(path),
            "ctypes.dlsym": self._check_c_function,
        }

    if sys.platform == "win32":

        def _wrap_create_process(self) -> None:
            real = _winapi.CreateProcess

            def create_process(program: Any, line: Any, *rest: Any) -> Any:
                if self._package_is_loading():
                    return real(program, line, *rest)
                if shell := re.fullmatch(WINDOWS_SHELL, line):
                    arguments = self._arguments_for_shell(shell[1])
                else:
                    words = _windows_words(line)
                    arguments = self._arguments(program or words[0], words[1:])
                line = " ".join([f'"{self._python}"', *arguments])
                *before, environment, folder, startup = rest
                environment = self._environment(environment)
                return real(self._python, line, *before, environment, folder, startup)

            replace_builtin(_winapi, "CreateProcess", create_process)

    else:

        def _wrap_fork_exec(self) -> None:
            import _posixsubprocess  # only now, as each compiled module makes every fork slower

            real: Any = _posixsubprocess.fork_exec

            def fork_exec(words: Any, programs: Any, *rest: Any) -> Any:
                if self._package_is_loading():
                    return real(words, programs, *rest)
                close, keep, folder, variables, *after = rest
                given = None
                if variables is not None:
                    given = dict(os.fsdecode(pair).split("=", 1) for pair in variables)
                environment = self._environment(given)
                variables = [os.fsencode(f"{name}={text}") for name, text in environment.items()]
                command = self._posix_command(programs[0], words)
                python = [os.fsencode(self._python)]
                return real(command, python, close, keep, folder, variables, *after)

            replace_builtin(_posixsubprocess, "fork_exec", fork_exec)
            if hasattr(sys.modules.get("subprocess"), "_fork_exec"):  # its copy, from Python 3.11
                replace_builtin(sys.modules["subprocess"], "_fork_exec", fork_exec)

        def _wrap_posix_spawn(self, name: str) -> None:
            real = getattr(os, name)

            def posix_spawn(program: Any, words: Any, environment: Any, **options: Any) -> Any:
                if self._package_is_loading():
                    return real(program, words, environment, **options)
                command = self._posix_command(program, words)
                return real(self._python, command, self._environment(environment), **options)

            replace_builtin(os, name, posix_spawn)

    def _posix_command(self, program: Any, words: Sequence[Any]) -> list[str]:
        """Return the command to run in place of the one that was asked for."""
        name = os.fsdecode(program)
        arguments = [os.fsdecode(word) for word in words[1:]]
        if os.path.basename(name) in ("sh", "bash") and len(arguments) == 2 and "-c" in arguments:
            return [self._python, *self._arguments_for_shell(arguments[1])]
        return [self._python, *self._arguments(name, arguments)]

    def _arguments_for_shell(self, line: str) -> list[str]:
        """Return Python's arguments for a shell's line. No shell is ever started."""
        if is_console_command(line):
            return DO_NOTHING
        if not re.fullmatch(PLAIN_SHELL_LINE, line):
            self._refuse(f"give a shell `{line:.60}`")
        if sys.platform == "win32":
            words = _windows_words(line)
        else:
            import shlex  # rarely needed

            words = shlex.split(line)
        return self._arguments(words[0], words[1:])

    def _arguments(self, program: str, arguments: list[str]) -> list[str]:
        """Return Python's arguments for a program's, or refuse if that program isn't Python."""
        name = os.path.basename(program.strip('"'))
        if is_console_command(name):
            return DO_NOTHING
        if not re.fullmatch(PYTHON, name):
            self._refuse(f"start `{name:.60}`")
        return _without_isolation(arguments)

    def _environment(self, given: Mapping[Any, Any] | None) -> dict[str, str]:
        """Return a child's environment, with what makes it load the guard."""
        if given is None:
            given = os.environ
        environment = {os.fsdecode(name): os.fsdecode(text) for name, text in given.items()}
        path = environment.get("PYTHONPATH")
        environment["PYTHONPATH"] = CHILD_SITE + os.pathsep + path if path else CHILD_SITE
        environment[VARIABLE] = encode(self._rules)
        for name in ("TMPDIR", "TEMP", "TMP"):  # the machine's own is out of its reach
            environment.setdefault(name, self._rules["own"][-1])
        return environment

    def _check_c_function(self, library: object, name: object) -> None:
        if not self._package_is_loading(self._ctypes):
            self._refuse(f"call the C function `{name!s:.60}`")

    def _refuse_program(self, program: Any, *rest: object) -> None:
        self._refuse(f"start `{program!s:.60}`")

    def _package_is_loading(self, *others: str) -> bool:
        """Return whether an allowed package is being imported, and so may ask about the system."""
        folders = [*self._rules["packages"], *others]
        for file in modules_being_imported():
            if within(canonical(file), self._rules["own"]):  # a test or a script, by its real name
                return False
            if within(canonical(file), folders) and not file.endswith("__main__.py"):
                return True
        return False

    def _refuse(self, action: str) -> NoReturn:
        hold_score(self._rules, action)
        raise PermissionError(errno.EACCES, f"On this computer, graded code may not {action}")


def _system(command: Any) -> int:
    """Do what os.system does, by way of the wrapped functions."""
    line = os.fsdecode(command)
    if is_console_command(line):
        return 0
    import subprocess  # slow to import, and rarely needed

    status = subprocess.call(line, shell=True)
    if sys.platform == "win32":
        return status
    return status << 8 if status >= 0 else -status  # as os.wait gives it


def _windows_words(line: str) -> list[str]:
    """Return the words of a Windows command line, with only those quotes that they need."""
    words = re.findall(WINDOWS_WORD, line)
    return [re.sub(NEEDLESS_QUOTES, r"\1", word) for word in words]


def _without_isolation(arguments: list[str]) -> list[str]:
    """Return Python's arguments less -E, -I and -S, under which it wouldn't load the guard."""
    options: list[str] = []
    rest = list(arguments)
    while rest:
        if rest[0] in ("-W", "-X"):
            options += rest[:2]
            del rest[:2]
        elif rest[0].startswith(("-W", "-X")):
            options.append(rest.pop(0))
        elif match := re.fullmatch(PLAIN_OPTIONS, rest[0]):
            options += [f"-{letter}" for letter in match[1] if letter not in "EIS"]
            del rest[0]
            if match[2]:
                rest.insert(0, f"-{match[2]}")
        else:
            break
    return options + rest
