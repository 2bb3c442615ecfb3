"""Read the code cells of a Jupyter or Colab notebook as one Python file."""

import json
import re
from bisect import bisect
from dataclasses import dataclass

COMMAND = re.compile(
    r"\s*([%!?]|\w+\s*=\s*[%!]|[\w.]+\?\??\s*$|pip3? install |get_ipython\(\)"
    r"|(from|import) google\.colab|drive\.mount\(|files\.(upload|download)\().*"
)
NOT_PYTHON = re.compile(r"\s*%%(?!time|capture|prun|(write)?file .*\.py\b)")
TOKEN = re.compile(r"""\\.?|\"\"\"|'''|["'#()\[\]{}]""")


class CellLine(int):
    """A line number that reads "2 of cell 3" in an f-string, so that any message names the cell."""

    words: str

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else self.words


@dataclass(frozen=True)
class Notebook:
    name: str
    code: str
    starts: list[int]  # each cell's first line in `code`; one with no code has the next one's

    def where(self, line: int) -> str:
        return "{}, cell {}, line {}".format(self.name, *self._cell_and_line(line))

    def line(self, number: int) -> CellLine:
        line = CellLine(number)
        line.words = "{1} of cell {0}".format(*self._cell_and_line(number))
        return line

    def _cell_and_line(self, line: int) -> tuple[int, int]:
        cell = bisect(self.starts, line) or 1
        return cell, line - self.starts[cell - 1] + 1


def read_notebook(name: str, text: str) -> Notebook | None:
    """None if it is damaged."""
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
    """A command starts a statement. Inside brackets or quotes, % and ! are Python's own."""
    kept, depth, quote, continued = [], 0, "", False
    for line in lines:
        if not (depth or quote or continued) and COMMAND.match(line):
            indent = line[: len(line) - len(line.lstrip())]
            timed = re.match(r"\s*%time\s+(.*)", line)
            line = indent + timed[1] if timed else indent + "pass" if indent else ""
        kept.append(line)
        continued = False
        for token in TOKEN.findall(line):
            continued = token == "\\"
            if quote:
                quote = "" if token.startswith(quote) else quote
            elif token == "#":
                break
            elif token[0] in "\"'":
                quote = token
            else:
                depth = max(0, depth + (token in "([{") - (token in ")]}"))
        if len(quote) == 1 and not continued:
            quote = ""
    return kept
