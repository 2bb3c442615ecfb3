"""What the tracer sees at each level, and how its replies are read."""

import pytest
from helpers import grade_source, reference, student_of

from autograder.sandbox.outcome import Frame
from autograder.tracing.trace import Event, Trace, read_trace, record_trace

LONG = """\
def helper():
    return 1
def check_racko(rack):
    for turn in range(100):
        pass
    return helper()
"""


def trace_of(source, level, max_steps, **options):
    with student_of(source) as student:
        return record_trace(student.call("check_racko", [1]), level, max_steps, **options)[0]


def test_an_observed_grading_names_the_functions_that_ran():
    sheet = grade_source("checkpoint-a", reference("checkpoint-a"), only=("7",), observe=True)
    assert sheet.used == {"find_and_replace", "add_card_to_discard"}


def test_calls_are_still_noted_after_the_steps_have_run_out():
    trace = trace_of(LONG, "events", 20)
    assert trace.ran_out
    assert trace.used == ["check_racko", "helper"]
    assert trace.returned.frames == [Frame("racko.py", 6, "check_racko")]
    assert trace.snapshots == []


def test_snapshots_are_of_the_window_alone():
    trace = trace_of(LONG, "snapshots", 1000, window=[2, 5])
    assert [snapshot.step for snapshot in trace.snapshots] == [2, 3, 4]
    lines = [site.line for _, site in trace.sites_in(range(1000))]
    assert (lines[:3], lines[-4:]) == ([4, 5, 4], [6, 2, 2, 6])


def test_the_reports_on_several_replies_are_joined():
    first = {"used": ["b"], "writes": [{"frames": [], "step": 1, "text": "x"}], "ran_out": True}
    last = {"used": ["a"], "last": {"frames": [["f.py", 3, "a"]], "step": 2}}
    assert read_trace([{}, first, last]) == Trace(
        used=["a", "b"], writes=[Event([], 1, "x")], last=Event([Frame("f.py", 3, "a")], 2)
    )


@pytest.mark.parametrize("key", ["writes", "returned", "unwound", "arguments", "used", "steps"])
@pytest.mark.parametrize(
    "junk", [7, [7], "text", [[]], [{"frames": [[1, 2, 3]], "step": 1}], {"a": 1}, [{"step": "x"}]]
)
def test_a_malformed_report_gives_an_empty_trace(key, junk):
    assert read_trace([{"ran_out": True, key: junk}]) == Trace()
