"""Work out the template and the golden transcripts from the reference."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.markers import derive_template
from autograder.course.settings import toml_lines
from autograder.course.text import read_text
from autograder.course.transcripts import Entry, read_entries, read_typed
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.sandbox.inside.protocol import Ending
from autograder.student.runs import Run
from autograder.student.session import Session
from autograder.student.student import Student

HEADING = "# One table per transcript. `racko-kit record` fills in `status` and `asks_at`.\n"
INSTRUCTIONS = """\
# Transcripts for {title}

For each game, `NAME.in` holds the lines that are typed and `NAME.out` what the program prints.
To replay one, run its command from the folder that holds `sample_io`, and compare what you see
with `NAME.out`. Typed lines don't show when they come from a file, so the text after a prompt
lands on the prompt's own line. PowerShell has no `<`: type `cmd` first.
"""
EXAMPLES = """\
# Examples for {title}

These show one correct program at work. Yours is not compared with them, and may look different.
`NAME.in` holds the lines that were typed and `NAME.out` what the program printed. Typed lines are
not in `NAME.out`, so the text after a prompt lands on the prompt's own line.
To see your own program put to the same kind of test, run `python check.py NAME` in the handout.
"""


@contextmanager
def reference_at_work(assignment: Assignment) -> Iterator[Student]:
    with Session(assignment, assignment.reference) as session:
        if not session.load():
            raise KitError(f"Mend {assignment.reference}. {session.sheet.problem}")
        yield Student(session)


def stale_files(
    assignment: Assignment, new: tuple[str, Entry, list[str]] | None = None
) -> dict[Path, str]:
    """The files that don't yet agree with the reference, each with its right text."""
    files = {}
    for name in [name for name in assignment.settings.files if name.endswith(".py")]:
        if (template := derive_template(assignment.reference.parent / name)) is not None:
            files[assignment.template.parent / name] = template
    folder = assignment.sample_io
    entries = read_entries(folder)
    typed = {name: read_typed(folder / f"{name}.in") for name in entries}
    if new:
        name, entries[name], typed[name] = new
        files[folder / f"{name}.in"] = "".join(f"{line}\n" for line in typed[name])
    if entries:
        with reference_at_work(assignment) as student:
            for name, entry in entries.items():
                run = _finished_run(student, name, entry, typed[name])
                asks_at = list(accumulate(map(len, run.dialogue.pieces[:-1])))
                entries[name] = replace(entry, status=run.outcome.status, asks_at=asks_at)
                files[folder / f"{name}.out"] = run.printed
        listing = folder / "cases.toml"
        files[listing] = cases_toml(entries, read_text(listing) if listing.exists() else HEADING)
        program = assignment.reference.relative_to(assignment.course.root).as_posix()
        files[folder / "README.md"] = instructions(assignment, entries, program)
    return {p: text for p, text in files.items() if not p.exists() or read_text(p) != text}


def _finished_run(student: Student, name: str, entry: Entry, typed: list[str]) -> Run:
    run = student.run(entry.args, typed)
    try:
        if run.outcome.ending is not Ending.EXITED:
            run.expect_finished()
    except Failure as failure:
        raise KitError(f"The reference fails on the case {name}. {failure.message}") from None
    refused = run.outcome.status and student.assignment.settings.output.error_exit_is_refusal
    if refused and not run.outcome.reads:
        raise KitError(f"The reference refuses the arguments of the case {name}. Mend them.")
    if refused and run.outcome.reads == len(typed):
        cure = "Add valid lines after the invalid one, to catch programs that ask again."
        raise KitError(f"{name}.in ends with its invalid line. {cure}")
    return run


def cases_toml(entries: dict[str, Entry], text: str = HEADING) -> str:
    """Bring `text` up to date, leaving what a person wrote, comments included, as it is."""
    for name, entry in entries.items():
        heading = re.search(rf"""^[ \t]*\[[ \t]*["']?{name}["']?[ \t]*\].*\n?""", text, re.M)
        if heading:
            following = re.search(r"^(#.*\n|\n)*[ \t]*\[.*\]", text[heading.end() :], re.M)
            start, end = (
                heading.end(),
                heading.end() + following.start() if following else len(text),
            )
            old = r"^[ \t]*(status[ \t]*=.*|asks_at[ \t]*=\s*\[[^\]]*\].*)\n?"
            written = re.sub(old, "", text[start:end], flags=re.M).rstrip("\n") + "\n"
            text = text[:start] + written + _lines(entry, "status", "asks_at") + text[end:]
        else:
            text += f"\n[{name}]\n" + _lines(entry, "title", "args", "hidden", "status", "asks_at")
    return text


def _lines(entry: Entry, *keys: str) -> str:
    return toml_lines({key: getattr(entry, key) for key in keys})


def instructions(assignment: Assignment, entries: dict[str, Entry], program: str) -> str:
    own = assignment.module("replays")
    if own and all(map(own.knows, entries)):  # then no program is compared with these
        lines = [EXAMPLES.format(title=assignment.settings.title), "| Name | Shows |", "|---|---|"]
        return "\n".join(lines + [f"| `{n}` | {e.title} |" for n, e in entries.items()]) + "\n"
    lines = [INSTRUCTIONS.format(title=assignment.settings.title)]
    lines += ["| Shows | Command | Exit status |", "|---|---|---|"]
    for name, entry in entries.items():
        args = [f'"{arg}"' if " " in arg else arg for arg in entry.args]
        command = " ".join(["python", program, *args, f"< sample_io/{assignment.name}/{name}.in"])
        refused = entry.status and assignment.settings.output.error_exit_is_refusal
        lines.append(f"| {entry.title} | `{command}` | {'not 0' if refused else entry.status} |")
    return "\n".join(lines) + "\n"
