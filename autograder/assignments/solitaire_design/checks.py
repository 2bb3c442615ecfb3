"""The checks of a design's functions, and of the calls of them."""

import ast
import difflib
from collections.abc import Iterable
from functools import cache

from .comments import says_something
from .findings import Finding, Findings, counted
from .outline import Function, Outline
from .syntax import head, names_bound, names_read, own_nodes

FEWEST_FUNCTIONS = 3
MOST_SEARCHES = 50  # for a misspelt name, since each goes through all the functions
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# A name in one of these need not be read when its line is first reached.
GUARDS = (ast.If, ast.IfExp, ast.BoolOp, ast.Match, ast.Try, ast.Lambda, *COMPREHENSIONS)


def several_functions(design: Outline) -> Findings:
    count = len(design.reached.intersection(design.others))
    if count < FEWEST_FUNCTIONS:
        has = f"The design has {counted(len(design.others), 'function')} besides main"
        has += f", but {count} of them can run. It" if count < len(design.others) else ", and"
        line, cost = design.main.line if design.main else 1, 5 * (FEWEST_FUNCTIONS - count)
        yield Finding(line, f"{has} needs at least {FEWEST_FUNCTIONS}.", cost)


def all_reached(design: Outline) -> Findings:
    callers = [function for function in design.all if function in design.reached]
    why = why_not_called(callers, design)
    for function in design.others:
        if function not in design.reached:
            message = f"{function.name} is never called by main, nor by a function that main calls."
            yield why.get(function) or Finding(function.line, f"{message} Call it, or remove it.")


def why_not_called(callers: Iterable[Function | None], design: Outline) -> dict[Function, Finding]:
    """For a function that these callers don't reach: the first place where they seem to."""
    found: dict[Function, Finding] = {}
    for node, function in (pair for caller in callers for pair in design.mentions_in(caller)):
        if cutter := design.flow.dead.get(node):
            why = f"can never run, because of line {getattr(cutter, 'lineno', 0)}"
            found.setdefault(function, Finding(node.lineno, f"This call of {function.name} {why}."))
        found.setdefault(function, _not_a_call(node))
    return found


def _not_a_call(node: ast.expr) -> Finding:
    message = f"This names {head(node)}, but doesn't call it: a call needs round brackets."
    return Finding(node.lineno, message)


def have_parameters(design: Outline) -> Findings:
    if not any(function.parameters for function in design.others):
        message = "None of your functions has a parameter. Give each one the values that it needs."
        yield Finding(design.others[0].line, message)
    for function in [f for f in design.functions.values() if f is not design.main]:
        for name in unknown_names(design, function):
            if not is_called(name, design):
                message = f"{function.name} uses {name.id}, which is not one of its parameters."
                if name.id in design.variables:
                    message += " A function can't see another one's variables."
                yield Finding(name.lineno, message)
        for name in unset_names(function):
            message = f"{function.name} uses {name.id} here before it has a value."
            yield Finding(name.lineno, f"{message} It is not one of its parameters.")


def have_comments(design: Outline) -> Findings:
    first_with: dict[str, Function] = {}
    for function in design.others:
        comment, name = design.comment(function), function.name
        first = first_with.setdefault(comment.lower(), function)
        if not any(map(str.isalpha, comment)):
            message = f"{name} has no comment or docstring that says what it will do."
        elif not says_something(comment, function.node.name):
            message = f"`{comment[:60]}` doesn't say what {name} will do. Describe its job."
        elif first.node.name != function.node.name:
            message = f"{name} has the same comment as {first.name}. Say what this one will do."
        else:
            continue
        yield Finding(function.line, message)


def have_returns(design: Outline) -> Findings:
    for function in design.others:
        if not function.returns:
            used = any(_is_used(call, design) for call in design.calls_of.get(function, []))
            cure = "Its result is used, so return a made-up value of the right kind."
            cure = cure if used else "If it has nothing to give back, end it with `return` alone."
            yield Finding(function.line, f"{function.name} has no `return`. {cure}")


def used_results_exist(design: Outline) -> Findings:
    for call, function in design.calls.items():
        parent = design.parents[call]
        if function not in design.stubs or not _is_used(call, design):
            continue
        if not _gives_value(function, design, nothing=("print",)):
            message = f"This uses the result of {function.name} (line {function.line}), which "
            yield Finding(call.lineno, f"{message}returns no value. Return one of the right kind.")
        elif isinstance(parent, ast.Assign) and (wanted := _length(parent.targets[0])):
            lengths = {_length(each.value) for each in function.returns} - {0, wanted}
            for length in sorted(lengths):
                message = f"This expects {wanted} values, but {function.name} returns {length}."
                yield Finding(call.lineno, message)


def calls_match(design: Outline) -> Findings:
    nearest = cache(lambda name: difflib.get_close_matches(name, design.functions, 1, 0.8))
    for function in design.all:
        last = design.functions[function.name]
        if last is not function and last.outer is function.outer and not last.decorators:
            message = f"{function.name} is defined again on line {last.line}. Keep only one."
            yield Finding(function.line, message)
        for name in unknown_names(design, function):
            if is_called(name, design):
                close = nearest(name.id) if nearest.cache_info().currsize < MOST_SEARCHES else []
                cure = f"The nearest name is {close[0]}." if close else "Write a stub for it."
                yield Finding(name.lineno, f"{name.id} is called here, but has no `def`. {cure}")
        for node, named in design.mentions_in(function):
            certain = isinstance(node, ast.Name) or isinstance(design.parents[node], ast.Expr)
            if certain and named in design.reached and not design.is_called(node, named):
                yield _not_a_call(node)
    for call, function in design.calls.items():
        header = f"{function.name}({', '.join(function.parameters)}) on line {function.line}"
        if not _fits(call, function.node.args, _implied(call, function, design)):
            given = counted(len(call.args) + len(call.keywords), "argument")
            given += " besides the object itself" * _implied(call, function, design)
            yield Finding(call.lineno, f"This call, with {given}, doesn't match {header}.")
        elif crossed := _crossed(call, function, design):
            yield Finding(
                call.lineno, f"This call has {crossed} the other way round from {header}."
            )


def results_are_kept(design: Outline) -> Findings:
    for call, function in design.calls.items():
        dropped = isinstance(design.parents[call], ast.Expr) and function in design.stubs
        if dropped and _gives_value(function, design, nothing=("print", "None")):
            message = f"{function.name} returns a value, but this call throws it away. "
            message += "Keep it in a variable, or use `return` with no value."
            yield Finding(call.lineno, message)


def unknown_names(design: Outline, function: Function) -> list[ast.Name]:
    """The first use of each name that nothing gives a value."""
    names = [name for name in names_read(function.nodes) if name.id not in design.known]
    if "*" in design.known:  # it may have brought any name, but hardly another function's own
        names = [name for name in names if name.id in design.variables]
    return list({name.id: name for name in names[::-1] if not function.has(name.id)}.values())


def unset_names(function: Function) -> list[ast.Name]:
    """Variables that are read above every line that sets them, or set only as in `turns += 1`."""
    circular: list[ast.Name] = []
    for node in function.nodes:
        match node:
            case ast.AugAssign(ast.Name() as name):
                circular.append(name)
            case ast.Assign([ast.Name() as name], value):
                inside = list(own_nodes([value]))
                read = {each.id for each in names_read(inside)} - names_bound(inside)
                circular += [name] * (name.id in read)
    proper = names_bound(set(function.nodes) - set(circular))
    proper |= {*function.parameters, *function.shared}
    unset = [name for name in circular if name.id not in proper]
    guarded = set(own_nodes(node for node in function.nodes if isinstance(node, GUARDS)))
    first_set = dict.fromkeys(function.parameters, 0)
    for node in sorted(function.nodes, key=lambda node: getattr(node, "lineno", 0)):
        for bound in names_bound([node]):
            first_set.setdefault(bound, getattr(node, "lineno", 0))
    for name in names_read(node for node in function.nodes if node not in guarded):
        if name.id in function.variables and name.lineno < first_set[name.id]:
            unset.append(name)
    return list({name.id: name for name in sorted(unset, key=lambda n: -n.lineno)}.values())


def is_called(name: ast.Name, design: Outline) -> bool:
    parent = design.parents[name]
    return isinstance(parent, ast.Call) and parent.func is name


def _is_used(call: ast.Call, design: Outline) -> bool:
    return not isinstance(design.parents[call], ast.Expr | ast.Return | ast.Lambda)


def _implied(call: ast.Call, function: Function, design: Outline) -> bool:
    """Whether Python fills in the first parameter."""
    if not function.owner or "staticmethod" in function.decorators:
        return False
    on_class = (
        isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) in design.classes
    )
    return not on_class or "classmethod" in function.decorators


def _crossed(call: ast.Call, function: Function, design: Outline) -> str:
    """Two arguments that each have the other's parameter's name, in every call."""
    names = function.parameters[_implied(call, function, design) :]

    def given(call: ast.Call) -> dict[str, str]:
        return dict(zip(names, (getattr(arg, "id", "") for arg in call.args), strict=False))

    for name, other in given(call).items():
        everywhere = map(given, design.calls_of[function])
        if name != other and all((g.get(name), g.get(other)) == (other, name) for g in everywhere):
            return f"{other} and {name}"
    return ""


def _length(node: ast.expr | None) -> int:
    """How many values stand side by side here, or 0 if that can't be told."""
    if isinstance(node, ast.Tuple) and not any(isinstance(n, ast.Starred) for n in node.elts):
        return len(node.elts)
    return 0


def _fits(call: ast.Call, parameters: ast.arguments, implied: bool) -> bool:
    keywords = {keyword.arg for keyword in call.keywords}
    if None in keywords or any(isinstance(arg, ast.Starred) for arg in call.args):
        return True
    names = [arg.arg for arg in parameters.posonlyargs + parameters.args]
    given = len(call.args) + implied
    filled, rest = names[:given], names[given:]
    needed = names[len(filled) : len(names) - len(parameters.defaults)]
    allowed = {*rest, *(arg.arg for arg in parameters.kwonlyargs)}
    too_many = given > len(names) and not parameters.vararg
    unknown = not keywords <= allowed and not parameters.kwarg
    return not too_many and not unknown and keywords >= set(needed)


def _gives_value(function: Function, design: Outline, nothing: tuple[str, ...]) -> bool:
    """Follows `return other()`. `return None` may be a stand-in or no value: it is never wrong."""
    callees, functions = design.calls, [function]
    for each in functions:  # grows
        for value in (statement.value for statement in each.returns if statement.value):
            if isinstance(value, ast.Call) and value in callees:
                functions += [] if callees[value] in functions else [callees[value]]
            elif head(value) not in nothing:
                return True
    return False
