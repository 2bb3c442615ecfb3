"""The checks of main: nothing is left for later, and its loop shows a turn."""

import ast
import re

from .checks import is_called, unknown_names, unset_names
from .findings import Finding, Findings
from .flow import Loop
from .outline import Function, Outline
from .syntax import head, is_unwritten, own_nodes

FEWEST_STEPS = 3
ALL, MOST, SOME = 25, 15, 10  # of main's points
NO_STEP = (ast.Break, ast.Continue, ast.Pass, ast.Return, ast.Global)
TO_DO = re.compile(r"\b(TO ?DO|FIXME)\b|^\W*(?i:todo\b|to do:|not implemented)")
LATER = re.compile(r"\b(later|fill in|implement|finish this|goes here)\b", re.I)
MAY_EXIT = re.compile(r"quit|exit|\bend|\bstop", re.I)


def main_is_complete(design: Outline) -> Findings:
    if not (main := design.main):
        alike = [f for f in design.others if f.name.lower() == "main"]
        line, cure = (alike[0].line, " Spell it in small letters.") if alike else (1, "")
        yield Finding(line, f"There is no function called main.{cure}", ALL)
        return
    for line in _placeholders(design, main):
        yield Finding(line, "This stands in for code that is missing. main must be complete.", SOME)
    for name in unknown_names(design, main):
        if not is_called(name, design):
            yield Finding(name.lineno, f"main uses {name.id}, but never gives it a value.")
    for name in unset_names(main):
        yield Finding(name.lineno, f"main uses {name.id} here before it has given it a value.")
    if not (loops := _loops(main)):
        yield _no_loop(design, main)
        return
    loops.sort(key=lambda loop: len(_calls(loop, design, main)))
    faults = [_loop_fault(loop, design, main) for loop in loops]
    if all(faults) and faults[-1]:
        yield faults[-1]


def _placeholders(design: Outline, main: Function) -> set[int]:
    comments = dict(design.comments.within(main.node))
    lines = {line for line, text in comments.items() if TO_DO.search(text)}
    for node in main.nodes:
        match node:
            case ast.Expr(ast.Constant(value)) if value is Ellipsis:
                lines.add(node.lineno)
            case ast.Constant(str(text)) if TO_DO.search(text):
                lines.add(node.lineno)
            case ast.Raise() if is_unwritten(node):
                lines.add(node.lineno)
            case ast.Pass(lineno=line):  # under an `if`, it may mean just what it says
                lines |= {near for near in (line - 1, line) if LATER.search(comments.get(near, ""))}
    return {line for line in lines if line - 1 not in lines}


def _loops(function: Function) -> list[Loop]:
    """A `for` loop that deals ten cards is not the game loop. One that can be left may be."""
    return [
        loop
        for loop in function.nodes
        if isinstance(loop, ast.While)
        or (
            isinstance(loop, ast.For)
            and any(isinstance(node, ast.Break | ast.Return) for node in own_nodes(loop.body))
        )
    ]


def _no_loop(design: Outline, main: Function) -> Finding:
    for other in design.others:
        for loop in _loops(other) if other in design.reached else []:
            if not _loop_fault(loop, design, other):
                message = f"This game loop is in {other.name}. It belongs in main, so that main "
                return Finding(loop.lineno, f"{message}shows what a turn is made of.", MOST)
    message = "main has no game loop. It needs a `while` loop that plays the turns."
    return Finding(main.line, message, ALL)


def _loop_fault(loop: Loop, design: Outline, main: Function) -> Finding | None:
    flow, line = design.flow, loop.lineno
    if loop in flow.never:
        return Finding(line, "This loop never starts: it is over before its first round.", ALL)
    if cutter := flow.dead.get(loop):
        message = f"This loop never starts, because of line {getattr(cutter, 'lineno', 0)}."
        return Finding(line, message, ALL)
    calls = {call for call in _calls(loop, design, main) if call not in flow.dead}
    if not calls or _steps(loop, calls, design) < FEWEST_STEPS:
        message = f"The game loop should show what a turn is made of: {FEWEST_STEPS} or more steps"
        message += ", with calls of your own functions among them."
        return Finding(line, message, MOST if calls else ALL)
    if loop in flow.once:
        message = "This loop never goes round a second time, so every game would have one turn."
        return Finding(line, message, SOME)
    if loop in flow.endless and not _may_exit(loop, design, main):
        message = "This loop can never end, whatever your functions return: its condition is "
        return Finding(line, f"{message}always true, and it has no `break` or `return`.", SOME)
    return None


def _calls(loop: Loop, design: Outline, main: Function) -> set[ast.AST]:
    """Where its body uses the design's functions. A call through a table is one too."""
    body = list(own_nodes(loop.body))
    mentions = design.mentions_in(main, body)
    direct = {design.parents[node] for node, f in mentions if design.is_called(node, f)}
    calls = [node for node in body if isinstance(node, ast.Call)]
    return {call for call in calls if call in direct or isinstance(call.func, ast.Subscript)}


def _steps(loop: Loop, calls: set[ast.AST], design: Outline) -> int:
    """A step is a call of one of the design's functions, or a simple statement without one."""
    steps = list(calls)
    for node in own_nodes(loop.body):
        simple = isinstance(node, ast.stmt) and not hasattr(node, "body")
        idle = isinstance(node, NO_STEP) or node in design.flow.dead or _does_nothing(node)
        if simple and not idle and calls.isdisjoint(ast.walk(node)):
            steps.append(node)
    return len(set(map(ast.dump, steps)))


def _does_nothing(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"), [])):
            return True
    return False


def _may_exit(loop: Loop, design: Outline, main: Function) -> bool:
    """Whether a function that it calls may one day end the program."""
    body = list(own_nodes(loop.body))
    called = {function for _, function in design.mentions_in(main, body)}
    texts = [head(node) for node in body if isinstance(node, ast.Call)]
    texts += [design.comment(function) for function in called]
    texts += [head(node) for f in called for node in f.nodes if isinstance(node, ast.Call)]
    return any(MAY_EXIT.search(text.replace("_", " ")) for text in texts)
