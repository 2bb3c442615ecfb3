"""Read an instructor's examples. Where there are none, let doctests or type hints stand in."""

import ast
import contextlib
import doctest
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from autograder.authoring.generation.oracle import Oracle
from autograder.authoring.generation.values import is_value, text_of
from autograder.authoring.template_stubs import is_script, uses_drawing
from autograder.course.generated import PROGRAM, GeneratedCase, Step
from autograder.course.source_index import Definition, index_of
from autograder.course.text import parse, read_text
from autograder.course.transcripts import read_typed
from autograder.errors import KitError

COMMAND = re.compile(r"(?:\$ *)?(?:(?:python[\d.]*|py) +)?[\w./\\-]+\.py(?: +(.*))?")
# Two values for each type hint. They differ in all that they needn't share.
HINTED: dict[str, list[Any]] = {
    "int": [12, 3],
    "float": [2.5, 20.25],
    "str": ["Hello, world", "kayak"],
    "bool": [True, False],
    "None": [None, None],
}


@dataclass(frozen=True)
class Example:
    """An input that the generator goes by."""

    case: GeneratedCase
    origin: str = ""  # the file that it came from
    output: str | None = None  # the .out file beside it
    is_made_up: bool = False  # from type hints, so that it needn't work
    claims: tuple[str, ...] = ()  # for the call or for each step: "", or such as "result == 2"


class _Variables(ast.NodeTransformer):
    """Puts plain values in place of the names that examples, or the solution, give them."""

    def __init__(self, definitions: dict[str, Definition]) -> None:
        self.definitions = definitions
        self.values: dict[str, ast.expr] = {}

    def take(self, statement: ast.stmt) -> bool:
        """Learn from a statement if it gives a name a plain value, and return whether it does."""
        match statement:
            case ast.Assign(value=ast.Call(ast.Name(name))) if name in self.definitions:
                return False  # the solution's own Fraction, say, and not Python's
            case ast.Assign([ast.Name(name)], value) if is_value(ast.unparse(value)):
                self.values[name] = value
                return True
        return False

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.values.get(node.id, node) if isinstance(node.ctx, ast.Load) else node


def read_examples(paths: list[Path], code: dict[str, str]) -> list[Example]:
    """Return the examples of --examples. `code` has the solution's files, the main one first."""
    trees = {file: parse(source, file) for file, source in code.items()}
    solution = next(iter(trees.values()))
    functions = _function_names(trees)
    files = []
    for path in paths:
        if not path.exists():
            raise KitError(f"There is no file or folder {path}. Check the path.")
        if path.is_dir() and not any(path.glob("*.in")):
            raise KitError(f"{path} has no .in file. Name a file of calls by itself.")
        files += sorted(path.glob("*.in")) if path.is_dir() else [path]
    texts = {path: read_text(path) for path in files if path.suffix.lower() != ".out"}
    solution_code = ast.unparse(solution)
    data_files = _named_in("\n".join([solution_code, *texts.values()]), files)
    examples = []
    for path, text in texts.items():
        if path in data_files:
            continue  # it comes with the examples that name it
        if path.suffix.lower() == ".in":
            golden = path.with_suffix(".out")
            output = read_text(golden) if golden.is_file() else None
            found = [Example(_shown(typed=read_typed(path)), str(path), output)]
        else:
            lines = _with_replies_as_claims(text.split("\n"), functions)
            found = _examples_in(lines, solution, functions, str(path))
        within_reach = [*files, *sorted(path.parent.iterdir())]
        for example in found:
            mentions = f"{solution_code}\n{example.case.input_text}"
            named = _named_in(mentions, within_reach)
            data = {file.name: read_text(file) for file in sorted(named)}
            examples.append(replace(example, case=replace(example.case, files=data)))
    if paths and not examples:
        raise KitError("--examples names no example. Write one call a line, or a .in file.")
    return examples


def _function_names(trees: dict[str, ast.Module]) -> dict[str, str]:
    """Return a case's name for each function, such as cart.total, by the names it may be given."""
    names: dict[str, str] = {}
    for position, (file, tree) in enumerate(trees.items()):
        module = file.removesuffix(".py").replace("/", ".")
        for name, definition in index_of(tree).definitions.items():
            if isinstance(definition, ast.FunctionDef):
                in_full = f"{module}.{name}"
                names[in_full] = in_full if position else name
                names.setdefault(name, names[in_full])
    return names


def _shown(**given: Any) -> GeneratedCase:
    """Return the case of an example with this input."""
    return GeneratedCase(**given, why="an example", visible=True)


def _with_replies_as_claims(lines: list[str], functions: dict[str, str]) -> list[str]:
    """Return lines that were copied from Python's prompt as code alone, each in its place."""
    if not any(line.lstrip().startswith(">>>") for line in lines):
        return lines
    starts = (">>>", "print(", "assert ", *(f"{name}(" for name in functions))
    lines = [line.strip() for line in lines]
    code = [""] * len(lines)
    for number, line in enumerate(lines):
        if line.startswith(starts):
            reply = takewhile(lambda other: not other.startswith(starts), lines[number + 1 :])
            code[number] = _claiming(line.removeprefix(">>>").strip(), "\n".join(reply).strip())
    return code


def _claiming(line: str, reply: str) -> str:
    """Return `f(1) == 2` for `f(1)` and Python's reply `2`. Any other line stays as it is."""
    with contextlib.suppress(SyntaxError):
        expression = ast.unparse(ast.parse(line, mode="eval"))
        if is_value(reply) and not expression.startswith("print("):
            return f"({expression}) == ({ast.unparse(ast.parse(reply))})"
    return line


def _split_claim(statement: ast.stmt) -> tuple[ast.stmt, str]:
    """Return `f(1)` and "result == 2" for `f(1) == 2`, or else the statement and no claim."""
    match statement:
        case ast.Expr(ast.Compare() as test) | ast.Assert(ast.Compare() as test):
            if is_value(ast.unparse(ast.Tuple(test.comparators))) and not isinstance(
                test.left, ast.Name
            ):
                claim = ast.Compare(ast.Name("result"), test.ops, test.comparators)
                return ast.Expr(test.left), ast.unparse(claim)
        case ast.Assert(ast.UnaryOp(ast.Not(), inner)):
            return ast.Expr(inner), "not result"
        case ast.Assert(inner):
            return ast.Expr(inner), "result"
    return statement, ""


def _named_in(text: str, files: list[Path]) -> list[Path]:
    """Return the data files whose names are in a text. Of two with one name, the first counts."""
    named = []
    # The longest first, so that "my data.csv" doesn't name data.csv too.
    for file in sorted(files, key=lambda file: -len(file.name)):
        if file.name not in text or file.suffix in ("", ".py") or not file.is_file():
            continue
        text, mentions = re.subn(rf"(?<![\w-]){re.escape(file.name)}(?!\w)", "", text)
        if mentions:
            named.append(file)
    return named


def _examples_in(
    lines: list[str], solution: ast.Module, functions: dict[str, str], origin: str
) -> list[Example]:
    """Return an example for each call or command in some lines, and one for all the steps."""
    definitions = index_of(solution).definitions
    examples = []
    steps: list[str] = []
    claims: list[str] = []
    variables = _Variables(definitions)
    for statement in solution.body:
        variables.take(statement)
    for number, line in enumerate(lines, 1):
        line = line.strip()
        command = COMMAND.fullmatch(line)
        if command:
            examples.append(Example(_shown(args=shlex.split(command[1] or "")), origin))
            continue
        try:
            statements = ast.parse(line).body
        except SyntaxError as error:
            problem = f"{origin}, line {number}, is not a call such as area(2, 3): {error.msg}."
            raise KitError(f"{problem} A file of typed input must end in .in.") from None
        for statement in statements:
            if variables.take(statement):
                continue
            statement, claim = _split_claim(variables.visit(statement))
            call = _plain_call(statement, functions)
            only_looks = is_value(ast.unparse(statement))  # as `>>> scores` does after a call
            if call:
                examples.append(Example(_shown(call=call), origin, claims=(claim,)))
            elif not only_looks and not isinstance(statement, ast.Import | ast.ImportFrom):
                steps += _as_steps(statement, definitions)
                claims += [""] * (len(steps) - len(claims) - 1) + [claim]
    if steps:
        if "=" not in steps[0].partition("(")[0]:
            known = ", ".join(dict.fromkeys([*definitions, *functions.values()])) or "no function"
            raise KitError(f"{origin}: `{steps[0]}` calls nothing of the solution's: {known}.")
        case = _shown(steps=[Step(step) for step in steps])
        examples.append(Example(case, origin, claims=tuple(claims)))
    return examples


def _plain_call(statement: ast.stmt, functions: dict[str, str]) -> str:
    """Return the text of a call of a function on plain values, or "" for any other statement."""
    node: ast.AST = statement
    # People also write print(f(1)), or assert f(1) == approx(2).
    while True:
        match node:
            case ast.Expr(inner) | ast.Assert(inner) | ast.Compare(inner):
                node = inner
            case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("print"), [inner]):
                node = inner
            case _:
                break
    if not isinstance(node, ast.Call):
        return ""
    name = ast.unparse(node.func)
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    if name in functions and all(is_value(ast.unparse(argument)) for argument in arguments):
        return functions[name] + ast.unparse(node).removeprefix(name)
    return ""


def _as_steps(statement: ast.stmt, definitions: dict[str, Definition]) -> list[str]:
    """Return a statement as steps, naming the object in one like Account(5).deposit(3)."""
    text = ast.unparse(statement)
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Name(name)) if isinstance(definitions.get(name), ast.ClassDef):
                making = ast.unparse(node)
                if text.startswith(making):
                    rest = text.removeprefix(making)
                    made = f"{name.lower()} = {making}"
                    return [made, f"{name.lower()}{rest}"] if rest else [made]
    return [text]


def stand_in_examples(oracle: Oracle) -> list[Example]:
    """Return examples from the reference's doctests and type hints, and a run of a program."""
    tree = oracle.tree(PROGRAM)
    index = index_of(tree)
    functions = _function_names({oracle.file_of(PROGRAM): tree})
    examples = []
    for node in index.nodes:
        if isinstance(node, ast.Module | Definition):
            found = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
            # An option such as SKIP may mean that the reply is not to be taken as it stands.
            lines = [_claiming(each.source, "" if each.options else each.want) for each in found]
            origin = f"the doctests of {getattr(node, 'name', 'the reference')}"
            examples += _examples_in(lines, tree, functions, origin)
    covered = {example.case.subject for example in examples}
    for name, definition in index.definitions.items():
        if name not in covered and name != "main" and not name.startswith("_"):
            examples += [Example(case, is_made_up=True) for case in _from_hints(definition)]
    is_program = is_script(tree) or (uses_drawing(tree) and index.main_guard)
    if _starts_by_itself(tree) or (is_program and not examples):
        examples.append(Example(GeneratedCase(), is_made_up=True))
    return examples


def _starts_by_itself(tree: ast.Module) -> bool:
    """Return whether running a file asks for input."""
    calls = [node for node in index_of(tree).nodes if isinstance(node, ast.Call)]
    asks = any(ast.unparse(call.func) == "input" for call in calls)
    return asks and bool(index_of(tree).main_guard or is_script(tree))


def _from_hints(definition: Definition) -> Iterator[GeneratedCase]:
    """Yield calls of a function, or steps with a class, if their parameters have type hints."""
    if isinstance(definition, ast.FunctionDef):
        for arguments in _hinted_arguments(definition.args.args):
            yield GeneratedCase(call=f"{definition.name}({arguments})")
    elif isinstance(definition, ast.ClassDef):
        variable = definition.name.lower()
        making = [f"{variable} = {definition.name}()"]
        steps = []
        for method in definition.body:
            if not isinstance(method, ast.FunctionDef) or method.decorator_list:
                continue
            hinted = _hinted_arguments(method.args.args[1:])
            if method.name == "__init__":
                making = [f"{variable} = {definition.name}({each})" for each in hinted]
            elif method.name == "__str__":
                steps.append(f"str({variable})")
            elif not method.name.startswith("_"):
                steps += [f"{variable}.{method.name}({each})" for each in hinted]
        if making and steps:
            yield GeneratedCase(steps=[Step(line) for line in [*making, *steps]])


def _hinted_arguments(parameters: list[ast.arg]) -> list[str]:
    """Return two lists of arguments as text, or none if some parameter has no hint that we know."""
    values = [_hinted_values(parameter.annotation) for parameter in parameters]
    if not all(values):
        return []
    first = ", ".join(text_of(each[0]) for each in values)
    # Taking them in turn keeps one number from always being the larger.
    second = [each[(position + 1) % 2] for position, each in enumerate(values)]
    third = [each[position % 2] for position, each in enumerate(values)]
    texts = [first, *(", ".join(map(text_of, args)) for args in (second, third))]
    return list(dict.fromkeys(texts))


def _hinted_values(hint: ast.expr | None) -> list[Any]:
    """Return two values of the type that a hint names, or [] if it is one that we don't know."""
    match hint:
        case ast.Name("list" | "tuple" | "set" as kind):
            return _hinted_values(ast.parse(f"{kind}[int, ...]", mode="eval").body)
        case ast.Name() | ast.Constant(None):
            return HINTED.get(ast.unparse(hint), [])
        case ast.BinOp(left, ast.BitOr(), right):
            sides = [_hinted_values(left), _hinted_values(right)]
            return [side[0] for side in sides] if all(sides) else []
        case ast.Subscript(outer, inner):
            hints = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            return _hinted_containers(ast.unparse(outer).rpartition(".")[2].lower(), hints)
    return []


def _hinted_containers(kind: str, hints: list[ast.expr]) -> list[Any]:
    is_open = ast.unparse(hints[-1]) == "..."
    parts = [_hinted_values(hint) for hint in (hints[:1] if is_open else hints)]
    if not all(parts):
        return []
    if kind == "optional":
        return [parts[0][0], None]
    if kind == "dict":
        table = dict(zip(parts[0], parts[-1], strict=True))
        return [table, dict(list(table.items())[:1])]
    if kind == "tuple" and not is_open:
        return list(zip(*parts, strict=True))
    one, other = parts[0]
    container = {"list": list, "sequence": list, "tuple": tuple, "set": set}.get(kind)
    return [container([one, other, one]), container([other])] if container else []
