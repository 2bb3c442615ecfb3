"""Record the golden transcripts: what the reference prints for each case's typed input."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from autograder.course.assignment import Assignment
from autograder.course.privacy import has_private_name
from autograder.course.text import read_text
from autograder.course.transcripts import Entry, check_name, read_entries, read_typed
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.sandbox.inside.protocol import Ending
from autograder.student.runs import Run
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.writing import is_kept_copy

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


@dataclass
class Case:
    """What it takes to record a transcript."""

    name: str
    entry: Entry
    typed: list[str]


def new_entry(name: str, title: str | None, args: list[str], hidden: bool) -> Entry:
    """Return the table of cases.toml for a new case, whose name may supply the rest."""
    check_name(name)
    title = title or name.replace("-", " ").replace("_", " ")
    return Entry(title, args, hidden or has_private_name(name))


@contextmanager
def running_reference(assignment: Assignment) -> Iterator[Student]:
    """Yield the reference, loaded as a student's program would be."""
    with Session(assignment, assignment.reference) as session:
        if not session.load():
            raise KitError(f"Mend {assignment.reference}. {session.sheet.problem}")
        yield Student(session)


def golden_files(assignment: Assignment, added: Case | None = None) -> dict[Path, str]:
    """Return the right text of each file in sample_io that follows from the reference."""
    folder = assignment.sample_io
    cases = _cases_in(folder)
    files = {}
    if added:
        cases.append(added)
        files[folder / f"{added.name}.in"] = "".join(f"{line}\n" for line in added.typed)
    if not cases:
        return {}

    entries = {}
    with running_reference(assignment) as reference:
        for case in cases:
            run = _finished_run(reference, case, assignment.settings.output.error_exit_is_refusal)
            asks_at = list(accumulate(map(len, run.dialogue.pieces[:-1])))
            entries[case.name] = replace(case.entry, status=run.outcome.status, asks_at=asks_at)
            files[folder / f"{case.name}.out"] = run.printed
    listing = folder / "cases.toml"
    files[listing] = cases_toml(entries, read_text(listing) if listing.exists() else HEADING)
    program = assignment.reference.relative_to(assignment.course.root).as_posix()
    files[folder / "README.md"] = instructions(assignment, entries, program)
    return files


def cases_toml(entries: dict[str, Entry], text: str) -> str:
    """Return the text of a cases.toml brought up to date, with all that a person wrote in it."""
    document: Any = tomlkit.parse(text)
    for name, entry in entries.items():
        keys = ["status", "asks_at"]
        if name not in document:
            document[name] = {"title": entry.title}
            keys = ["args", "hidden", *keys]
        table = document[name]
        for key in keys:
            value = getattr(entry, key)
            if value and value != table.get(key):
                _set_key(table, key, value)
            elif not value and table.get(key):
                del table[key]
    return tomlkit.dumps(document)


def _set_key(table: Any, key: str, value: object) -> None:
    """Set a key. A new one goes above any closing comments, which are about the next table."""
    closing = []
    while isinstance(table, Table) and table.value.body and table.value.body[-1][0] is None:
        closing.append(table.value.body.pop())
    table[key] = value
    for _, comment_or_blank in reversed(closing):
        table.add(comment_or_blank)


def instructions(assignment: Assignment, entries: dict[str, Entry], program: str) -> str:
    """Return the README of a folder of transcripts, whose commands run `program`."""
    title = assignment.settings.title
    replays = assignment.module("replays")
    if replays and all(map(replays.knows, entries)):  # then no program is compared with these
        lines = [EXAMPLES.format(title=title), "| Name | Shows |", "|---|---|"]
        lines += [f"| `{name}` | {entry.title} |" for name, entry in entries.items()]
        return "\n".join(lines) + "\n"

    lines = [INSTRUCTIONS.format(title=title), "| Shows | Command | Exit status |", "|---|---|---|"]
    for name, entry in entries.items():
        args = [f'"{arg}"' if " " in arg else arg for arg in entry.args]
        command = " ".join(["python", program, *args, f"< sample_io/{assignment.name}/{name}.in"])
        is_refusal = entry.status and assignment.settings.output.error_exit_is_refusal
        status = "not 0" if is_refusal else entry.status
        lines.append(f"| {entry.title} | `{command}` | {status} |")
    return "\n".join(lines) + "\n"


def _cases_in(folder: Path) -> list[Case]:
    """Return the cases that cases.toml lists, and one more for each NAME.in that it doesn't."""
    entries = read_entries(folder)
    for path in sorted(folder.glob("[!.]*.in")):
        if path.stem not in entries and not is_kept_copy(path):
            entries[path.stem] = new_entry(path.stem, None, [], hidden=False)
    return [Case(name, entries[name], read_typed(folder / f"{name}.in")) for name in entries]


def _finished_run(reference: Student, case: Case, error_exit_is_refusal: bool) -> Run:
    """Run the reference on a case. Raises KitError unless that makes a sound transcript."""
    run = reference.run(case.entry.args, case.typed)
    try:
        if run.outcome.ending is not Ending.EXITED:
            run.expect_finished()
    except Failure as failure:
        raise KitError(f"The reference fails on the case {case.name}. {failure.message}") from None
    refused = run.outcome.status and error_exit_is_refusal
    if refused and not run.outcome.reads:
        raise KitError(f"The reference refuses the arguments of the case {case.name}. Mend them.")
    if refused and run.outcome.reads == len(case.typed):
        cure = "Add valid lines after the invalid one, to catch programs that ask again."
        raise KitError(f"{case.name}.in ends with its invalid line. {cure}")
    return run
