"""The check of main: nothing is left for later, and its loop shows a turn."""

import ast
import re

from autograder.api import block_nodes

from .design import Design, Function
from .findings import Finding, Findings
from .flow import Loop
from .syntax import line_of, name_of, raises_not_implemented
from .variables import unknown_names, unset_names

MIN_STEPS = 3
# What a fault costs, of main's 25 points.
ALL_POINTS = 25
MOST_POINTS = 15
SOME_POINTS = 10

NOT_STEPS = (ast.Break, ast.Continue, ast.Pass, ast.Return, ast.Global)
TO_DO = re.compile(r"\b(TO ?DO|FIXME)\b|^\W*(?i:todo\b|to do:|not implemented)")
LATER = re.compile(r"\b(later|fill in|implement|finish this|goes here)\b", re.IGNORECASE)
MAY_EXIT = re.compile(r"quit|exit|\bend|\bstop", re.IGNORECASE)


def main_is_complete(design: Design) -> Findings:
    """Check that main has no placeholder or unset variable, and has a game loop."""
    main = design.main
    if main is None:
        yield _no_main(design)
        return
    for line in _placeholder_lines(design, main):
        message = "This stands in for code that is missing. main must be complete."
        yield Finding(line, message, SOME_POINTS)
    for name in unknown_names(design, main):
        if not design.is_callee(name):
            yield Finding(name.lineno, f"main uses {name.id}, but never gives it a value.")
    for name in unset_names(main):
        yield Finding(name.lineno, f"main uses {name.id} here before it has given it a value.")

    loops = sorted(_possible_game_loops(main), key=lambda loop: len(_calls_in(design, main, loop)))
    if not loops:
        yield _no_game_loop(design, main)
        return
    # One good loop is enough. If none is, the one with the most calls was meant to be it.
    faults = [fault for loop in loops if (fault := _loop_fault(design, main, loop))]
    if len(faults) == len(loops):
        yield faults[-1]


def _no_main(design: Design) -> Finding:
    message = "There is no function called main."
    for stub in design.stubs:
        if stub.name.lower() == "main":
            return Finding(stub.line, f"{message} Spell it in small letters.", ALL_POINTS)
    return Finding(1, message, ALL_POINTS)


def _placeholder_lines(design: Design, main: Function) -> set[int]:
    """Return the first line of each run of lines that stand in for missing code."""
    comments = design.comments.within(main.node)
    lines = {line for line, text in comments.items() if TO_DO.search(text)}
    for node in main.nodes:
        match node:
            case ast.Expr(ast.Constant(value)) if value is Ellipsis:
                lines.add(node.lineno)
            case ast.Constant(str(text)) if TO_DO.search(text):
                lines.add(node.lineno)
            case ast.Raise() if raises_not_implemented(node):
                lines.add(node.lineno)
            case ast.Pass():
                # Under an `if` it may mean just what it says, so only its comment can tell.
                nearby = (node.lineno - 1, node.lineno)
                lines.update(line for line in nearby if LATER.search(comments.get(line, "")))
    return {line for line in lines if line - 1 not in lines}


def _possible_game_loops(function: Function) -> list[Loop]:
    """Return each `while`, and each `for` that can be left, unlike one that deals ten cards."""
    loops: list[Loop] = []
    for node in function.nodes:
        if isinstance(node, ast.While) or (isinstance(node, ast.For) and _can_be_left(node)):
            loops.append(node)
    return loops


def _can_be_left(loop: ast.For) -> bool:
    return any(isinstance(node, ast.Break | ast.Return) for node in block_nodes(loop.body))


def _no_game_loop(design: Design, main: Function) -> Finding:
    """Return the finding for a main without a loop, which may have it in another function."""
    for stub in design.stubs:
        if stub not in design.reached:
            continue
        for loop in _possible_game_loops(stub):
            if not _loop_fault(design, stub, loop):
                message = (
                    f"This game loop is in {stub.name}. It belongs in main, so that main "
                    "shows what a turn is made of."
                )
                return Finding(loop.lineno, message, MOST_POINTS)
    message = "main has no game loop. It needs a `while` loop that plays the turns."
    return Finding(main.line, message, ALL_POINTS)


def _loop_fault(design: Design, function: Function, loop: Loop) -> Finding | None:
    """Return the worst thing that keeps a loop from being a game loop, or None."""
    flow = design.flow
    if loop in flow.never_entered:
        message = "This loop never starts: it is over before its first round."
        return Finding(loop.lineno, message, ALL_POINTS)
    if loop in flow.dead:
        message = f"This loop never starts, because of line {line_of(flow.dead[loop])}."
        return Finding(loop.lineno, message, ALL_POINTS)
    calls = {call for call in _calls_in(design, function, loop) if call not in flow.dead}
    if not calls or _count_steps(design, loop, calls) < MIN_STEPS:
        message = (
            f"The game loop should show what a turn is made of: {MIN_STEPS} or more steps, "
            "with calls of your own functions among them."
        )
        return Finding(loop.lineno, message, MOST_POINTS if calls else ALL_POINTS)
    if loop in flow.never_repeated:
        message = "This loop never goes round a second time, so every game would have one turn."
        return Finding(loop.lineno, message, SOME_POINTS)
    if loop in flow.endless and not _may_exit(design, function, loop):
        message = (
            "This loop can never end, whatever your functions return: its condition is "
            "always true, and it has no `break` or `return`."
        )
        return Finding(loop.lineno, message, SOME_POINTS)
    return None


def _calls_in(design: Design, function: Function, loop: Loop) -> set[ast.AST]:
    """Return a loop's calls of the design's functions, with those like `moves[choice]()`."""
    body = list(block_nodes(loop.body))
    mentions = design.mentions_in(function, body)
    direct = {design.parents[node] for node, each in mentions if design.gets_called(node, each)}
    calls = [node for node in body if isinstance(node, ast.Call)]
    return {call for call in calls if call in direct or isinstance(call.func, ast.Subscript)}


def _count_steps(design: Design, loop: Loop, calls: set[ast.AST]) -> int:
    """Return how many different steps a loop has: those calls, and other simple statements."""
    steps = list(calls)
    for node in block_nodes(loop.body):
        if _is_step(node) and node not in design.flow.dead and calls.isdisjoint(ast.walk(node)):
            steps.append(node)
    return len({ast.dump(step) for step in steps})


def _is_step(node: ast.AST) -> bool:
    """Return whether a node is a simple statement that does something."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"), [])):
            return False
        case ast.stmt():
            return not hasattr(node, "body") and not isinstance(node, NOT_STEPS)
    return False


def _may_exit(design: Design, function: Function, loop: Loop) -> bool:
    """Return whether a name or a comment suggests that a call in the loop will end the program."""
    body = list(block_nodes(loop.body))
    nodes = list(body)
    texts = []
    for _, callee in design.mentions_in(function, body):
        nodes += callee.nodes
        texts.append(design.comment(callee))
    texts += [name_of(node) for node in nodes if isinstance(node, ast.Call)]
    return any(MAY_EXIT.search(text.replace("_", " ")) for text in texts)
