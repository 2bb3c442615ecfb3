"""Replay recorded requests on many edited copies of the program, all in this one process.

Nothing seen here is a verdict. It only saves the judge from giving the real tests to copies that
can't pass them. The other half is repair/prefilter.py.
"""

import sys
from collections.abc import Callable, Iterator
from time import process_time
from types import FrameType, TracebackType
from typing import Any, NoReturn

from autograder.repair.inside.edited_program import EditedProgram
from autograder.repair.inside.file_guard import FileGuard
from autograder.repair.inside.steps import CoverageCounter, StepCounter
from autograder.sandbox.inside.audit import make_hook
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.protocol import Ending, Reply, encode
from autograder.sandbox.inside.stack import is_students
from autograder.sandbox.inside.timeout import Clock

# The fields of a reply that a check may look at. Without the rest, many copies' replies are equal.
KEPT = (
    *("ending", "value", "args", "keywords", "pieces", "status"),
    *("error", "error_kinds", "files", "seen"),
)
SOME_FRAME = ["", 0, ""]
SECONDS = 0.5  # for what no count of steps can stop, such as one long built-in call


class ReplayOver(BaseException):
    """Ends one replay, where a real case would end its process."""


class RecordedChannel(Channel):
    """Plays back a probe's requests, in place of the judge."""

    def __init__(self, on_close: Callable[[], NoReturn]) -> None:
        super().__init__(on_close)
        self.requests: Iterator[dict[str, Any]] = iter([])

    def receive(self) -> Any:
        """Return the next request if it is an answer, for a program that waits for one."""
        request = next(self.requests, {})
        if "line" not in request and "body" not in request:
            self.on_close()
        return request


class ReplayCase(Case):
    """A Case that keeps its replies, counts steps instead of time, and outlives any ending."""

    channel: RecordedChannel
    program: EditedProgram

    def __init__(self, real: Case, program: EditedProgram) -> None:
        channel = RecordedChannel(self._end_replay)
        super().__init__(channel, Clock(), program, real.runtime, real.limits, real.folder)
        self.guard = FileGuard(real.folder, lambda: self.stop(Ending.DIED))
        self.counter = StepCounter(0, 0, self._time_out)
        self._kept_fields: tuple[str, ...] = KEPT
        self._kept_replies: list[dict[str, Any]] = []
        self._is_over = False

    def take_over(self) -> None:
        super().take_over()
        self.console.direct = None  # looking at descriptor 1 after each print is slow
        sys.meta_path.insert(0, self.program)
        sys.addaudithook(make_hook([self.guard.checks()]))

    def replay(self, probe: dict[str, Any], counter_type: type[StepCounter]) -> str:
        """Return the replies to a probe's requests, from a fresh import, as JSON."""
        self._reset(probe)
        self.counter = counter_type(probe["max_steps"], probe["size"], self._time_out)
        try:
            for request in self.channel.requests:
                getattr(self, "do_" + request["do"])(request)
        except ReplayOver:
            pass
        except Exception:  # such as a request about something that this copy never made
            self.send({"ending": Ending.DIED})
        sys.settrace(None)
        return encode(self._kept_replies)

    def start(self, seconds: float, observed: bool = True) -> None:
        # Tracing makes all code three times as slow, so it is on only around the student's.
        sys.settrace(self.counter.on_call)

    def run(self, action: Callable[[], Any]) -> Reply:
        def with_short_traceback() -> Any:
            try:
                return action()
            except Exception as error:
                _cut_traceback(error.__traceback__)
                raise

        reply = super().run(with_short_traceback)
        if self._is_over:  # Case.run has taken ReplayOver for a crash
            raise ReplayOver
        return reply

    def stop(
        self, ending: Ending, frames: list[FrameType] | None = None, status: int = 0
    ) -> NoReturn:
        screen = {} if ending.is_limit else self.console.report()
        self.send({**screen, "ending": ending, "status": status})
        self._end_replay()

    def send(self, reply: Any) -> None:
        if self._is_over:
            return
        kept = {key: reply[key] for key in self._kept_fields if key in reply}
        if reply.get("frames"):  # a check may ask whether any line ran, but never which
            kept["frames"] = [SOME_FRAME]
        self._kept_replies.append(kept)

    def _report(self) -> Reply:
        sys.settrace(None)
        return self.console.report()

    def _reset(self, probe: dict[str, Any]) -> None:
        """Make the process as like a fresh one as is cheap."""
        self.channel.requests = iter(probe["requests"])
        self.channel.size = probe["size"]
        self._kept_fields = (*KEPT, "detail") if probe["keep_message"] else KEPT
        self._kept_replies = []
        self._is_over = False
        self.module = None
        self.allowance = 0
        self.program.forget_imports()
        self.guard.restore()
        sys.argv = [self.program.file]
        if probe["seed"] is not None:
            self.determinism.reseed(probe["seed"])

    def _time_out(self) -> NoReturn:
        self.stop(Ending.TIMEOUT)

    def _end_replay(self) -> NoReturn:
        self._is_over = True
        raise ReplayOver


class Batch:
    """The results of one request. Each edit has a row of positions among the distinct replies."""

    def __init__(self) -> None:
        self.positions: dict[str, int] = {}
        self.rows: list[list[int]] = []
        self.coverage: list[dict[str, Any]] = []

    def start(self) -> None:
        """Do nothing. It is an Observer so that a case stopped by the clock still reports it."""

    def stop(self) -> dict[str, Any]:
        """Return the results so far."""
        sys.settrace(None)
        return {"replies": list(self.positions), "rows": self.rows, "coverage": self.coverage}


_replay_case: ReplayCase | None = None


def serve(case: Case, body: dict[str, Any]) -> None:
    """Replay each probe with each edit, and reply with a Batch."""
    replayer = _replayer_for(case, body)
    program = replayer.program
    texts = body["pieces"]
    unedited = [program.compile_piece(number, text) for number, text in enumerate(texts)]
    counter_type = CoverageCounter if body["with_coverage"] else StepCounter
    seconds = case.limits["load_seconds"] if body["with_coverage"] else SECONDS
    deadline = process_time() + body["seconds_left"]
    batch = Batch()
    case.observing = batch
    for number, start, end, text in body["edits"]:
        code = program.compile_piece(number, texts[number][:start] + text + texts[number][end:])
        program.codes = list(unedited)
        program.codes[number] = code
        row: list[int] = []
        for probe in body["probes"]:
            # Restarting the clock costs as much as a short replay, so those share a time limit.
            if not row or replayer.counter.steps > 1000:
                case.clock.start(max(min(seconds, deadline - process_time()), 0.001))
            replies = replayer.replay(probe, counter_type) if code else "[]"
            row.append(batch.positions.setdefault(replies, len(batch.positions)))
            if code and isinstance(replayer.counter, CoverageCounter):
                batch.coverage.append(replayer.counter.report())
        batch.rows.append(row)
    case.console.reset([], spare_reads=0)
    case.send({**case.finish(), "ending": Ending.RETURNED})


def _replayer_for(case: Case, body: dict[str, Any]) -> ReplayCase:
    """Return this process's ReplayCase. There is only one, as an audit hook can't be removed."""
    global _replay_case
    if _replay_case is None:
        files = body["files"]
        program = EditedProgram(case.program.file, files, body["skipped"], body["future_import"])
        _replay_case = ReplayCase(case, program)
        _replay_case.take_over()
    return _replay_case


def _cut_traceback(traceback: TracebackType | None) -> None:
    """Drop all after the student's first frame, since a deep stack is slow to describe."""
    while traceback and not is_students(traceback.tb_frame.f_code):
        traceback = traceback.tb_next
    if traceback:
        traceback.tb_next = None
