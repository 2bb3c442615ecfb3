"""Rebuilding what was saved as JSON."""

import json
from dataclasses import asdict

from helpers import grade_source, reference

from autograder.results.sheet import Aspect
from autograder.results.storage import rebuilt


def test_a_sheet_can_be_saved_and_read_back():
    source = reference("checkpoint-a").replace("pile[-1]", "pile[0]").replace("pop()", "pop(9)", 1)
    sheet = grade_source("checkpoint-a", source, only=("1", "2", "3", "16.1"))
    copy = rebuilt(type(sheet), json.loads(json.dumps(asdict(sheet), default=sorted)))
    assert copy == sheet
    first = copy.results[0]
    assert first.id == "test_functions.py::test_show_top_card"
    assert (first.mismatch.aspect, first.mismatch.expected) == (Aspect.RETURNED, "3")
    assert len({result.id for result in sheet.results}) == len(sheet.results)
