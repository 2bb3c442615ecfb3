"""A score sheet for a terminal. Colour and symbols are extras that carry no meaning alone."""

import os
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TextIO

from autograder.results.causes import followers
from autograder.results.explanation import paragraphs
from autograder.results.sheet import Result, ScoreSheet
from autograder.results.views import words

WIDTH = 80
MAX_FOLLOWERS = 3
GREEN = "32"
RED = "31"
BOLD = "1"
MAY_PASS = "Gradescope runs on Linux, so a test that failed here because of that may pass there."


@dataclass(frozen=True)
class Style:
    """What a terminal can show."""

    colour: bool = False
    symbols: bool = True

    @classmethod
    def of(cls, stream: TextIO) -> "Style":
        """Return the style that suits a stream."""
        # The old Windows console shows neither colour codes nor ticks.
        modern = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
        unwanted = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
        is_terminal = stream.isatty() and "idlelib" not in sys.modules  # IDLE only claims to be.
        is_utf8 = (stream.encoding or "").lower().replace("-", "") == "utf8"
        return cls(colour=modern and is_terminal and not unwanted, symbols=modern and is_utf8)

    def paint(self, text: str, code: str) -> str:
        """Return text in a colour, or in bold."""
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text

    def mark(self, passed: bool) -> str:
        """Return the sign for a pass or a failure."""
        if passed:
            return self.paint("✓" if self.symbols else "ok  ", GREEN)
        return self.paint("✗" if self.symbols else "FAIL", RED)


def say(text: str, stream: TextIO | None = None) -> None:
    """Print, spelling out whatever the console's encoding lacks."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def say_warnings(warnings: Iterable[str]) -> None:
    """Print each warning once, on standard error."""
    for warning in dict.fromkeys(warnings):
        say(f"Warning: {warning}", sys.stderr)


def feedback(sheet: ScoreSheet, replay: str, style: Style, everything: bool = False) -> str:
    """Return what to fix, and what passed. `replay` is the command that takes a case's name."""
    results = sheet.results
    sections = [style.paint(sheet.title, BOLD)]
    sections += [wrapped(note) for note in words.notes_of(sheet, results)]
    if sheet.held:
        sections.append(wrapped(f"{words.HELD} {sheet.held[0]} {MAY_PASS}"))
        results = [replace(result, score=0, max_score=0) for result in results]  # to show no points
    if sheet.interrupted:
        sections.append(wrapped(words.interruption(sheet)))
    elif sheet.problem:
        sections.append(f"{style.mark(False)} No test could run.\n{wrapped(sheet.problem, 4)}")
    elif everything:
        sections.append("\n".join(_detailed(result, replay, style) for result in results))
    else:
        sections += [_problem(cause, results, replay, style) for cause in words.causes_of(results)]
        sections.append(_passes(results, style))
    return "\n\n".join(section for section in sections if section)


def answers(sheet: ScoreSheet) -> str:
    """Return the written answers, for staff."""
    return for_staff(sheet.answers)


def for_staff(notes: dict[str, str]) -> str:
    """Return notes under their headings, or "" if there are none."""
    if not notes:
        return ""
    sections = [f"{heading}\n{wrapped(text, 4)}" for heading, text in notes.items()]
    return "\n\n".join(["For staff to read", *sections])


def closing(sheet: ScoreSheet, style: Style, label: str = "Score") -> str:
    """Return the score, and how many things there are to fix."""
    if sheet.interrupted:
        return style.paint(f"{label}: none yet", BOLD)
    if sheet.held:
        return style.paint(f"{label}: held", BOLD)
    line = style.paint(f"{label}: {words.out_of(sheet.results)}", BOLD)
    causes = words.causes_of(sheet.results)
    if sheet.problem or not causes:
        return line
    if len(causes) == 1:
        return f"{line}\nThere is 1 thing to fix, shown at the top."
    return f"{line}\nThere are {len(causes)} things to fix. Start with the one at the top."


def wrapped(text: str, indent: int = 0) -> str:
    """Return text with its sentences wrapped. Code and screens, which are indented, are not."""
    wrapper = textwrap.TextWrapper(WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    rows = []
    for line in words.printable(text).split("\n"):
        if line.startswith(" ") or len(line) <= wrapper.width:
            rows.append(line)
        else:
            rows += wrapper.wrap(line)
    return textwrap.indent("\n".join(rows), " " * indent)


def _row(title: str, results: list[Result], style: Style) -> str:
    """Return a mark, a title and, at the right edge, the points of these results."""
    score = words.out_of(results) if any(result.max_score for result in results) else ""
    mark_width = 1 if style.symbols else len("FAIL")
    title = title.ljust(WIDTH - mark_width - len(score) - 2)
    return f"{style.mark(results[0].passed)} {title} {score}".rstrip()


def _title(result: Result, title: str = "") -> str:
    title = title or result.title
    return title if result.visible else f"[hidden] {title}"


def _detailed(result: Result, replay: str, style: Style) -> str:
    commands = textwrap.indent(words.printable(words.replay_line(result, replay)), "    ")
    return paragraphs(_row(_title(result), [result], style), wrapped(result.message, 4), commands)


def _problem(cause: Result, results: list[Result], replay: str, style: Style) -> str:
    """Return one thing to fix, and the first few tests that fail because of it."""
    lines = [_detailed(cause, replay, style)]
    if others := followers(cause, results):
        lines.append(wrapped(words.fix_first(cause, results), 4))
        lines += [f"      - {_title(other)}" for other in others[:MAX_FOLLOWERS]]
        if len(others) > MAX_FOLLOWERS:
            lines.append(f"      - and {len(others) - MAX_FOLLOWERS} more")
    return "\n".join(lines)


def _passes(results: list[Result], style: Style) -> str:
    """Return the tests that passed, in as few rows as will do."""
    passed = [result for result in results if result.passed]
    groups: dict[str, list[Result]] = {}
    for result in passed:
        if result.message:
            key = result.id  # It has something to say, so it gets a row of its own.
        elif len(passed) == len(results):
            key = result.test  # The cases of one test share a row.
        else:
            key = ""  # Beside failures, all the others share one.
        groups.setdefault(key, []).append(result)
    rows = []
    for key, group in groups.items():
        if not key:
            rows.append(_row(words.counted(len(group), "other test") + " passed", group, style))
        elif len(group) > 1:
            title = f"{_title(group[0], group[0].test_title)} ({len(group)} cases)"
            rows.append(_row(title, group, style))
        else:
            rows.append(_detailed(group[0], "", style))
    return "\n".join(rows)
