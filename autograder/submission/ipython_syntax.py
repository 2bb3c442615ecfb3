"""Turn a cell as IPython accepts it into Python, line for line.

IPython's own transformer can't do this job: it imports the whole shell, and it drops and joins
lines, so that a traceback couldn't name the cell's. The tests compare the two.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator

from autograder.course.source_scan import scan
from autograder.submission.inside.cells import as_cells
from autograder.submission.inside.stand_ins import RUNNING_MAGICS, WRITING_MAGICS

# As pasted from Python's shell, or from IPython's.
FIRST_PROMPT = re.compile(r">>>|In \[\d+\]:")
PROMPT = re.compile(r"^(>>>|In \[\d+\]:| *\.{3,}:|\.\.\.)( |$)")
CELL_MAGIC = re.compile(r"%%(?P<name>\w+) *(?P<arguments>.*)")
MAX_CELL_MAGICS = 4  # one above the other, as with %%time and %%capture
# Alone in a cell, these work without their %.
AUTOMAGIC = re.compile(r"(pip|conda|cd|ls|pwd|cat|cp|mv|rm|mkdir|matplotlib|run|time|whos?)( |$)")
# These three are matched at the start of a statement, with the text in quotes masked.
COMMAND = re.compile(r"[!%?]|.*\?$")
ASSIGNED_COMMAND = re.compile(r"[^=]+= *(?=!(?!=)|%\w)")
TIMED = re.compile(r"(?P<target>[^=]+= *)?%time +(?=\S)")


def as_python(cell: str, programs: Collection[str] = (), depth: int = 0) -> str:
    """Return a cell as Python with as many lines. A mistake in the cell stays as it is.

    A cell that writes one of the `programs` with %%writefile is taken as that program's code.
    `depth` counts the %% lines that this text is under.
    """
    lines = textwrap.dedent(cell).split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return cell
    first = filled[0]
    lines = _without_margin(lines, lines[first])
    magic = CELL_MAGIC.match(lines[first])
    if magic and depth < MAX_CELL_MAGICS:
        return "\n" * first + _cell_magic(magic, lines[first + 1 :], programs, depth)
    if len(filled) == 1 and _is_automagic(lines[first]):
        lines[first] = "%" + lines[first]
    return "\n".join(_python_lines(lines))


def syntax_error(code: str) -> SyntaxError | None:
    """Return why a cell that `as_python` gave can't be compiled, or None if it can."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            try:  # first as text, since the compiler refuses nesting that would crash ast.parse
                compile(code, "", "exec", dont_inherit=True)
            except SyntaxError:  # it may be something that only a cell may do
                statements = as_cells(ast.parse(code).body, code, set())
                compile(ast.Module(statements, []), "", "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
        except (RecursionError, MemoryError, ValueError):
            return SyntaxError("too many nested levels")
    return None


def commented_out(lines: list[str]) -> list[str]:
    """Return the lines as comments."""
    return [f"# {line}".rstrip() for line in lines]


def _without_margin(lines: list[str], first: str) -> list[str]:
    """Return the lines less the indent of the first, and less any prompts."""
    if FIRST_PROMPT.match(first):
        return [PROMPT.sub("", line) for line in lines]
    if first.lstrip().startswith("#"):
        return lines
    return [line.removeprefix(_indent_of(first)) for line in lines]


def _cell_magic(
    magic: re.Match[str], body: list[str], programs: Collection[str], depth: int
) -> str:
    """Return a cell that starts with %%, as Python."""
    name = magic["name"]
    arguments = magic["arguments"].strip()
    writes_file = name in WRITING_MAGICS
    heading = f"# {magic[0]}"
    if name == "capture" and arguments.isidentifier():
        heading = f"{arguments} = get_ipython().captured  {heading}"
    is_program = writes_file and arguments.removeprefix("-a ") in programs
    if body and (is_program or name in RUNNING_MAGICS):
        return heading + "\n" + as_python("\n".join(body), programs, depth + 1)
    if writes_file:
        text = "\n".join(body).removesuffix("\n") + "\n"
        heading = f"get_ipython().run_cell_magic({name!r}, {arguments!r}, {text!r})"
    return "\n".join([heading, *commented_out(body)])


def _is_automagic(line: str) -> bool:
    """Return whether a cell's only line is a command, and not Python such as `time += 1`."""
    if not AUTOMAGIC.match(line):
        return False
    return bool(re.fullmatch(r"\w+( +-\w+)* *", line) or syntax_error(line))


def _python_lines(lines: list[str]) -> Iterator[str]:
    """Yield each line as Python. Only a statement can be a command: elsewhere, % is Python's."""
    rest = iter(lines)
    for line in rest:
        indent = _indent_of(line)
        code = line.lstrip()
        if timed := TIMED.match(scan(code).masked):
            code = code[: len(timed["target"] or "")] + code[timed.end() :]
        masked = scan(code).masked.rstrip()
        assigned = ASSIGNED_COMMAND.match(masked)
        if not assigned and not COMMAND.match(masked):
            yield from _statement(indent + code, rest)
            continue
        if assigned:
            yield indent + code[: assigned.end()] + _call_for(code[assigned.end() :])
        elif code.startswith("%run "):
            yield indent + _call_for(code)
        else:
            yield f"{indent}pass  # {code}" if indent else f"# {code}"
        while line.endswith("\\") and (following := next(rest, None)) is not None:
            line = following
            yield f"# {line}"


def _statement(line: str, rest: Iterator[str]) -> Iterator[str]:
    """Yield a line of Python, and those of the `rest` that go on with its statement."""
    depth = 0
    open_quote = ""  # of a string that goes on from the line before
    following: str | None = line
    while following is not None:
        yield following
        text = f"{open_quote}{following}\n"
        tokens, code = scan(text)
        open_quote = tokens[-1].quote if tokens and tokens[-1].end == len(text) else ""
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth <= 0 and not open_quote and not code.endswith("\\\n"):
            return
        following = next(rest, None)


def _call_for(command: str) -> str:
    """Return the call that IPython makes of `!ls` or `%pwd`, where the result is needed."""
    if command.startswith("!"):
        return f"get_ipython().getoutput({command[1:]!r})"
    name, _, arguments = command[1:].partition(" ")
    return f"get_ipython().run_line_magic({name!r}, {arguments!r})"


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
