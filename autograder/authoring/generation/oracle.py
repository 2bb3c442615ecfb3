"""Ask the reference, or a changed copy of it, what it does with each of many inputs."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.authoring.generation.instrument import instrumented
from autograder.authoring.generation.values import is_value, text_of
from autograder.authoring.goldens import running_reference
from autograder.course.assignment import Assignment
from autograder.course.generated import GeneratedCase, Step, parse_call
from autograder.course.source_index import index_of
from autograder.course.text import parse, read_text
from autograder.errors import KitError
from autograder.sandbox.inside.protocol import Ending
from autograder.student.student import Student

DRIVER = Path(__file__).with_name("oracle_driver.py")
BATCH = 100
BATCH_SECONDS = 10
EXAMPLE_BLOCKS = 20_000_000  # the blocks of code that one of the instructor's own inputs may run
USUAL_BLOCKS = 20_000

Site = tuple[str, ...]  # the code that read a line, and the code that called that


@dataclass(frozen=True)
class Observation:
    """What a program did with one input."""

    case: GeneratedCase  # the input, with all of its result filled in
    ending: str  # returned, exited, raised (on purpose), crashed or endless
    error: str = ""  # the exception and its message
    branches: frozenset[int] = frozenset()
    blocks: int = 0  # how many blocks of code it ran
    sites: tuple[Site, ...] = ()  # one for each time that it read a line
    steps_done: int = 0
    traits: frozenset[str] = frozenset()  # of the input, as traits.py names them

    @property
    def wants_more(self) -> bool:
        """Return whether it asked for more lines than were typed."""
        return len(self.sites) > len(self.case.typed)

    @property
    def is_usable(self) -> bool:
        """Return whether it ended in a way that students can be asked to copy."""
        if self.ending == "exited":
            return not (self.case.call or self.case.steps)
        return self.ending in ("returned", "raised")

    @property
    def in_words(self) -> str:
        """Return the input and what the reference did with it, for the instructor."""
        title = self.case.title
        last = self.case.steps[-1] if self.case.steps else self.case
        if self.ending == "endless":
            return f"{title} doesn't end soon"
        if self.wants_more and not self.is_usable:
            return f"{title} asks for more input"
        if self.error or last.raises:
            return f"{title} raises {self.error or last.raises}"
        if last.returns not in ("", "None"):
            return f"{title} returns {last.returns}"
        return title


def lines_reached(runs: list[Observation]) -> set[int]:
    """Return the first line of each block that some run reached. A false `if` is no block."""
    return {branch for seen in runs for branch in seen.branches if branch > 0}


def lines_all_reach(runs: list[Observation]) -> set[int]:
    """Return those of `lines_reached` that every run reached."""
    return set.intersection(*(lines_reached([seen]) for seen in runs))


@contextmanager
def oracle_for(assignment: Assignment) -> Iterator["Oracle"]:
    """Yield the oracle of an assignment, with time for thousands of runs."""
    limits = replace(
        assignment.settings.limits,
        seconds=BATCH_SECONDS,
        total_seconds=2000,
        clock_seconds=10_000,
        sealed=False,
    )
    assignment = replace(assignment, settings=replace(assignment.settings, limits=limits))
    with running_reference(assignment) as student:
        yield Oracle(student)


class Oracle:
    """The reference in a sandbox."""

    def __init__(self, student: Student) -> None:
        self.assignment = student.assignment
        self.most_blocks = USUAL_BLOCKS
        self._student = student
        self._trees: dict[str, ast.Module] = {}
        self._requests: dict[str, dict[str, Any]] = {}

    def file_of(self, subject: str) -> str:
        """Return the file that holds a function, a class or the program."""
        return self.assignment.home_of(subject)[0]

    def source(self, subject: str) -> str:
        """Return the text of the reference's file that holds a subject."""
        return read_text(self.assignment.reference.parent / self.file_of(subject))

    def tree(self, subject: str) -> ast.Module:
        """Return the syntax tree of the reference's file that holds a subject."""
        return self._tree_of_file(self.file_of(subject))

    def all_nodes(self) -> list[ast.AST]:
        """Return the syntax nodes of all the reference's files."""
        trees = map(self._tree_of_file, self.assignment.prefixes)
        return [node for tree in trees for node in index_of(tree).nodes]

    def function(self, name: str) -> ast.FunctionDef:
        """Return the reference's definition of a function."""
        found = index_of(self.tree(name)).functions.get(name.rpartition(".")[2])
        if not found:
            raise KitError(f"The reference has no function called {name}.")
        return found

    def observe_examples(self, cases: list[GeneratedCase]) -> list[Observation]:
        """Try inputs that a person chose, which may take much longer than generated ones."""
        self.most_blocks = EXAMPLE_BLOCKS
        found = [self.observe([case])[0] for case in cases]
        longest = max((each.blocks for each in found), default=0)
        self.most_blocks = max(USUAL_BLOCKS, 2 * longest)
        return found

    def observe(
        self, cases: list[GeneratedCase], mutant: str = "", nudge: int = 0
    ) -> list[Observation]:
        """Try inputs for one subject on the reference, or on a `mutant` of its file."""
        if not cases:
            return []
        subject = cases[0].subject
        source = instrumented(mutant or self.source(subject), nudge)
        found: list[Observation] = []
        for start in range(0, len(cases), BATCH):
            batch = cases[start : start + BATCH]
            found += self._observe_batch(self.file_of(subject), source, batch, bool(mutant))
        return found

    def _tree_of_file(self, file: str) -> ast.Module:
        if file not in self._trees:
            self._trees[file] = parse(read_text(self.assignment.reference.parent / file), file)
        return self._trees[file]

    def _observe_batch(
        self, file: str, source: str, cases: list[GeneratedCase], give_up: bool
    ) -> list[Observation]:
        """Try inputs in one call. With `give_up`, all after an endless one count as endless."""
        requests = [self._request(case) for case in cases]
        arguments = file, source, requests, self.most_blocks, give_up
        call = self._student.drive(DRIVER, "observe", *arguments, what="the reference", load=False)
        reports = call.outcome.value
        if call.ending is not Ending.RETURNED or not _are_whole(reports):
            # One of them met a limit of the sandbox, or gave more than can be sent back.
            self._student.restart()
            self._student.session.timeouts.clear()
            if give_up or len(cases) == 1:
                return [Observation(case, "endless") for case in cases]
            half = len(cases) // 2
            first = self._observe_batch(file, source, cases[:half], give_up)
            return first + self._observe_batch(file, source, cases[half:], give_up)
        found = [self._read(case, report) for case, report in zip(cases, reports, strict=False)]
        return found + [Observation(case, "endless") for case in cases[len(found) :]]

    def _request(self, case: GeneratedCase) -> dict[str, Any]:
        """Return a case's input as the driver takes it."""
        key = case.input_text
        if key not in self._requests:
            call = None
            if case.call:
                name, args, keywords = parse_call(case.call)
                call = name.rpartition(".")[2], args, keywords
            self._requests[key] = {
                "call": call,
                "steps": [step.do for step in case.steps],
                "args": case.args,
                "typed": case.typed,
                "files": case.files,
                "seed": case.seed,
            }
        return self._requests[key]

    def _read(self, case: GeneratedCase, report: dict[str, Any]) -> Observation:
        """Return the observation that one of the driver's reports stands for."""
        steps = [Step(step.do) for step in case.steps]
        for index, seen in enumerate(report["steps"]):
            returns = "" if seen["error"] else text_of(seen["value"])
            steps[index] = Step(steps[index].do, returns, seen["error"], seen["printed"])
        returns = text_of(report["value"]) if "value" in report else ""
        if report["picture"] and not is_value(returns):
            returns = "None"  # a figure or a turtle, which the picture stands for
        result = replace(
            case,
            steps=steps,
            returns=returns,
            raises=report.get("error", ""),
            after=self._arguments(case.subject, *report["after"]) if "after" in report else {},
            prints=[] if case.steps else report["pieces"],
            writes=report["writes"],
            status=0 if case.call else report["status"],
            picture=report["picture"],
        )
        error = f"{report['error']}: {report['detail']}" if "error" in report else ""
        branches = frozenset(report["branches"])
        sites = tuple(tuple(site) for site in report["sites"])
        done = len(report["steps"])
        return Observation(result, report["ending"], error, branches, report["count"], sites, done)

    def _arguments(self, name: str, args: list[Any], keywords: dict[str, Any]) -> dict[str, str]:
        """Return the text of each argument that a function could have changed."""
        signature = self.function(name).args
        names = [parameter.arg for parameter in signature.posonlyargs + signature.args]
        given = {**dict(zip(names, args, strict=False)), **keywords}
        changeable = (list, dict, set)
        return {key: text_of(arg) for key, arg in given.items() if isinstance(arg, changeable)}


def _are_whole(reports: Any) -> bool:
    """Return whether the driver's reply crossed without any part being cut for its size."""
    if not isinstance(reports, list):
        return False
    for report in reports:
        if not isinstance(report, dict) or not isinstance(report["branches"], set):
            return False
        if not isinstance(report["pieces"], list) or not isinstance(report["picture"], str):
            return False
        if not all(isinstance(piece, str) for piece in report["pieces"]):
            return False
    return True
