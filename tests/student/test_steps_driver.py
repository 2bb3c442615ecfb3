"""The driver for generated cases that work with objects."""

from types import ModuleType

from autograder.student.steps_driver import try_steps


def test_a_value_is_reported_as_it_was_at_its_step():
    results = try_steps(ModuleType("empty"), ["a = [1]", "(a, {0: a})", "a.append(2)"])
    assert results[1][0] == ([1], {0: [1]})
