"""Write an assignment's generated cases: try the examples, make candidates, and choose a few."""

import contextlib
import random
import re
from collections.abc import Callable
from dataclasses import replace

from autograder.authoring.generation.candidates import function_candidates, program_candidates
from autograder.authoring.generation.examples import Example, stand_in_examples
from autograder.authoring.generation.objects import Sequences
from autograder.authoring.generation.oracle import Observation, Oracle, oracle_for
from autograder.authoring.generation.results import (
    Checks,
    can_be_stored,
    changes_arguments,
    settled,
)
from autograder.authoring.generation.selection import Selection
from autograder.authoring.generation.survey import Question, Report, Survey
from autograder.authoring.generation.values import is_value, rounded, size_of
from autograder.course.assignment import Assignment
from autograder.course.generated import (
    PROGRAM,
    VALUE_NAMES,
    Answer,
    Generated,
    GeneratedCase,
    Rules,
    Step,
    value_of,
)
from autograder.course.transcripts import Dialogue
from autograder.errors import KitError
from autograder.pictures.inside.recorder import UNREADABLE

MAKERS = "hidden_inputs"  # the module of an assignment that holds its input makers
CHECK_ARGUMENTS = "Are its lists and dictionaries checked after the call?"


def generate(
    assignment: Assignment,
    before: Generated,
    examples: list[Example],
    requires: dict[str, str],
    ask: Callable[[Question], Answer],
) -> Report:
    """Return new cases, with all those of `before` that a person wrote, edited or struck out."""
    stored = dict(before.rules)
    for name, condition in requires.items():
        stored[name] = replace(stored.get(name, Rules()), requires=condition)
    report = Report(assignment.random_calls)
    with oracle_for(assignment) as oracle:
        survey = Survey(oracle, stored, ask, assignment.module(MAKERS), report)
        # A case whose stamp doesn't match is an example, or has been edited.
        kept = [Example(case) for case in before.case if case.stamp != case.checksum]
        known = {example.case.input_text for example in kept}
        examples = [_without_old_output(example, oracle) for example in examples]
        kept += [example for example in examples if example.case.input_text not in known]
        if all(example.case.stamp for example in kept):  # none is an example
            kept += stand_in_examples(oracle)
        for subject, own in _by_subject(kept).items():
            survey.chance = random.Random(subject)
            _generate_for(subject, own, survey)
    if not report.generated.case:
        cure = "Give one or two calls, or a .in file of typed input, with --examples FILE."
        raise KitError(f"Nothing shows how the solution is used. {cure}")
    for name in requires.keys() - report.generated.rules.keys():
        tested = ", ".join(report.generated.rules)
        raise KitError(f"--requires names {name}, which no example calls. They call: {tested}.")
    inputs = "\n".join(case.input_text for case in report.generated.graded)
    for name in assignment.parameters:
        if name != "main" and not re.search(rf"\b{re.escape(name)}\(", inputs):
            report.uncalled.append(name)
    return report


def with_current_results(assignment: Assignment, before: Generated) -> Generated:
    """Return the same cases, each with what the reference does now."""
    current: dict[str, GeneratedCase] = {}
    with oracle_for(assignment) as oracle:
        for subject, own in _by_subject([Example(case) for case in before.graded]).items():
            seen = oracle.observe_examples([example.case for example in own])
            for example, each in zip(own, seen, strict=True):
                _check_example(example, each)
            answers = before.rules.get(subject, Rules()).answers
            checks = Checks.fitting(seen, answers.get(CHECK_ARGUMENTS) == "yes")
            current |= {each.case.input_text: checks.expected(each.case) for each in seen}
    cases = [case if case.struck else current[case.input_text] for case in before.case]
    return replace(before, case=cases)


def _without_old_output(example: Example, oracle: Oracle) -> Example:
    """Return an example less any file that only lies beside it because the solution was run."""
    for name, text in example.case.files.items():
        others = {other: data for other, data in example.case.files.items() if other != name}
        [seen] = oracle.observe_examples([replace(example.case, files=others)])
        if seen.case.writes.get(name) == text:
            example = replace(example, case=replace(example.case, files=others))
    return example


def _by_subject(examples: list[Example]) -> dict[str, list[Example]]:
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.case.subject, []).append(example)
    return groups


def _generate_for(subject: str, kept: list[Example], survey: Survey) -> None:
    """Add one subject's cases to the report."""
    oracle = survey.oracle
    models = []  # the examples that new inputs are made from
    own = []  # the cases that stay in the file
    seen = oracle.observe_examples([example.case for example in kept])
    for example, each in zip(kept, seen, strict=True):
        was_generated = bool(example.case.stamp)
        if each.wants_more and not each.is_usable and not was_generated:
            models.append(each)  # it has too few typed lines, so the rest are made up
            continue
        if each.is_usable and not was_generated:
            models.append(each)
        if not example.is_made_up:
            own.append(each)
            if not example.case.struck:
                _check_example(example, each)

    candidates = _candidates(subject, models, survey)
    pool = _usable(candidates, own, survey)
    if not pool and not own:
        return
    checks = _checks(subject, own + pool, survey)
    checks, pool = settled(oracle, checks, pool)
    if not pool and not own:
        raise KitError(f"{subject} gives another result each time, so no case can check it.")
    traits = {each.case.input_text: each.traits for each in candidates}
    own = [replace(each, traits=traits.get(each.case.input_text, frozenset())) for each in own]
    chosen = Selection(oracle, checks, own, pool, survey.report).choose()
    survey.report.generated.case.extend(checks.expected(each.case) for each in own)
    survey.report.generated.case.extend(replace(case, stamp=case.checksum) for case in chosen)


def _candidates(subject: str, models: list[Observation], survey: Survey) -> list[Observation]:
    """Return many fair inputs like the models, each with what the reference does."""
    if not models:
        return []
    if models[0].case.steps:
        return Sequences(survey, [each for each in models if each.case.steps]).candidates()
    if subject == PROGRAM:
        return program_candidates(survey, models)
    return function_candidates(survey, subject, [each for each in models if each.case.call])


def _usable(seen: list[Observation], own: list[Observation], survey: Survey) -> list[Observation]:
    """Return the new inputs that a case can be made of, smallest first. Note any crash."""
    found = {}
    for each in sorted(seen, key=lambda each: size_of(each.case.input_text)):
        if each.ending == "crashed" and not each.wants_more:
            survey.report.crashes.append(each)
        elif each.is_usable and can_be_stored(each.case) and each.case.picture != UNREADABLE:
            found[each.case.input_text] = each
    for each in own:
        found.pop(each.case.input_text, None)
    return list(found.values())


def _checks(subject: str, seen: list[Observation], survey: Survey) -> Checks:
    """Return what to compare, asking whether that takes in what becomes of the arguments."""
    checks = Checks.fitting(seen)
    with_lists = [each.case for each in seen if each.case.after]
    if checks.arguments or not with_lists:
        return checks
    changing = [case for case in with_lists if changes_arguments(case)]
    if changing:
        after = " and ".join(f"{name} as {text}" for name, text in changing[0].after.items())
        example = f"{changing[0].call} would have to leave {after}, as the reference does"
    else:
        example = f"{with_lists[0].call} would have to leave its arguments as they were"
    return Checks.fitting(seen, survey.says_yes(Question(subject, CHECK_ARGUMENTS, example)))


def _check_example(example: Example, seen: Observation) -> None:
    """Raise KitError unless the reference works on an input of a person's, and as they expected."""
    where = example.origin or "a case of generated.toml"
    if not seen.is_usable:
        cure = "Mend the reference or the input."
        raise KitError(f"The reference fails on {where}: {seen.in_words}. {cure}")
    if seen.case.picture == UNREADABLE:
        problem = "makes a picture too large or odd to compare"
        raise KitError(f"In {where}, {seen.case.title} {problem}.")
    if not can_be_stored(seen.case):
        steps = f"`result = {seen.case.call}`, and then lines that look at `result`"
        problem = f"{seen.case.call} returns {seen.case.returns}, which a case can't compare"
        raise KitError(f"In {where}, {problem}. Write {steps}.")
    results = seen.case.steps or [Step(seen.case.call, seen.case.returns, seen.case.raises)]
    for step, claim in zip(results, example.claims, strict=False):
        # What follows `>>> show(5)` may be what it prints.
        only_prints = step.returns == "None" and (step.prints or any(seen.case.prints))
        if claim and not only_prints and not _is_true(claim, step.returns):
            stated = claim.replace("result", step.do, 1)
            found = f"raises {step.raises}" if step.raises else f"returns {step.returns}"
            raise KitError(f"In {where}, `{stated}` is not so: the solution {found}. Mend one.")
    if example.output is None:
        return
    printed = "".join(seen.case.prints)
    # People also copy a sample from the terminal, where what they typed stands in line.
    screen = Dialogue(seen.case.prints, seen.case.typed).screen()
    if example.output.split() not in (printed.split(), screen.split()):
        raise KitError(f"The .out file beside {where} is not what the solution prints:\n{printed}")


def _is_true(claim: str, returns: str) -> bool:
    """Return whether a claim holds for a result. People leave out the last digits of a float."""
    if not is_value(returns):
        return bool(returns)  # an object can't be judged, and an exception is no result
    for text in (returns, rounded(returns)):
        with contextlib.suppress(TypeError):
            if eval(claim, {**VALUE_NAMES, "result": value_of(text)}):
                return True
    return False
