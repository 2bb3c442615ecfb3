"""The checks of a design. Each yields its findings: a line's number, and what is wrong there."""

import ast
import difflib
import re
from collections.abc import Iterator

from .outline import Function, Outline, names_read, own_nodes

Findings = Iterator[tuple[int, str]]

FEWEST_FUNCTIONS = 3
FEWEST_STEPS = 3
NO_STEP = (ast.Break, ast.Continue, ast.Pass, ast.Return)


def main_is_complete(design: Outline) -> Findings:
    if not (main := design.main):
        yield 1, "There is no function called main."
        return
    for node in main.nodes:
        if isinstance(node, ast.stmt) and _is_placeholder(node, design):
            yield node.lineno, "This stands in for code that is missing. main must be complete."
    for name in _unknown_names(design, main):
        if not _is_called(name, design):
            yield name.lineno, f"main uses {name.id}, but never gives it a value."
    loops = [n for n in main.nodes if isinstance(n, ast.While | ast.For) and _is_open_ended(n)]
    if not loops:
        yield main.line, "main has no game loop. It needs a `while` loop that plays the turns."
    elif not any(_is_game_loop(loop, design, main) for loop in loops):
        message = f"The game loop should show what a turn is made of: {FEWEST_STEPS} or more steps"
        yield loops[-1].lineno, f"{message}, with calls of your own functions among them."


def several_functions(design: Outline) -> Findings:
    if len(design.others) < FEWEST_FUNCTIONS:
        has = counted(len(design.others), "function")
        message = f"The design has {has} besides main, and needs at least {FEWEST_FUNCTIONS}."
        yield design.main.line if design.main else 1, message


def all_reached(design: Outline) -> Findings:
    reached = {function for _, function in design.call_tree()}
    for function in design.others:
        if function not in reached:
            message = f"{function.name} is never called by main, nor by a function that main calls."
            yield function.line, f"{message} Call it, or remove it."


def have_parameters(design: Outline) -> Findings:
    if not any(function.parameters for function in design.others):
        message = "None of your functions has a parameter. Give each one the values that it needs."
        yield design.others[0].line, message
    for function in design.others:
        for name in _unknown_names(design, function):
            if not _is_called(name, design):
                message = f"{function.name} uses {name.id}, which is not one of its parameters."
                yield name.lineno, f"{message} A function can't see another one's variables."


def have_comments(design: Outline) -> Findings:
    for function in design.others:
        if not design.comment(function):
            message = f"{function.name} has no comment or docstring that says what it will do."
            yield function.line, message


def have_returns(design: Outline) -> Findings:
    for function in design.others:
        if not function.returns:
            cure = "If it has nothing to give back, end it with `return` alone."
            yield function.line, f"{function.name} has no `return`. {cure}"


def used_results_exist(design: Outline) -> Findings:
    for call, function in design.calls:
        parent = design.parents[call]
        if function is design.main or isinstance(parent, ast.Expr | ast.Return | ast.Lambda):
            continue
        if not _gives_value(function, design, nothing=("print",)):
            message = f"This uses the result of {function.name} (line {function.line}), which "
            yield call.lineno, f"{message}returns no value. Return one of the right kind."
        elif isinstance(parent, ast.Assign) and (wanted := _length(parent.targets[0])):
            lengths = {_length(each.value) for each in function.returns} - {0, wanted}
            for length in sorted(lengths):
                message = f"This expects {wanted} values, but {function.name} returns {length}."
                yield call.lineno, message


def calls_match(design: Outline) -> Findings:
    for function in design.all:
        last = design.functions[function.name]
        if last is not function and last.outer is function.outer:
            message = f"{function.name} is defined again on line {last.line}. Keep only one."
            yield function.line, message
        for name in _unknown_names(design, function):
            if _is_called(name, design):
                close = difflib.get_close_matches(name.id, design.functions, n=1, cutoff=0.8)
                cure = f"Did you mean {close[0]}?" if close else "Write a stub for it."
                yield name.lineno, f"{name.id} is called here, but it has no `def`. {cure}"
    for call, function in design.calls:
        if not _fits(call, function.node.args):
            given = counted(len(call.args) + len(call.keywords), "argument")
            header = f"{function.name}({', '.join(function.parameters)})"
            message = f"This call, with {given}, doesn't match {header} on line {function.line}."
            yield call.lineno, message
    for node, parent in design.parents.items():
        alone = isinstance(parent, ast.Expr)
        if alone and isinstance(node, ast.Name) and node.id in design.functions:
            yield node.lineno, f"This doesn't call {node.id}: a call needs round brackets."


def results_are_kept(design: Outline) -> Findings:
    for call, function in design.calls:
        dropped = isinstance(design.parents[call], ast.Expr) and function is not design.main
        if dropped and _gives_value(function, design, nothing=("print", "None")):
            message = f"{function.name} returns a value, but this call throws it away. "
            yield call.lineno, f"{message}Keep it in a variable, or use `return` with no value."


def _unknown_names(design: Outline, function: Function) -> list[ast.Name]:
    """The first use of each name that nothing gives a value."""
    names = [name for name in names_read(function.nodes) if name.id not in design.known]
    if "*" in design.known:  # it may have brought any name, but hardly another function's own
        names = [name for name in names if any(name.id in other.variables for other in design.all)]
    return list({name.id: name for name in names[::-1] if not function.has(name.id)}.values())


def _is_called(name: ast.Name, design: Outline) -> bool:
    parent = design.parents[name]
    return isinstance(parent, ast.Call) and parent.func is name


def _is_placeholder(statement: ast.stmt, design: Outline) -> bool:
    match statement:
        case ast.Raise(exc=ast.expr() as error):
            return _head(error).startswith("NotImplemented")
        case ast.Expr(value=ast.Constant(value=value)):
            return value is Ellipsis
        case ast.Pass(lineno=line):  # under an `if`, it may mean just what it says
            near = " ".join(design.source.split("\n")[line - 2 : line])
            return bool(re.search(r"#.*\b(TO ?DO|[Tt]odo)\b", near))
    return False


def _head(value: ast.expr) -> str:
    """The name that it is or calls, or `None`. Empty for anything else."""
    match value:
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)):
            return name
        case ast.Constant(value=None):
            return "None"
    return ""


def _is_open_ended(loop: ast.While | ast.For) -> bool:
    """A `for` loop that deals ten cards is not the game loop. One that can be left may be."""
    leaves = any(isinstance(node, ast.Break | ast.Return) for node in own_nodes(loop.body))
    return isinstance(loop, ast.While) or leaves


def _is_game_loop(loop: ast.While | ast.For, design: Outline, main: Function) -> bool:
    """A step is a call of one of the design's functions, or a simple statement without one."""
    calls = {call for call, _ in design.calls_in(main)}
    nodes = list(own_nodes(loop.body))
    simple = [n for n in nodes if isinstance(n, ast.stmt) and not hasattr(n, "body")]
    simple = [n for n in simple if not isinstance(n, NO_STEP) and calls.isdisjoint(ast.walk(n))]
    own = len(calls.intersection(nodes))
    return own > 0 and own + len(simple) >= FEWEST_STEPS


def _length(node: ast.expr | None) -> int:
    """How many values stand side by side here, or 0 if that can't be told."""
    if isinstance(node, ast.Tuple) and not any(isinstance(n, ast.Starred) for n in node.elts):
        return len(node.elts)
    return 0


def _fits(call: ast.Call, parameters: ast.arguments) -> bool:
    keywords = {keyword.arg for keyword in call.keywords}
    if None in keywords or any(isinstance(arg, ast.Starred) for arg in call.args):
        return True
    names = [arg.arg for arg in parameters.posonlyargs + parameters.args]
    filled, rest = names[: len(call.args)], names[len(call.args) :]
    needed = names[len(filled) : len(names) - len(parameters.defaults)]
    allowed = {*rest, *(arg.arg for arg in parameters.kwonlyargs)}
    too_many = len(call.args) > len(names) and not parameters.vararg
    unknown = not keywords <= allowed and not parameters.kwarg
    return not too_many and not unknown and keywords >= set(needed)


def _gives_value(function: Function, design: Outline, nothing: tuple[str, ...]) -> bool:
    """Follows `return other()`. `return None` may be a stand-in or no value: it is never wrong."""
    callees, functions = dict(design.calls), [function]
    for each in functions:  # grows
        for value in (statement.value for statement in each.returns if statement.value):
            if isinstance(value, ast.Call) and value in callees:
                functions += [] if callees[value] in functions else [callees[value]]
            elif _head(value) not in nothing:
                return True
    return False


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
