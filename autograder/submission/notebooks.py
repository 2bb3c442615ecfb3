"""Read the code cells of a Jupyter or Colab notebook as one Python file."""

import json
import re
from bisect import bisect
from dataclasses import dataclass

from autograder.course.source_scan import scan

# A line that only a notebook can run.
COMMAND = re.compile(
    r"\s*([%!?]|\w+\s*=\s*[%!]|[\w.]+\?\??\s*$|pip3? install |get_ipython\(\)"
    r"|(from|import) google\.colab|drive\.mount\(|files\.(upload|download)\().*"
)
# The start of a cell in another language, such as %%bash.
NOT_PYTHON = re.compile(r"\s*%%(?!time|capture|prun|(write)?file .*\.py\b)")


class CellLine(int):
    """A line number that reads "2 of cell 3" in an f-string, so that any message names the cell."""

    words: str

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else self.words


@dataclass(frozen=True)
class Notebook:
    """A notebook's code cells joined into one file, with the way back to each cell."""

    name: str
    code: str
    starts: list[int]  # each cell's first line in `code`; one with no code has the next one's

    def where(self, line: int) -> str:
        """Return the place of a line of `code`, as "game.ipynb, cell 3, line 2"."""
        return "{}, cell {}, line {}".format(self.name, *self._cell_and_line(line))

    def line(self, number: int) -> CellLine:
        """Return the number of a line of `code`, in a form that names its cell."""
        line = CellLine(number)
        line.words = "{1} of cell {0}".format(*self._cell_and_line(number))
        return line

    def _cell_and_line(self, line: int) -> tuple[int, int]:
        cell = bisect(self.starts, line) or 1
        return cell, line - self.starts[cell - 1] + 1


def read_notebook(name: str, text: str) -> Notebook | None:
    """Return the notebook in an .ipynb file's text, or None if that is damaged."""
    lines: list[str] = []
    starts: list[int] = []
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            if source.strip() and not NOT_PYTHON.match(source):
                starts += [len(lines) + 1] * (number - len(starts))
                lines += [*_without_commands(re.split(r"\r\n?|\n", source)), ""]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return Notebook(name, "\n".join(lines).encode(errors="replace").decode(), starts or [1])


def _without_commands(lines: list[str]) -> list[str]:
    """Return a cell's lines with IPython's and Colab's commands blanked out."""
    # A command starts a statement. Inside brackets or quotes, % and ! are Python's own.
    kept = []
    depth = 0
    open_quote = ""  # of a string that goes on from the line before
    continued = False
    for line in lines:
        if not (depth or open_quote or continued) and COMMAND.match(line):
            line = _in_place_of_command(line)
        kept.append(line)
        text = f"{open_quote}{line}\n"
        tokens, code = scan(text)
        open_quote = tokens[-1].quote if tokens and tokens[-1].end == len(text) else ""
        continued = code.endswith("\\\n")
        depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
    return kept


def _in_place_of_command(line: str) -> str:
    """Return the Python that a command times, or else a line that does nothing."""
    indent = line[: len(line) - len(line.lstrip())]
    if timed := re.match(r"\s*%time\s+(.*)", line):
        return indent + timed[1]
    return f"{indent}pass" if indent else ""
