"""Read a notebook that was written for otter, whose raw cells open and close blocks of cells."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any

import yaml

from autograder.authoring.notebooks import is_tagged_private
from autograder.authoring.source_notebooks.pieces import (
    WRITE_CODE,
    WRITE_TEXT,
    Piece,
    SourceCell,
    SourceTest,
    code_for_students,
    without_blocks,
    without_markers,
)
from autograder.course.text import parse
from autograder.errors import KitError
from autograder.submission.ipython_syntax import as_python
from autograder.submission.notebooks import Cell

# Where there are no raw cells, as in Colab, a Markdown cell with this fence stands for one.
FENCED = re.compile(r"\A\s*```otter\n(.*)```\s*\Z", re.DOTALL)
BOUNDARY = re.compile(r"# *(BEGIN|END|ASSIGNMENT) (QUESTION|PROMPT|SOLUTION|TESTS|CONFIG)\b", re.I)
# As in otter itself, which drops even a cell that starts with "# Ignore warnings".
IGNORED_CELL = re.compile(r"\s*(## *ignore *##|# *ignore)", re.IGNORECASE)
IGNORED_BLOCK = re.compile(r"(?ims)^[ \t]*# *BEGIN *IGNORE\b.*?# *END *IGNORE\b[^\n]*\n?")
IGNORED_LINE = re.compile(r"(?m)^.*# *IGNORE[ \t]*$\n?")
IGNORED_EDGE = re.compile(r"# *(BEGIN|END) *IGNORE\b", re.IGNORECASE)
HIDDEN = re.compile(r"(?im)^\s*#+ *(BEGIN )?HIDDEN\b")
OLD_QUESTION = re.compile(r"(?m)^```\s*BEGIN QUESTION")
QUOTED_BLOCK = r"""(?ms)^ *["']{{3}} *# *BEGIN {0} *\n(.*?)^ *["']{{3}};? *# *END {0} *$"""
TEST_CONFIG = re.compile(QUOTED_BLOCK.format("TEST CONFIG"))
PROMPT = re.compile(QUOTED_BLOCK.format("PROMPT"))
SEED = re.compile(r"(?m)^.*# *SEED *$\n?")
NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|\w+\d\((.*)\))")


@dataclass
class Question:
    """The cells of one question. Each has its place, for messages."""

    config: dict[str, Any]
    blocks: dict[str, list[tuple[Cell, str]]] = field(default_factory=dict)  # by their names


def is_for_otter(cells: list[Cell]) -> bool:
    """Return whether any cell opens one of otter's questions."""
    is_current = any(_boundary(cell) == ("BEGIN", "QUESTION") for cell in cells)
    if not is_current and any(OLD_QUESTION.search(cell.text) for cell in cells):
        cure = "Give each question, solution and set of tests its raw BEGIN and END cells."
        raise KitError(f"The notebook is in otter's old format. {cure}")
    return is_current


def listed_files(cells: list[Cell], name: str) -> list[str]:
    """Return the `files` of the assignment's config, which students get."""
    configs = [cell for cell in cells if _boundary(cell) == ("ASSIGNMENT", "CONFIG")]
    return [str(file) for cell in configs for file in _yaml(_raw(cell), name).get("files") or []]


def read_otter(cells: list[Cell], name: str) -> Iterator[Piece]:
    """Yield a notebook's cells and tests, in order."""
    question = None
    block = ""  # within the question
    for number, whole in enumerate(cells, 1):
        if IGNORED_CELL.match(whole.text):
            continue
        where = f"{name}, cell {number}"
        cell = _without_ignored_lines(whole, where)
        match _boundary(cell):
            case None if question and block:
                question.blocks.setdefault(block, []).append((cell, where))
            case None:
                if question and question.blocks:  # it comes below the answer, and must stay there
                    question.blocks.setdefault("AFTER", []).append((cell, where))
                else:
                    yield _plain_cell(cell, where)
            case ("ASSIGNMENT", "CONFIG"):
                pass
            case ("BEGIN", "QUESTION") if not question:
                question = Question({"name": f"cell-{number}"} | _yaml(_raw(cell), where))
            case ("END", "QUESTION") if question and not block:
                yield from _question_pieces(question)
                question = None
            case ("BEGIN", opened) if question and not block and opened != "QUESTION":
                block = opened
            case ("END", closed) if closed == block:
                block = ""
            case _:
                raise KitError(f"{where} is out of place. Check the BEGIN and END cells above it.")
    if question:
        raise KitError(f"{name}: close its last question with an `# END QUESTION` cell.")


def _without_ignored_lines(cell: Cell, where: str) -> Cell:
    """Return a cell less the lines that are for its author alone."""
    text = IGNORED_BLOCK.sub("", cell.text)
    if IGNORED_EDGE.search(text):
        raise KitError(f"{where}: give each BEGIN IGNORE its END IGNORE, in the same cell.")
    return replace(cell, text=IGNORED_LINE.sub("", text))


def _question_pieces(question: Question) -> Iterator[Piece]:
    """Yield what follows a question's text."""
    prompts = [_plain_cell(*each) for each in question.blocks.get("PROMPT", [])]
    answers = _answer_cells(question.blocks.get("SOLUTION", []))
    tests = _tests(question)
    if prompts:
        for answer in answers:
            answer.given = None
    cells = [*prompts, *answers]
    if question.config.get("manual"):
        if all(cell.given is None for cell in cells):
            cells.append(SourceCell("markdown", None, WRITE_TEXT))
        first = next(cell for cell in cells if cell.given is not None)
        points = 0 if tests else question.config.get("points")
        if not isinstance(points, int | float):
            points = 1
        first.nbgrader = {"grade_id": str(question.config["name"]), "points": points}
        first.nbgrader |= {"grade": True, "solution": True, "locked": False, "schema_version": 3}
    yield from cells
    yield from (_plain_cell(*each) for each in question.blocks.get("AFTER", []))
    yield from tests


def _plain_cell(cell: Cell, where: str) -> SourceCell:
    """Return a cell that students get, less any solution that is marked in it."""
    text = cell.text
    if is_tagged_private(cell):
        given = None
    elif cell.kind == "code":
        given = _marked_code(text, where) or without_blocks(SEED.sub("", text), where)
    else:
        given = without_blocks(text, where)
    solved = without_markers(PROMPT.sub("", text))
    return SourceCell(cell.kind, solved, given, attachments=cell.saved.get("attachments", {}))


def _marked_code(text: str, where: str) -> str | None:
    """Return a code cell as students get it, or None if it marks no solution."""
    given = code_for_students(SEED.sub("", text), where)
    if given is None:
        return None
    return PROMPT.sub(lambda prompt: prompt[1].rstrip("\n"), given) or WRITE_CODE


def _answer_cells(cells: list[tuple[Cell, str]]) -> list[SourceCell]:
    """Return the cells of a solution block. If none of its code is marked, all of it is cut."""
    code = [(cell.text, where) for cell, where in cells if cell.kind == "code"]
    is_marked = any(_marked_code(text, where) for text, where in code)
    answers = []
    for cell, where in cells:
        if cell.kind != "code":
            answers.append(SourceCell("markdown", None, WRITE_TEXT))
        elif is_marked:
            answers.append(_plain_cell(cell, where))
        else:
            answers.append(SourceCell("code", without_markers(cell.text), WRITE_CODE))
    return answers


def _tests(question: Question) -> list[SourceTest]:
    name = question.config["name"]
    tests = []
    stated = []
    cells = [each for each in question.blocks.get("TESTS", []) if each[0].kind == "code"]
    for number, (cell, where) in enumerate(cells, 1):
        text = cell.text
        found = TEST_CONFIG.search(text)
        config = _yaml(found[1], where) if found else {}
        is_hidden = bool(config.get("hidden") or HIDDEN.search(text) or is_tagged_private(cell))
        code = _test_code(cell, TEST_CONFIG.sub("", text), where)
        tests.append(SourceTest(f"{name} - {number}", code, 0, is_hidden))
        stated.append(config.get("points"))
    try:
        shares = _shared_points(question.config.get("points"), stated)
        for test, points in zip(tests, _in_hundredths(shares), strict=True):
            test.points = points
    except (TypeError, ValueError, KeyError):
        raise KitError(f"The points of question {name} don't fit its tests.") from None
    if tests and question.config.get("all_or_nothing"):
        code = "\n".join(test.code for test in tests)
        whole = SourceTest(str(name), code, sum(shares), any(test.is_hidden for test in tests))
        return [*(SourceTest(each.name, each.code, 0, each.is_hidden) for each in tests), whole]
    return tests


def _shared_points(total: Any, stated: list[Any]) -> list[float]:
    """Return each test's points by otter's rules: those that state none share what is left."""
    if isinstance(total, list):
        return total
    if isinstance(total, dict):
        total = total["each"] * len(stated)
    taken = sum(points or 0 for points in stated)
    if total is None:
        total = taken or 1
    if round(taken - total, 6) > 0:
        raise ValueError(total)
    share = (total - taken) / max(stated.count(None), 1)
    return [share if points is None else points for points in stated]


def _in_hundredths(shares: list[float]) -> list[float]:
    """Round points as scores are, but so that three thirds still make one."""
    totals = [round(total, 2) for total in accumulate(shares, initial=0.0)]
    return [round(after - before, 2) for before, after in pairwise(totals)]


def _test_code(cell: Cell, text: str, where: str) -> str:
    """Return a test cell as asserts. It defines a test function, or its saved output is right."""
    statements = parse(as_python(text), where).body
    if not statements:
        raise KitError(f"{where} is a test with no code. Delete it.")
    lines = [ast.unparse(statement) for statement in statements]
    last = statements[-1]
    if isinstance(last, ast.FunctionDef):
        names = ["globals()" if each.arg == "env" else each.arg for each in last.args.args]
        return "\n".join([*lines, f"{last.name}({', '.join(names)})"])

    printed, shown = _saved_output(cell)
    if isinstance(last, ast.Expr):
        is_claim = isinstance(last.value, ast.Compare)
        if is_claim and shown in ("True", ""):
            lines[-1] = f"assert {lines[-1]}"
        elif _holds_dict_or_set(shown):  # whose order is no part of the answer
            lines[-1] = f"assert ({ast.unparse(last.value)}) == {ast.unparse(ast.parse(shown))}"
        elif shown:
            in_one_line = " ".join(shown.split())
            lines[-1] = f"assert as_shown({ast.unparse(last.value)}) == {in_one_line!r}"
        elif not printed and not cell.saved.get("execution_count") and "assert" not in text:
            cure = "Run the whole notebook, and save it with its output."
            raise KitError(f"{where} is a test whose output says what is right. {cure}")
    if printed:
        lines = ["capsys.readouterr()", *lines]
        lines.append(f"assert capsys.readouterr().out.strip() == {printed!r}")
    return "\n".join(lines)


def _holds_dict_or_set(shown: str) -> bool:
    """Return whether a saved output is a plain value with a dictionary or a set in it."""
    try:
        tree = ast.parse(shown, mode="eval")
        ast.literal_eval(tree)
    except (SyntaxError, ValueError, TypeError):
        return False
    if any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(tree)):
        return False  # Jupyter has cut it short
    return any(isinstance(node, ast.Dict | ast.Set) for node in ast.walk(tree))


def _saved_output(cell: Cell) -> tuple[str, str]:
    """Return what a cell printed, and the value that it showed."""
    printed = ""
    shown = ""
    for output in cell.saved.get("outputs", []):
        if output.get("name") == "stdout":
            printed += "".join(output["text"])
        elif output.get("output_type") == "execute_result":
            shown = "".join(output["data"].get("text/plain", "")).strip()
    if scalar := NUMPY_SCALAR.fullmatch(shown):
        shown = scalar[1] or scalar[2]
    return printed.strip(), shown


def _raw(cell: Cell) -> str:
    """Return a raw cell's text, or "" for any other kind."""
    if cell.kind == "raw":
        return cell.text.strip()
    fenced = FENCED.match(cell.text)
    return fenced[1].strip() if fenced and cell.kind == "markdown" else ""


def _boundary(cell: Cell) -> tuple[str, str] | None:
    found = BOUNDARY.match(_raw(cell))
    return (found[1].upper(), found[2].upper()) if found else None


def _yaml(text: str, where: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise KitError(f"{where}: its settings must be YAML, such as `points: 2`.") from None
