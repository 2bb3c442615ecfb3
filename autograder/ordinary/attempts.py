"""An ordinary test as an Attempt, which is what diagnoses, traces and the search work on."""

import json
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from autograder.ordinary.reports import Report, Step
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.calls import Call
from autograder.student.context import Context

MOST_TRACED_CALLS = 30


class TestAttempt(Call):
    """The whole test, until `become` narrows it to the call at fault. A rerun runs it all."""

    def __init__(self, context: Context, subject: str, outcome: Outcome) -> None:
        what = f"The test of {subject}" if subject else "The test"
        super().__init__(context, subject, (), [], outcome, what)
        self.series = 1  # the tests before it only set the scene
        self.screening: dict[str, Any] | None = None  # the request that tries an edited program

    def focus(self, recorded: Report) -> None:
        """In a test of many calls, have a trace follow only the last."""
        if recorded.calls <= MOST_TRACED_CALLS or recorded.is_stopped or not recorded.recording:
            return
        *earlier, last = recorded.recording.sent[: recorded.recording.replies]
        request = json.loads(last.line)
        request["body"]["trace_from"] = recorded.calls
        last = replace(last, line=json.dumps(request).encode())
        self.recording = replace(recorded.recording, sent=[*earlier, last])

    def become(self, step: Step) -> None:
        """Stand for one call that the test made."""
        self.subject = step.subject
        self.args = tuple(step.args)
        self.keywords = step.keywords
        self.what = step.as_code()
        self.driven = not step.is_function  # so no diagnosis looks for it at the top of the file
        self.outcome = replace(self.outcome, pieces=[step.printed])
        if self.ending is Ending.RETURNED:
            self.outcome = replace(self.outcome, value=step.value, args=step.after)

    def blame_printing(self, expected: str) -> None:
        """Point to the first line that it printed wrongly, and to the first wrong word there."""
        wanted = (line for line in expected.split("\n") if line.strip())
        for number, line in enumerate(self.printed.split("\n"), 1):
            right = next(wanted, "") if line.strip() else line
            if line != right:
                pairs = zip_longest(line.split(), right.split(), fillvalue="")
                self.blamed_line = number
                self.blamed_word = next((word for word, other in pairs if word != other), "")
                return

    def suspects(self) -> list[str]:
        if self.subject or self.used or self.ending.is_limit:
            return super().suspects()
        return []  # it only looked at variables

    def _names(self) -> list[str]:
        named = [] if self.driven else self.context.assignment.parameters.get(self.subject, [])
        numbered = [f"argument {number + 1}" for number in range(len(self.args))]
        return [*named, *numbered[len(named) :]]
