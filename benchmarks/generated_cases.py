"""How well cases that are generated from a reference and two calls tell real programs apart.

    python benchmarks/generated_cases.py DATA.ZIP [--every-pair] [--grade N]

DATA.ZIP is data.zip of github.com/githubhuyang/refactory (Hu, Ahmed, Mechtaev, Leong and
Roychoudhury, ASE 2019), whose authors labelled each program correct or wrong.
Each question goes through `racko-kit new`, once unattended and once with a stated domain. The
examples are the course's first two calls of each function. An unattended run keeps to all that
they share, so it is also made from the first call and the shortest other one, which is mostly an
edge case. --every-pair also gives its mean over all the pairs of the course's calls.

A program counts as wrong if it is labelled so and fails one of the course's calls. (The label also
goes to programs that use sort(), which no call can show.) It counts as right if it is labelled
correct and agrees with the reference on 300 inputs from `valid_call`, which the kit never sees.

Those two checks use `==`, so one that returns 1 for True is right here, and the kit rejects it.

To be quick, each program gets all the calls in one go, from generated_cases_driver.py.
N programs of each question are also graded in the usual way, to show that the verdicts agree.
"""

import argparse
import ast
import itertools
import json
import random
import statistics
import tempfile
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from measure import KIT, measured
from refactory import QUESTIONS, given, text_of

from autograder.authoring.generation.examples import read_examples
from autograder.authoring.generation.generate import generate
from autograder.authoring.generation.instrument import instrumented
from autograder.course.assignment import Assignment, Course
from autograder.course.generated import Generated, read_generated
from autograder.course.text import read_text
from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.interpreters import shared_starter
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

Call = tuple[str, tuple[Any, ...]]
Suite = list[str]  # of calls

DRIVER = Path(__file__).with_name("generated_cases_driver.py")
MODES = ("unattended", "stated")
GROUPS = ("wrong", "right", "labelled correct, but wrong")
# What each question's text allows. This reading is model-labelled.
BIRTHDAYS = "len(set(possible_birthdays)) == len(possible_birthdays)"
DOMAINS = {
    "1": ["search: list(seq) == sorted(seq)"],
    "2": [f"{name}: {BIRTHDAYS}" for name in ("unique_day", "unique_month", "contains_unique_day")],
    "3": ["remove_extras: True"],
    "4": ["sort_age: all(s in ('M', 'F') and age > 0 for s, age in lst)"],
    "5": ["top_k: 0 <= k <= len(lst)"],
}
DOMAINS["4"].append("sort_age: len({age for _, age in lst}) == len(lst)")


@dataclass
class Tally:
    """What has been counted so far."""

    programs: Counter[str] = field(default_factory=Counter)  # by group
    lost: dict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    graded: Counter[bool] = field(default_factory=Counter)  # by whether the verdicts agree


def valid_call(question: str, chance: random.Random) -> Call:
    """Return a random call that keeps to a question's terms."""
    length = chance.choice([0, 1, 2, 3, 4, 5, 6, 8, 12])
    low, high = chance.choice([(1, 3), (0, 9), (-6, 6), (-40, 40)])
    numbers = [chance.randint(low, high) for _ in range(length)]
    if question == "1":
        kind = chance.choice([list, tuple])
        return "search", (chance.randint(low - 1, high + 1), kind(sorted(numbers)))
    if question == "2":
        months = ["January", "February", "May", "June"]
        dates = [(month, day) for month in months for day in ("1", "2", "15", "17")]
        name = chance.choice(["unique_day", "unique_month", "contains_unique_day"])
        month, day = chance.choice(dates)
        return name, (day if name == "unique_day" else month, tuple(chance.sample(dates, length)))
    if question == "3":
        return "remove_extras", (numbers,)
    if question == "4":
        ages = chance.sample(range(1, 90), length)
        return "sort_age", ([(chance.choice("MF"), age) for age in ages],)
    return "top_k", (numbers, chance.randint(0, length))


def course_calls(data: zipfile.ZipFile, question: str) -> list[str]:
    """Return the calls in the course's own tests."""
    names = [name for name in data.namelist() if f"question_{question}/ans/input" in name]
    return [text_of(data, name).strip() for name in sorted(names)]


def by_function(calls: list[str]) -> list[list[str]]:
    """Return the calls of each function."""
    groups: dict[str, list[str]] = {}
    for call in calls:
        groups.setdefault(call.partition("(")[0], []).append(call)
    return list(groups.values())


def first_and_shortest(calls: list[str]) -> list[str]:
    """Return each function's first call, and the shortest of its others."""
    examples = []
    for first, *others in by_function(calls):
        examples += [first, min(others, key=len)]
    return examples


def pairs_of_calls(calls: list[str]) -> list[list[str]]:
    """Return sets of examples, in which each function has each pair of its calls at least once."""
    pairs = [list(itertools.combinations(each, 2)) for each in by_function(calls)]
    return [
        [call for each in pairs for call in each[number % len(each)]]
        for number in range(max(map(len, pairs)))
    ]


def make_assignment(name: str, examples: list[str], rules: list[str], course: Course) -> float:
    """Run `new`, and return the CPU seconds that it took for a function."""
    (course.root / "calls.txt").write_text("\n".join(examples), encoding="utf-8")
    command = [KIT, "new", name, "--solution", "answer.py", "--examples", "calls.txt"]
    command += [word for rule in rules for word in ("--requires", rule)]
    return measured(command, cwd=course.root).cpu / (len(examples) / 2)


def regenerated(assignment: Assignment, examples: list[str]) -> Suite:
    """Return the calls that an unattended run would have got from other examples."""
    path = assignment.course.root / "calls.txt"
    path.write_text("\n".join(examples), encoding="utf-8")
    read = read_examples([path], {"answer.py": read_text(assignment.reference)})
    report = generate(assignment, Generated(), read, {}, lambda question: "unanswered")
    return [case.call for case in report.generated.case]


def programs(data: zipfile.ZipFile, question: str, label: str) -> Counter[str]:
    """Return a question's programs with one label, counting those with the same code as one."""
    names = sorted(name for name in data.namelist() if f"question_{question}/code/{label}/" in name)
    sources = [text_of(data, name) for name in names if name.endswith(".py")]
    return Counter(given(data, question) + ast.unparse(ast.parse(each)) for each in sources)


def verdicts(assignment: Assignment, sources: list[str], suites: list[Suite]) -> list[list[bool]]:
    """Return for each program whether it passes each suite."""
    limits = replace(assignment.settings.limits, seconds=5, total_seconds=2000, clock_seconds=10**4)
    assignment = replace(assignment, settings=replace(assignment.settings, limits=limits))
    arguments = instrumented(read_text(assignment.reference)), json.dumps(suites)
    found = []
    with Session(assignment, assignment.reference) as session:
        session.load()
        student = Student(session)
        for source in map(instrumented, sources):
            call = student.drive(DRIVER, "passes", source, *arguments, what="it", load=False)
            if call.ending is Ending.RETURNED:
                found.append(call.outcome.value)
            else:
                print(f"One program met a limit of the sandbox: {call.ending}")
                found.append([False] * len(suites))
                student.restart()
                session.timeouts.clear()
    return found


def full_marks(assignment: Assignment, sources: list[str]) -> list[bool]:
    """Grade each program, with a short time limit since many never end."""
    limits = replace(assignment.settings.limits, seconds=0.1)
    assignment = replace(assignment, settings=replace(assignment.settings, limits=limits))
    submissions = [submission_of(assignment, source) for source in sources]
    sheets = grade_each(assignment, submissions, Scope(until_failure=True, explain=False))
    return [sheet.score == 100 for sheet in sheets]


def measure(options: argparse.Namespace, question: str, course: Course) -> Tally:
    """Return the counts for one question, whose assignments have been made."""
    own_calls = course_calls(options.data, question)
    chance = random.Random(22)
    valid = [valid_call(question, chance) for _ in range(300)]
    suites = [own_calls, [f"{name}(*{args!r})" for name, args in valid]]
    assignments = {mode: course.assignment(f"{mode}-{question}") for mode in MODES}
    rows: dict[str, range] = {}  # the suites behind each row of the table
    for mode, assignment in assignments.items():
        start = len(suites)
        suites.append([case.call for case in read_generated(assignment.sample_io).case])
        rows[f"{mode}, first two"] = range(start, len(suites))
        if options.every_pair and mode == "unattended":
            suites += [regenerated(assignment, each) for each in pairs_of_calls(own_calls)[1:]]
            rows[f"{mode}, every pair"] = range(start, len(suites))
    suites.append(regenerated(assignments["unattended"], first_and_shortest(own_calls)))
    rows["unattended, first and shortest"] = range(len(suites) - 1, len(suites))

    wrong = programs(options.data, question, "wrong")
    correct = programs(options.data, question, "correct")
    sources = list(wrong + correct)
    passed = dict(zip(sources, verdicts(assignments["stated"], sources, suites), strict=True))
    labelled = [(source, GROUPS[0], wrong[source]) for source in wrong if not passed[source][0]]
    for source, count in correct.items():
        labelled.append((source, GROUPS[1] if passed[source][1] else GROUPS[2], count))
    tally = Tally()
    for source, group, count in labelled:
        tally.programs[group] += count
        for row, numbers in rows.items():
            failed = sum(not passed[source][number] for number in numbers)
            tally.lost[row, group] += count * failed / len(numbers)

    sample = chance.sample(sources, min(options.grade, len(sources)))
    for mode, assignment in assignments.items():
        for source, is_full in zip(sample, full_marks(assignment, sample), strict=True):
            agrees = is_full == passed[source][rows[f"{mode}, first two"][0]]
            tally.graded[agrees] += 1
            if not agrees:
                print(f"The usual grading {'passes' if is_full else 'fails'} this:\n{source}")
    return tally


def print_table(title: str, tallies: list[Tally]) -> None:
    for row in dict.fromkeys(row for row, _ in tallies[0].lost):
        cells = []
        for group in GROUPS:
            lost = sum(each.lost[row, group] for each in tallies)
            count = sum(each.programs[group] for each in tallies)
            cells.append(f"{lost:6.1f} of {count:4} {lost / max(count, 1):6.1%}")
        print(f"{title:4}{row:32}", *cells, sep="   ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=zipfile.ZipFile, metavar="DATA.ZIP")
    parser.add_argument("--every-pair", action="store_true")
    parser.add_argument("--grade", type=int, default=40, metavar="N")
    options = parser.parse_args()
    print(f"Programs that lose points: {'; '.join(GROUPS)}")
    tallies = []
    seconds = []
    cases: list[int] = []
    questions = []
    with tempfile.TemporaryDirectory() as temporary, shared_starter():
        measured([KIT, "init", temporary, "--empty"])
        course = Course.at(Path(temporary).resolve())
        for question in QUESTIONS:
            name = f"data/question_{question}/code/reference/reference.py"
            reference = given(options.data, question) + text_of(options.data, name)
            (course.root / "answer.py").write_text(reference + "\n", encoding="utf-8")
            first_two = pairs_of_calls(course_calls(options.data, question))[0]
            for mode, rules in zip(MODES, [[], DOMAINS[question]], strict=True):
                seconds.append(make_assignment(f"{mode}-{question}", first_two, rules, course))
                generated = read_generated(course.root / "sample_io" / f"{mode}-{question}")
                cases += Counter(case.subject for case in generated.case).values()
                if not rules:
                    questions += [len(each.answers) for each in generated.rules.values()]
            tallies.append(measure(options, question, course))
            print_table(question, tallies[-1:])
    print_table("all", tallies)
    graded = sum((each.graded for each in tallies), Counter[bool]())
    print(f"The usual grading agrees on {graded[True]} of {graded.total()} verdicts.")
    print(
        f"Medians for a function: {statistics.median(questions)} questions, "
        f"{statistics.median(cases)} cases, {statistics.median(seconds):.1f} s of CPU in `new`"
    )


if __name__ == "__main__":
    main()
