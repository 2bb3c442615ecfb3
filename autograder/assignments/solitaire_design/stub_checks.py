"""The checks of a design's stubs. Each yields a finding for every fault."""

import ast
from collections.abc import Iterable

from .call_checks import is_result_used, not_a_call
from .comments import describes_job
from .design import Design, Function
from .findings import Finding, Findings, counted
from .syntax import line_of
from .variables import unknown_names, unset_names

MIN_STUBS = 3


def several_functions(design: Design) -> Findings:
    """Check that enough stubs can run, and say what they are for."""
    reached = design.reached.intersection(design.stubs)
    count = len(reached.intersection(design.stubs_with_a_job))
    if count >= MIN_STUBS:
        return
    has = f"The design has {counted(len(design.stubs), 'function')} besides main"
    if count < len(reached):
        message = (
            f"{has}, but only those count that can run and whose name or comment says what they "
            f"are for. It has {count} of those, and needs at least {MIN_STUBS}."
        )
    elif count < len(design.stubs):
        message = f"{has}, but {count} of them can run. It needs at least {MIN_STUBS}."
    else:
        message = f"{has}, and needs at least {MIN_STUBS}."
    yield Finding(design.main.line if design.main else 1, message, cost=5 * (MIN_STUBS - count))


def all_reached(design: Design) -> Findings:
    """Check that main leads to every stub."""
    callers = [function for function in design.definitions if function in design.reached]
    reasons = why_not_called(design, callers)
    for stub in design.stubs:
        if stub not in design.reached:
            message = (
                f"{stub.name} is never called by main, nor by a function that main calls. "
                "Call it, or remove it."
            )
            yield reasons.get(stub, Finding(stub.line, message))


def have_parameters(design: Design) -> Findings:
    """Check that some stub has a parameter, and that none uses a name that it can't see."""
    if not any(stub.parameters for stub in design.stubs):
        message = "None of your functions has a parameter. Give each one the values that it needs."
        yield Finding(design.stubs[0].line, message)
    for function in design.functions.values():
        if function is design.main:
            continue
        for name in unknown_names(design, function):
            if design.is_callee(name):  # calls_match reports it
                continue
            message = f"{function.name} uses {name.id}, which is not one of its parameters."
            if name.id in design.local_names:
                message += " A function can't see another one's variables."
            yield Finding(name.lineno, message)
        for name in unset_names(function):
            message = f"{function.name} uses {name.id} here before it has a value."
            yield Finding(name.lineno, f"{message} It is not one of its parameters.")


def have_comments(design: Design) -> Findings:
    """Check that each stub has a comment of its own that describes its job."""
    first_with: dict[str, Function] = {}
    for stub in design.stubs:
        comment = design.comment(stub)
        first = first_with.setdefault(comment.lower(), stub)
        if not any(map(str.isalpha, comment)):
            message = f"{stub.name} has no comment or docstring that says what it will do."
        elif not describes_job(comment, stub.node.name):
            message = f"`{comment[:60]}` doesn't say what {stub.name} will do. Describe its job."
        elif first.node.name != stub.node.name:  # methods of one name may share a comment
            message = (
                f"{stub.name} has the same comment as {first.name}. Say what this one will do."
            )
        else:
            continue
        yield Finding(stub.line, message)


def have_returns(design: Design) -> Findings:
    """Check that each stub has a `return`."""
    for stub in design.stubs:
        if stub.returns:
            continue
        if any(is_result_used(design, call) for call in design.calls_of[stub]):
            cure = "Its result is used, so return a made-up value of the right kind."
        else:
            cure = "If it has nothing to give back, end it with `return` alone."
        yield Finding(stub.line, f"{stub.name} has no `return`. {cure}")


def why_not_called(design: Design, callers: Iterable[Function | None]) -> dict[Function, Finding]:
    """Return where these callers first seem to call each function, for those that they don't."""
    reasons: dict[Function, Finding] = {}
    for caller in callers:
        for node, function in design.mentions_in(caller):
            reasons.setdefault(function, _why_no_call(design, node, function))
    return reasons


def _why_no_call(design: Design, mention: ast.expr, function: Function) -> Finding:
    if mention not in design.flow.dead:
        return not_a_call(mention)
    cause = line_of(design.flow.dead[mention])
    message = f"This call of {function.name} can never run, because of line {cause}."
    return Finding(mention.lineno, message)
