"""Edits of whole lines: remove them, indent them, move them, add one."""

import ast
import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from autograder.repair.advice import Advice
from autograder.repair.edits.block import Block, Rewrite, is_compound, is_elif
from autograder.repair.edits.kinds import of_block
from autograder.repair.edits.printed_text import missing_prints
from autograder.repair.edits.site import LOOPS, NUMBERS, SEQUENCES, Site
from autograder.repair.edits.statements import JUMPS, possible_results

OTHER_KEYWORDS = {"if": ["elif", "while"], "elif": ["if", "else"], "while": ["if"]}


@of_block
def remove_statement(block: Block) -> Iterator[Rewrite]:
    """Yield edits that remove one statement."""
    site = block.site
    left_behind = block.new_lines("pass") if len(block.body) == 1 else []
    for node in block.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.Pass):
            continue
        cost = 3.5 if is_compound(node) else 2.25
        advice = Advice.EXTRA
        if site.context.has_stray_print and site.text(node).startswith("print("):
            cost = 0.5  # before any edit that only makes it print nothing
            advice = Advice.STRAY
        line = node.lineno
        yield Rewrite(cost, advice, line, node.end_lineno, left_behind, line, line)


@of_block
def remove_branching(block: Block) -> Iterator[Rewrite]:
    """Yield edits that remove an `else`, or run the body of an `if` whatever its condition."""
    for node in block.body:
        if not isinstance(node, ast.If):
            continue
        line = node.lineno
        last = node.end_lineno or line
        if else_line := block.else_line(node):
            yield Rewrite(3, Advice.EXTRA, else_line, last, [], else_line, line)
        if not node.orelse and node.body[0].lineno > line:
            body = block.shifted(line + 1, last, block.site.margin(node.body[0]), block.margin)
            yield Rewrite(3.5, Advice.EXTRA, line, last, body, line, line)


@of_block
def dedent(block: Block) -> Iterator[Rewrite]:
    """Yield edits that move the end of a block out, to after a statement that it is part of."""
    block_end = block.body[-1].end_lineno
    outers = [node for node in block.enclosing if isinstance(node, ast.stmt)][:4]
    else_line = block.else_line(block.owner)
    is_else = bool(else_line) and block.body is block.owner.orelse
    for position, node in enumerate(block.body):
        first = node.lineno
        left_behind = []
        if position == 0 and is_else:
            first = else_line  # the `else:` goes, as nothing is left under it
        elif position == 0:
            left_behind = block.new_lines("pass")
        further_statements = len(block.body) - position - 1
        for depth, outer in enumerate(outers):
            if is_elif(outer, block.site):
                continue
            outer_end = outer.end_lineno or block_end
            passed_over = block.lines(block_end + 1, outer_end)
            moved = block.shifted(node.lineno, block_end, block.margin, block.site.margin(outer))
            cost = 1.5 + depth / 2 + further_statements / 4
            if passed_over:
                cost += 1
            if left_behind:
                cost += 1
            lines = left_behind + passed_over + moved
            yield Rewrite(cost, Advice.INDENT, first, outer_end, lines, node.lineno, outer.lineno)


@of_block
def change_keyword(block: Block) -> Iterator[Rewrite]:
    """Yield edits that exchange `if`, `elif`, `else` and `while`."""
    for node in block.body:
        for branch in _branches(node, block):
            line = branch.lineno
            header = block.site.source.lines[line - 1]
            keyword = re.findall(r"\w+", header)[0]
            for other in OTHER_KEYWORDS.get(keyword, []):
                new = header.replace(keyword, other, 1)
                if other == "else":
                    new = block.margin + "else:"
                yield Rewrite(2.5, Advice.BRANCH, line, line, [new], line, block.entry_line)


def _branches(node: Any, block: Block) -> Iterator[ast.If | ast.While]:
    """Yield an `if` or `while`, and each `elif` that follows it."""
    while isinstance(node, ast.If | ast.While):
        yield node
        if not node.orelse or block.else_line(node):
            return
        node = node.orelse[0]


@of_block
def indent(block: Block) -> Iterator[Rewrite]:
    """Yield edits that move up to five statements into the statement before them."""
    needs = block.body[0].lineno
    for position in range(1, len(block.body)):
        first = block.body[position].lineno
        for final in block.body[position : position + 5]:
            cost = 2 if final.lineno == first else 2.5
            for depth, margin in enumerate(_closing_margins(block.body[position - 1], block.site)):
                if len(margin) > len(block.margin) and not margin.strip():
                    last = final.end_lineno
                    lines = block.shifted(first, last, block.margin, margin)
                    yield Rewrite(cost + depth / 2, Advice.INDENT, first, last, lines, first, needs)


def _closing_margins(statement: Any, site: Site) -> Iterator[str]:
    """Yield the margin of each block that ends where a statement does, from the outside in."""
    while is_compound(statement) and not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        last_block = getattr(statement, "orelse", None) or statement.body
        statement = last_block[-1]
        yield site.margin(statement)


@of_block
def reorder(block: Block) -> Iterator[Rewrite]:
    """Yield edits that move a statement up or down its block, past at most three others."""
    for position, node in enumerate(block.body):
        line = node.lineno
        last = node.end_lineno
        moved = block.lines(line, last)
        for distance, earlier in enumerate(reversed(block.body[max(0, position - 3) : position])):
            top = earlier.lineno
            lines = moved + block.lines(top, line - 1)
            yield Rewrite(2.75 + distance / 2, Advice.ORDER, top, last, lines, line, top)
        # Moving it down past one is the same as moving that one up.
        for later in block.body[position + 2 : position + 4]:
            lines = block.lines(last + 1, later.end_lineno) + moved
            yield Rewrite(3.25, Advice.ORDER, line, later.end_lineno, lines, line, line)


@of_block
def move_before_loop(block: Block) -> Iterator[Rewrite]:
    """Yield edits that move an assignment or an `if` out of a loop, to just before it."""
    if len(block.body) == 1:
        return
    movable = [node for node in block.body if isinstance(node, ast.Assign | ast.If)]
    loops = [outer for outer in block.enclosing if isinstance(outer, LOOPS)]
    for node, loop in product(movable, loops):
        last = node.end_lineno or node.lineno
        lines = block.shifted(node.lineno, last, block.margin, block.site.margin(loop))
        lines += block.lines(loop.lineno, node.lineno - 1)
        yield Rewrite(2.5, Advice.ORDER, loop.lineno, last, lines, node.lineno, loop.lineno)


@of_block
def move_into_loop(block: Block) -> Iterator[Rewrite]:
    """Yield edits that move an assignment to the start of a later loop's body."""
    for position, node in enumerate(block.body):
        if not isinstance(node, ast.Assign):
            continue
        line = node.lineno
        last = node.end_lineno or line
        for loop in block.body[position + 1 :]:
            if isinstance(loop, LOOPS):
                header_end = loop.body[0].lineno - 1
                lines = block.lines(last + 1, header_end)
                lines += block.shifted(line, last, block.margin, block.site.margin(loop.body[0]))
                yield Rewrite(2.75, Advice.ORDER, line, header_end, lines, line, line)


@of_block
def add_test_for_empty(block: Block) -> Iterator[Rewrite]:
    """Yield edits that start a function by returning at once if an argument is empty."""
    site = block.site
    if not _is_function_body(block):
        return
    for name in site.parameters:
        if site.may_be(name, SEQUENCES | {"dict", "set"}):
            for value in ("0", "[]", name, "False", "True", "None", '""', "-1"):
                statement = f"if len({name}) == 0:\n\treturn {value}"
                rewrite = block.with_first(2.75, Advice.EMPTY, statement)
                yield rewrite._replace(line=_first_use(name, site))


@of_block
def add_initial_value(block: Block) -> Iterator[Rewrite]:
    """Yield edits that start a function by giving a value to a variable that may lack one."""
    site = block.site
    if not _is_function_body(block):
        return
    assigned = {site.text(node.targets[0]) for node in site.body if isinstance(node, ast.Assign)}
    lengths = [f"len({name})" for name in site.parameters if site.may_be(name, SEQUENCES)]
    for name in dict.fromkeys(node.id for node in site.names):
        if name in assigned or name in site.parameters:
            continue
        if name in site.variables or name not in site.known_names:
            for value in ("0", "[]", '""', "False", "True", "1", "-1", "()", *lengths):
                rewrite = block.with_first(2.75, Advice.UNSET, f"{name} = {value}")
                yield rewrite._replace(line=_first_use(name, site))


@of_block
def add_final_return(block: Block) -> Iterator[Rewrite]:
    """Yield edits that end a function with a `return`."""
    final = block.body[-1]
    if _is_function_body(block) and not isinstance(final, ast.Return):
        for cost, value in possible_results(block.site):
            yield block.with_after(final, cost - 0.25, Advice.END, f"return {value}")


@of_block
def add_else_to_loop(block: Block) -> Iterator[Rewrite]:
    """Yield edits that return something when a loop never reaches its `break`."""
    site = block.site
    if not site.is_function:
        return
    for node in block.body:
        if isinstance(node, LOOPS) and not node.orelse and "break" in site.text(node):
            for cost, value in possible_results(site):
                statement = f"else:\n\treturn {value}"
                yield block.with_after(node, cost + 0.5, Advice.NO_BREAK, statement)


@of_block
def add_missing_step(block: Block) -> Iterator[Rewrite]:
    """Yield edits that add a statement at each place in a block where it could run."""
    site = block.site
    final = block.body[-1]
    steps = [
        *_flow_steps(block),
        *_repeated_steps(block),
        *_list_steps(site),
        *_call_steps(site),
        *missing_prints(site),
    ]
    for cost, statement in steps:
        leaves_block = statement.startswith(("return", "break", "sys.exit", "raise"))
        if not leaves_block or isinstance(final, ast.Pass):
            yield block.with_first(cost + 0.05, Advice.BEFORE, statement)
        predecessors = [final] if leaves_block else block.body
        for node in predecessors:
            if not isinstance(node, JUMPS):
                yield block.with_after(node, cost, Advice.AFTER, statement)


def _flow_steps(block: Block) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, statements that end a loop or a function."""
    site = block.site
    loops = [node for node in block.enclosing if isinstance(node, LOOPS)]
    if loops and isinstance(block.owner, ast.If):
        yield 3, "break"
    if any(isinstance(loop, ast.While) for loop in loops):
        counted = {site.text(loop.target) for loop in loops if isinstance(loop, ast.For)}
        for name in site.variables_of(NUMBERS):
            if name not in counted:  # a `for` does its own counting
                yield 3.25, f"{name} += 1"
                yield 3.25, f"{name} -= 1"
    if block.enclosing and site.is_function:
        for cost, value in possible_results(site):
            if cost < 2.5:
                yield cost + 2, f"return {value}"


def _repeated_steps(block: Block) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, statements that the student has shown they know."""
    site = block.site
    for node in site.statements:
        if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Raise):
            yield 4, site.text(node)
    if "sys" in site.context.global_names and block.enclosing:
        yield 4, "sys.exit(1)"


def _list_steps(site: Site) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, statements that change a list."""
    for name in site.lists:
        for method in ("pop", "clear", "reverse", "sort"):
            yield 4.25, f"{name}.{method}()"
        for other in site.variables:
            if other not in site.lists:
                yield 4.25, f"{name}.append({other})"
                yield 4.25, f"{name}.remove({other})"
            elif other != name:
                yield 4.5, f"{name}.extend({other})"
                yield 4.5, f"{name}.append({other}.pop())"


def _call_steps(site: Site) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, calls of other functions with at most one argument to guess."""
    for function, parameters in site.context.functions.items():
        if not parameters or function == getattr(site.scope, "name", ""):
            continue
        choices = [[name] if name in site.variables else site.variables for name in parameters]
        guessed = [names for names in choices if len(names) > 1]
        if len(guessed) <= 1:
            for arguments in islice(product(*choices), 6):
                yield 4.5, f"{function}({', '.join(arguments)})"


def _is_function_body(block: Block) -> bool:
    return block.site.is_function and not block.enclosing


def _first_use(name: str, site: Site) -> int:
    """Return the first line that uses a variable, or else the site's first."""
    lines = [node.lineno for node in site.names if node.id == name]
    return min(lines, default=site.body[0].lineno)
