"""`subprocess` for an ordinary test: the student's program runs in a case of its own."""

import io
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from autograder.ordinary.blame import accident
from autograder.ordinary.line import Line
from autograder.ordinary.running import RunningTest
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.runs import Run

PYTHON = re.compile(r"(python[\d.]*|py)(\.exe)?", re.IGNORECASE)
FLAG = re.compile(r"-([uBEIOsS]+|3[\d.]*)")
ONLY = "can't be run by a test. Only `python FILE ...` on one of the student's files can"


class Process:
    """Like subprocess.Popen. Each time that it is typed more, the program runs again from the top.

    It gets the same seed each time, so to the test it seems to have been waiting.
    """

    pid = 0

    def __init__(self, running: RunningTest, args: Any, bufsize: int = -1, **options: Any) -> None:
        self.running, self.args, self._options = running, args, options
        self.returncode: int | None = None
        named = ("text", "universal_newlines", "encoding", "errors")
        self._is_text = any(map(options.get, named))
        self._typed, self._open = bytearray(), options.get("stdin") == subprocess.PIPE
        self._printed = {"stdout": b"", "stderr": b""}
        self._seen: bytes | None = None  # the input that `_printed` is for
        with running.working():
            self._folder = os.path.abspath(options.get("cwd") or ".")
            self._file, self._argv = self._understood(args)
            if hasattr(source := options.get("stdin"), "read"):
                self._type(source.read())  # type: ignore[union-attr]
        self.stdin = self._pipe("stdin")
        self.stdout, self.stderr = self._pipe("stdout"), self._pipe("stderr")

    def communicate(self, input: Any = None, timeout: Any = None) -> tuple[Any, Any]:
        self._type(input or b"")
        self.wait()
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    def wait(self, timeout: Any = None) -> int | None:
        self._open = False
        return self.poll()

    def poll(self) -> int | None:
        if self.returncode is None and not (self._open and self._seen == bytes(self._typed)):
            with self.running.working():
                self._run()
        return self.returncode

    def kill(self, *signal: int) -> None:
        if self.poll() is None:
            self.returncode = -9

    terminate = send_signal = kill

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        if not kind:
            self.wait()

    def _type(self, data: Any) -> None:
        self._typed += data.encode() if isinstance(data, str) else data

    def _understood(self, args: Any) -> tuple[str, list[str]]:
        room = self.running.stage.room
        if isinstance(args, str):
            words = [word.strip("'\"") for word in shlex.split(args, posix=os.name != "nt")]
        else:
            words = list(map(os.fsdecode, args))
        command = " ".join(words)
        if self._options.get("shell"):
            if "<" in words[:-1]:
                _, name = words.pop(at := words.index("<")), words.pop(at)
                self._type(Path(self._folder, name).read_bytes())
            if ">" in words[:-1]:
                _, name = words.pop(at := words.index(">")), words.pop(at)
                self._options["stdout"] = Path(self._folder, name)
            if {"|", "&&", "||", ";", ">>", "2>", "2>&1"} & set(words):
                self.running.refuse(f"`{command}` {ONLY}")
        if PYTHON.fullmatch(os.path.basename(words[0])):
            words = words[1:]
            while words and FLAG.fullmatch(words[0]):
                del words[0]
            if words[:1] == ["-m"] and words[1:]:
                words[:2] = [words[1].replace(".", "/") + ".py"]
        file = self.running.stage.students_file(words[0]) if words else None
        if not file:
            self.running.refuse(f"`{command}` {ONLY}")
        if not room.holds(self._folder):
            self._folder = str(room.path)
        return file, words[1:]

    def _run(self) -> None:
        student, self._seen = self.running.student, bytes(self._typed)
        *lines, rest = self._seen.decode(errors="replace").replace("\r\n", "\n").split("\n")
        lines += [rest] * bool(rest and not self._open)
        line = Line(self.running, student.session.new_case())
        variables = self.running.patches.variables(self._options.get("env")).items()
        options = {"seconds": student.session.seconds_for(""), "typed": lines}
        options["spare_reads"] = 0 if self._open else 2
        args = (
            self._file,
            tuple(self._argv),
            self._folder,
            tuple(pair for pair in variables if pair[1]),
        )
        outcome, _ = line.exchange("program", args, options)
        run = Run(
            student.context, "", " ".join(["python", self._file, *self._argv]), lines, outcome
        )
        student.took(run, line.case)
        line.case.close()
        waiting = self._open and outcome.ending is Ending.STARVED
        if outcome.last and not (waiting or outcome.ending is Ending.EXITED):
            self.running.stop(accident(run))
        out, errors = outcome.printed, outcome.stderr + _traceback(outcome)
        self.running.heard += [out, errors]
        if self._options.get("stderr") == subprocess.STDOUT:
            out, errors = out + errors, ""
        self._printed = {
            "stdout": out.encode(errors="replace"),
            "stderr": errors.encode(errors="replace"),
        }
        if not waiting:
            self.returncode = outcome.status
            self._deliver()

    def _deliver(self) -> None:
        for name, data in self._printed.items():
            if isinstance(target := self._options.get(name), Path):
                target.write_bytes(data)
            elif hasattr(target, "fileno"):
                os.write(target.fileno(), data)  # type: ignore[union-attr]
            else:
                continue
            self.running.stage.room.written = True

    def _pipe(self, name: str) -> Any:
        if self._options.get(name) != subprocess.PIPE:
            return None
        raw = _Pipe(self, name)
        stream: Any = raw if name == "stdin" else io.BufferedReader(raw)
        return io.TextIOWrapper(stream, "utf-8", write_through=True) if self._is_text else stream


class _Pipe(io.RawIOBase):
    def __init__(self, process: Process, name: str) -> None:
        self.process, self.which, self.position = process, name, 0

    def readable(self) -> bool:
        return self.which != "stdin"

    def writable(self) -> bool:
        return self.which == "stdin"

    def write(self, data: Any) -> int:
        self.process._type(bytes(data))
        return len(data)

    def readinto(self, buffer: Any) -> int:
        self.process.poll()
        data = self.process._printed[self.which][self.position : self.position + len(buffer)]
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

    def close(self) -> None:
        self.process._open &= self.which != "stdin"
        super().close()


def _traceback(outcome: Outcome) -> str:
    if outcome.ending is not Ending.CRASHED:
        return ""
    lines = [f'  File "{file}", line {line}, in {name}' for file, line, name in outcome.frames]
    last = f"{outcome.error}: {outcome.detail}".removesuffix(": ")
    return "\n".join(["Traceback (most recent call last):", *lines, last, ""])
