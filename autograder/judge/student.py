"""The `student` fixture: a graded test's only way to reach the submission."""

import ast
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.transcripts import Transcript
from autograder.judge.attempts import Call, Conversation, Run
from autograder.judge.compare import plain
from autograder.judge.failure import Failure
from autograder.judge.grading import Grading
from autograder.run.outcome import Outcome

T = TypeVar("T")


class Student:
    """A test's calls share one fresh process. Each run of the program gets its own."""

    def __init__(self, grading: Grading) -> None:
        self.grading, self.assignment = grading, grading.assignment
        self.notes: list[str] = []
        self.said: list[str] = []

    @property
    def source(self) -> str:
        return self.grading.worker.submission.source()

    @property
    def tree(self) -> ast.Module:
        return self.grading.worker.submission.tree

    def call(self, name: str, *args: Any, typed: list[str] | None = None, seed: int = 0) -> Call:
        """Call a function with copies of `args`. Without `typed`, it may not read or print."""
        return self.calls(name, [args], typed=[typed], seed=seed)[0]

    def calls(
        self,
        name: str,
        arguments: Iterable[tuple[Any, ...]],
        typed: Iterable[list[str] | None] | None = None,
        seed: int = 0,
    ) -> list[Call]:
        """Many calls in one go. The test fails at once if one of them ends the process early."""
        arguments = list(arguments)
        lines = [None] * len(arguments) if typed is None else list(typed)
        wanted = [{"args": a, "typed": t} for a, t in zip(arguments, lines, strict=True)]
        calls: list[Call] = []
        while len(calls) < len(wanted):
            if calls and calls[-1].outcome.ending != "exited":
                calls[-1].expect_finished()
            seconds = self.grading.seconds_for(name)
            for outcome in self.grading.worker.call(name, wanted[len(calls) :], seconds, seed=seed):
                args, keys = arguments[len(calls)], lines[len(calls)]
                if keys is None:  # any print fails, so a little of each is enough to keep
                    outcome.pieces = [plain(piece).strip()[:1000] for piece in outcome.pieces]
                calls.append(Call(self, name, args, keys, self._counted(name, outcome)))
                if not outcome.last:
                    self.grading.check_budget()
        return calls

    def drive(self, driver: Path, name: str, *args: Any, what: str, seed: int = 0) -> Call:
        """Call `name(student_module, *args)` from the file `driver`, beside the student's code.

        The student can read a driver, so it must hold no answers. `what` names the attempt in
        messages. Printing is allowed, and input is at its end.
        """
        seconds, worker = self.grading.seconds_for(name), self.grading.worker
        [outcome] = worker.call(
            name, [{"args": args, "typed": []}], seconds, driver=driver, seed=seed
        )
        return Call(self, name, args, [], self._counted(name, outcome), what)

    def run(self, args: Iterable[str] = (), typed: Iterable[str] = (), seed: int = 0) -> Run:
        """Run the program from the top, on these command line arguments and lines of input."""
        args, typed = list(args), list(typed)
        outcome = self.grading.worker.run(args, typed, self.grading.seconds_for(""), seed)
        return Run(self, "", self._command(args), typed, self._counted("", outcome))

    def replay(self, transcript: Transcript) -> None:
        """The program must reproduce a golden transcript."""
        run = self.run(transcript.args, transcript.dialogue.typed)
        run.expect_dialogue(transcript.dialogue)

    def converse(self, args: Iterable[str] = (), seed: int = 0) -> Conversation:
        """Start the program, and let it run until it first asks for input."""
        args = list(args)
        outcome = self.grading.worker.run(args, None, self.grading.seconds_for(""), seed)
        return Conversation(self, self._command(args), self._counted("", outcome))

    def answer(self, line: str) -> Outcome:
        """One step of the current conversation. Tests use Conversation.type."""
        return self._counted("", self.grading.worker.answer(line, self.grading.seconds_for("")))

    def once(self, work: Callable[..., T], *args: Any) -> T:
        """`work(student, *args)`, done once per submission however many tests ask for it."""
        remembered, key = self.grading.remembered, (work, args)
        if key not in remembered:
            try:
                remembered[key] = work(self, *args)
            except Failure as failure:
                remembered[key] = failure
        if isinstance(remembered[key], Failure):
            raise remembered[key]
        result: T = remembered[key]
        return result

    def note(self, text: str) -> None:
        """Advice that costs no points. The same note from several tests is shown once."""
        if text not in self.notes:
            self.notes.append(text)

    def say(self, text: str) -> None:
        """Text to show with this test, whether or not it passes."""
        self.said.append(text)

    def show_staff(self, heading: str, text: str) -> None:
        """Something for a person to judge, such as a written answer."""
        self.grading.record.answers[heading] = text[:5000]

    def _command(self, args: list[str]) -> str:
        return " ".join(["python", self.assignment.settings.file, *args])

    def _counted(self, subject: str, outcome: Outcome) -> Outcome:
        self.grading.timeouts[subject] += outcome.ending in ("timeout", "memory")
        self.grading.record.used.update(outcome.used)
        return outcome
