"""The checks of a design's calls. Each yields a finding for every fault."""

import ast
import difflib

from autograder.api import names_bound, names_read

from .design import Design, Function
from .findings import Finding, Findings, counted
from .syntax import name_of
from .variables import unknown_names

MAX_SUGGESTIONS = 50  # for misspelt names, since each is compared with every function


def calls_match(design: Design) -> Findings:
    """Check that each call has one `def`, and matches it."""
    yield from _defined_twice(design)
    yield from _never_defined(design)
    yield from _named_but_not_called(design)
    for call, function in design.calls.items():
        definition = f"{function.signature} on line {function.line}"
        passes_self = _passes_self(design, call, function)
        if not _arguments_fit(call, function.node.args, passes_self):
            given = counted(len(call.args) + len(call.keywords), "argument")
            if passes_self:
                given += " besides the object itself"
            yield Finding(call.lineno, f"This call, with {given}, doesn't match {definition}.")
        elif crossed := _crossed_arguments(design, call, function):
            message = f"This call has {crossed} the other way round from {definition}."
            yield Finding(call.lineno, message)


def used_results_exist(design: Design) -> Findings:
    """Check that a stub whose result is used returns a value, or as many as are unpacked."""
    for call, function in design.calls.items():
        if function not in design.stubs or not is_result_used(design, call):
            continue
        # `return None` may stand in for a value, so it is enough here.
        if not _returns_value(design, function, other_than=("print",)):
            message = (
                f"This uses the result of {function.name} (line {function.line}), which "
                "returns no value. Return one of the right kind."
            )
            yield Finding(call.lineno, message)
            continue
        parent = design.parents[call]
        if isinstance(parent, ast.Assign) and (wanted := _tuple_length(parent.targets[0])):
            lengths = {_tuple_length(statement.value) for statement in function.returns}
            for length in sorted(lengths - {0, wanted}):
                message = f"This expects {wanted} values, but {function.name} returns {length}."
                yield Finding(call.lineno, message)


def results_are_kept(design: Design) -> Findings:
    """Check that no stub's value is thrown away."""
    for call, function in design.calls.items():
        if function not in design.stubs or not isinstance(design.parents[call], ast.Expr):
            continue
        if _returns_value(design, function, other_than=("print", "None")):
            message = (
                f"{function.name} returns a value, but this call throws it away. "
                "Keep it in a variable, or use `return` with no value."
            )
            yield Finding(call.lineno, message)


def has_calls(design: Design) -> bool:
    """Return whether any code names one of the functions, so that there is a call to check."""
    return bool(design.mentions)


def has_results(design: Design) -> bool:
    """Return whether any stub can hand something back, so that there is a result to check.

    It can by its result, or by changing a list or an object that it is given, or a global.
    """
    if _has_global_variable(design):
        return True
    if any(_returns_value(design, stub, other_than=("print", "None")) for stub in design.stubs):
        return True
    unchangeable = _numbers_and_texts(design)
    for mention in [node for node, function in design.mentions if function in design.stubs]:
        call = design.parents[mention]
        if not isinstance(call, ast.Call) or call.func is not mention:
            return True  # It is called through a table, where its result can't be followed.
        if is_result_used(design, call):
            return True
        given = [name for name in names_read(ast.walk(call)) if name is not mention]
        if any(name.id not in unchangeable for name in given):
            return True
    return False


def is_result_used(design: Design, call: ast.Call) -> bool:
    """Return whether a call's result is kept or worked with, and not just dropped or passed up."""
    return not isinstance(design.parents[call], ast.Expr | ast.Return | ast.Lambda)


def not_a_call(mention: ast.expr) -> Finding:
    """Return the finding for a function's name that has no brackets after it."""
    message = f"This names {name_of(mention)}, but doesn't call it: a call needs round brackets."
    return Finding(mention.lineno, message)


def _has_global_variable(design: Design) -> bool:
    """Return whether the design has a global that isn't a constant in capitals."""
    names = names_bound(node for node in design.top_level if isinstance(node, ast.Name))
    for function in design.definitions:
        names |= function.shared
    return not all(name.isupper() for name in names)


def _numbers_and_texts(design: Design) -> set[str]:
    """Return the variables that are given a number or a text, which a stub can't change."""
    names = set()
    for node in design.nodes:
        match node:
            case ast.Assign(targets, ast.Constant(int() | float() | str())):
                names |= names_bound(targets)
    return names


def _defined_twice(design: Design) -> Findings:
    for function in design.definitions:
        last = design.functions[function.name]
        # A decorator such as @rack.setter defines a name again on purpose.
        if last is not function and last.outer is function.outer and not last.decorators:
            message = f"{function.name} is defined again on line {last.line}. Keep only one."
            yield Finding(function.line, message)


def _never_defined(design: Design) -> Findings:
    names = []
    for function in design.definitions:
        names += [name for name in unknown_names(design, function) if design.is_callee(name)]
    for position, name in enumerate(names):
        cure = "Write a stub for it."
        if position < MAX_SUGGESTIONS:
            for nearest in difflib.get_close_matches(name.id, design.functions, n=1, cutoff=0.8):
                cure = f"The nearest name is {nearest}."
        yield Finding(name.lineno, f"{name.id} is called here, but has no `def`. {cure}")


def _named_but_not_called(design: Design) -> Findings:
    """Yield missing brackets after a function that is reached. all_reached has the others."""
    for caller in design.definitions:
        for node, function in design.mentions_in(caller):
            # After a dot it may be a variable of the same name, unless it stands alone on its line.
            is_certain = isinstance(node, ast.Name) or isinstance(design.parents[node], ast.Expr)
            if is_certain and function in design.reached and not design.gets_called(node, function):
                yield not_a_call(node)


def _passes_self(design: Design, call: ast.Call, function: Function) -> bool:
    """Return whether Python fills in the first parameter of this call."""
    if not function.class_name or "staticmethod" in function.decorators:
        return False
    if isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) in design.class_names:
        return "classmethod" in function.decorators
    return True


def _arguments_fit(call: ast.Call, parameters: ast.arguments, passes_self: bool) -> bool:
    """Return whether Python would accept a call's arguments. With * or ** that can't be told."""
    keywords = {keyword.arg for keyword in call.keywords}
    if None in keywords or any(isinstance(argument, ast.Starred) for argument in call.args):
        return True
    names = [parameter.arg for parameter in parameters.posonlyargs + parameters.args]
    given = len(call.args) + 1 if passes_self else len(call.args)
    if given > len(names) and not parameters.vararg:
        return False
    allowed = names[given:] + [parameter.arg for parameter in parameters.kwonlyargs]
    if not keywords.issubset(allowed) and not parameters.kwarg:
        return False
    required = names[given : len(names) - len(parameters.defaults)]
    return keywords.issuperset(required)


def _crossed_arguments(design: Design, call: ast.Call, function: Function) -> str:
    """Return two arguments that in every call have each other's parameter's name, or ""."""
    parameters = function.parameters
    if _passes_self(design, call, function):
        parameters = parameters[1:]
    for first, second in _variables_given(call, parameters).items():
        if first == second:
            continue
        all_calls = (_variables_given(each, parameters) for each in design.calls_of[function])
        if all(given.get(first) == second and given.get(second) == first for given in all_calls):
            return f"{second} and {first}"
    return ""


def _variables_given(call: ast.Call, parameters: list[str]) -> dict[str, str]:
    """Return the variable that each parameter is given, where the argument is a plain one."""
    pairs = zip(parameters, call.args, strict=False)
    return {name: argument.id for name, argument in pairs if isinstance(argument, ast.Name)}


def _tuple_length(node: ast.expr | None) -> int:
    """Return how many values stand side by side here, or 0 if that can't be told."""
    if not isinstance(node, ast.Tuple) or any(isinstance(item, ast.Starred) for item in node.elts):
        return 0
    return len(node.elts)


def _returns_value(design: Design, function: Function, other_than: tuple[str, ...]) -> bool:
    """Return whether a function returns a value with none of these names, itself or by a call."""
    functions = [function]
    for each in functions:  # The list grows with each `return other()`.
        for statement in each.returns:
            value = statement.value
            if isinstance(value, ast.Call) and value in design.calls:
                if design.calls[value] not in functions:
                    functions.append(design.calls[value])
            elif value and name_of(value) not in other_than:
                return True
    return False
