"""A score sheet for a terminal. Colour and symbols are extras that carry no meaning alone."""

import os
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import TextIO

from autograder.results.causes import followers
from autograder.results.sheet import Result, ScoreSheet
from autograder.results.views import words

WIDTH = 80
MAX_FOLLOWERS = 3
GREEN, RED, BOLD = "32", "31", "1"

Warn = Callable[[list[str]], None]


@dataclass(frozen=True)
class Style:
    colour: bool = False
    symbols: bool = True

    @classmethod
    def of(cls, stream: TextIO) -> "Style":
        # The old Windows console shows neither colour codes nor ticks.
        modern = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        wanted = wanted and "idlelib" not in sys.modules  # IDLE claims to be a terminal
        unicode = (stream.encoding or "").lower().replace("-", "") == "utf8"
        return cls(modern and wanted and stream.isatty(), modern and unicode)

    def paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text

    def mark(self, passed: bool) -> str:
        signs = ("✗", "✓") if self.symbols else ("FAIL", "ok  ")
        return self.paint(signs[passed], GREEN if passed else RED)


def ignore(warnings: list[str]) -> None:
    """They are for staff, so a student's commands pass over them."""


def say(text: str, stream: TextIO | None = None) -> None:
    """Print, spelling out whatever the console's encoding lacks."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def feedback(sheet: ScoreSheet, replay: str, style: Style, everything: bool = False) -> str:
    """`replay` is the command that a case's name is added to."""
    results = sheet.results
    sections = [style.paint(sheet.title, BOLD)]
    sections += [wrapped(note) for note in words.notes_of(sheet, results)]
    if sheet.interrupted:
        sections.append(wrapped(words.interruption(sheet)))
    elif sheet.problem:
        sections.append(f"{style.mark(False)} No test could run.\n{wrapped(sheet.problem, 4)}")
    elif everything:
        sections.append("\n".join(_detailed(result, replay, style) for result in results))
    else:
        sections += [_problem(cause, results, replay, style) for cause in words.causes_of(results)]
        sections.append(_passes(sheet, style))
    return "\n\n".join(filter(None, sections))


def answers(sheet: ScoreSheet) -> str:
    parts = [f"{heading}\n{wrapped(text, 4)}" for heading, text in sheet.answers.items()]
    return "For staff to read\n\n" + "\n\n".join(parts) if parts else ""


def closing(sheet: ScoreSheet, style: Style, label: str = "Score") -> str:
    causes = [] if sheet.problem or sheet.interrupted else words.causes_of(sheet.results)
    score = "none yet" if sheet.interrupted else words.out_of(sheet.results)
    line = style.paint(f"{label}: {score}", BOLD)
    if len(causes) > 1:
        line += f"\nThere are {len(causes)} things to fix. Start with the one at the top."
    elif causes:
        line += "\nThere is 1 thing to fix, shown at the top."
    return line


def wrapped(text: str, indent: int = 0) -> str:
    """Wrap sentences. Code and screens, which are indented, stay on their line."""
    wrapper = textwrap.TextWrapper(WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    rows = []
    for line in words.printable(text).split("\n"):
        as_it_is = line.startswith(" ") or len(line) <= WIDTH - indent
        rows += [line] if as_it_is else wrapper.wrap(line)
    return textwrap.indent("\n".join(rows), " " * indent)


def _row(title: str, results: list[Result], style: Style) -> str:
    score = words.out_of(results) if any(result.max_score for result in results) else ""
    room = WIDTH - len(score) - (3 if style.symbols else 6)
    return f"{style.mark(results[0].passed)} {title:<{room}} {score}".rstrip()


def _title(result: Result, title: str = "") -> str:
    return ("" if result.visible else "[hidden] ") + (title or result.title)


def _detailed(result: Result, replay: str, style: Style) -> str:
    command = textwrap.indent(words.printable(words.replay_line(result, replay)), "    ")
    lines = [_row(_title(result), [result], style), wrapped(result.message, 4), command]
    return "\n".join(filter(None, lines))


def _problem(cause: Result, results: list[Result], replay: str, style: Style) -> str:
    lines = [_detailed(cause, replay, style)]
    if others := followers(cause, results):
        lines.append(wrapped(words.fix_first(cause, results), 4))
        lines += [f"      - {_title(other)}" for other in others[:MAX_FOLLOWERS]]
        if len(others) > MAX_FOLLOWERS:
            lines.append(f"      - and {len(others) - MAX_FOLLOWERS} more")
    return "\n".join(lines)


def _passes(sheet: ScoreSheet, style: Style) -> str:
    """Beside failures, passes share one line. Otherwise the cases of one test do."""
    groups: dict[str, list[Result]] = {}
    for result in sheet.results:
        if result.passed:
            test = result.test if sheet.passed else ""
            groups.setdefault(result.name if result.message else test, []).append(result)
    rows = []
    for name, group in groups.items():
        if not name:
            rows.append(_row(words.counted(len(group), "other test") + " passed", group, style))
        elif len(group) > 1:
            title = f"{_title(group[0], group[0].test_title)} ({len(group)} cases)"
            rows.append(_row(title, group, style))
        else:
            rows.append(_detailed(group[0], "", style))
    return "\n".join(rows)
