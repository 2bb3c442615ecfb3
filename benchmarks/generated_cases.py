"""How well cases that are generated from a reference and two calls tell real programs apart.

    python benchmarks/generated_cases.py DATA.ZIP [--sample N] [--seed N]

DATA.ZIP is data.zip of github.com/githubhuyang/refactory (Hu, Ahmed, Mechtaev, Leong and
Roychoudhury, ASE 2019), whose authors labelled each program correct or wrong.
Each question goes through `racko-kit new`, once unattended and once with a stated domain. The
examples are two of the course's own calls of each function: the first two, or a random two with
--seed. What an unattended run can catch depends on them, since it keeps to all that they share.

A program counts as wrong if it is labelled so and fails one of the course's calls. (The label also
goes to programs that use sort(), which no call can show.) It counts as right if it is labelled
correct and agrees with the reference on 300 inputs from `valid_call`, which the kit never sees.
"""

import argparse
import ast
import random
import statistics
import tempfile
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from measure import KIT, measured
from refactory import QUESTIONS, given, text_of

from autograder.course.assignment import Assignment, Course
from autograder.course.generated import read_generated
from autograder.feedback.failure import Failure
from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.sandbox.interpreters import shared_starter
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

Call = tuple[str, tuple[Any, ...]]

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
MODES = ("unattended", "stated")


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


def make_assignments(data: zipfile.ZipFile, question: str, folder: Path, seed: int) -> list[float]:
    """Run `new` both ways, and return the CPU seconds that each took."""
    reference = text_of(data, f"data/question_{question}/code/reference/reference.py")
    (folder / "answer.py").write_text(given(data, question) + reference + "\n", encoding="utf-8")
    examples: dict[str, list[str]] = {}
    for call in course_calls(data, question):
        examples.setdefault(call.partition("(")[0], []).append(call)
    chance = random.Random(f"{seed} {question}")
    lines = []
    for calls in examples.values():
        lines += chance.sample(calls, 2) if seed else calls[:2]
    (folder / "calls.txt").write_text("\n".join(lines), encoding="utf-8")
    files = ["--solution", folder / "answer.py", "--examples", folder / "calls.txt"]
    stated = [word for rule in DOMAINS[question] for word in ("--requires", rule)]
    seconds = []
    for mode, options in zip(MODES, [files, [*files, *stated]], strict=True):
        cost = measured([KIT, "new", f"{mode}-{question}", *options], cwd=folder / "course")
        seconds.append(cost.cpu / len(examples))
    return seconds


def programs(data: zipfile.ZipFile, question: str, label: str, sample: int) -> Counter[str]:
    """Return a question's programs with one label, counting those with the same code as one."""
    names = sorted(name for name in data.namelist() if f"question_{question}/code/{label}/" in name)
    names = [name for name in names if name.endswith(".py")]
    if sample:
        names = random.Random(0).sample(names, min(sample, len(names)))
    return Counter(given(data, question) + ast.unparse(ast.parse(text_of(data, n))) for n in names)


def results(assignment: Assignment, source: str, calls: list[Call]) -> list[Any]:
    """Return what a program returns for each call, or [] if one of them doesn't return."""
    values = []
    with Session(assignment, submission_of(assignment, source)) as session:
        if not session.load():
            return []
        student = Student(session)
        try:
            for function in sorted({name for name, _ in calls}):
                arguments = [args for name, args in calls if name == function]
                made = student.calls(function, arguments, typed=[[]] * len(arguments))
                values += [call.returned for call in made]
        except Failure:
            return []
    return values


def rejected(assignment: Assignment, sources: Counter[str]) -> int:
    """Return how many of the programs lose points."""
    submissions = [submission_of(assignment, source) for source in sources]
    sheets = grade_each(assignment, submissions, Scope(until_failure=True, explain=False))
    pairs = zip(sources.values(), sheets, strict=True)
    return sum(count for count, sheet in pairs if sheet.score < 100)


def hurried(assignment: Assignment) -> Assignment:
    """Return the assignment with a short time limit, since many wrong programs never end."""
    settings = assignment.settings
    limits = replace(settings.limits, seconds=0.1)
    return replace(assignment, settings=replace(settings, limits=limits))


def measure(data: zipfile.ZipFile, question: str, course: Course, sample: int) -> Counter[str]:
    """Return the counts for one question."""
    assignments = {mode: hurried(course.assignment(f"{mode}-{question}")) for mode in MODES}
    judge = assignments["stated"]
    reference = judge.reference.read_text(encoding="utf-8")
    constants: dict[str, Any] = {}
    exec(given(data, question), constants)
    own_calls = []
    for text in course_calls(data, question):
        name = text.partition("(")[0]
        arguments = eval(f"[{text.removeprefix(name)[1:-1]}]", constants)
        own_calls.append((name, tuple(arguments)))
    chance = random.Random(22)
    valid_calls = [valid_call(question, chance) for _ in range(300)]

    groups: dict[str, Counter[str]] = {"wrong": Counter(), "right": Counter(), "hidden": Counter()}
    expected = results(judge, reference, own_calls)
    for source, count in programs(data, question, "wrong", sample).items():
        if results(judge, source, own_calls) != expected:
            groups["wrong"][source] = count
    expected = results(judge, reference, valid_calls)
    for source, count in programs(data, question, "correct", sample).items():
        is_right = results(judge, source, valid_calls) == expected
        groups["right" if is_right else "hidden"][source] = count

    counts: Counter[str] = Counter()
    for group, sources in groups.items():
        counts[group] = sources.total()
        for mode, assignment in assignments.items():
            counts[f"{mode} {group}"] = rejected(assignment, sources)
    return counts


def print_counts(title: str, counts: Counter[str]) -> None:
    for mode in MODES:
        cells = []
        for group in ("wrong", "right", "hidden"):
            lost = counts[f"{mode} {group}"]
            cells.append(f"{lost:5} of {counts[group]:4} {lost / max(counts[group], 1):6.1%}")
        print(f"{title:4}{mode:11}", *cells, sep="   ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=zipfile.ZipFile, metavar="DATA.ZIP")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="of each kind")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the two calls")
    options = parser.parse_args()
    print(
        "Programs that lose points:     wrong                  right   labelled correct, but wrong"
    )
    totals: Counter[str] = Counter()
    seconds = []
    rows: list[int] = []
    questions = []
    with tempfile.TemporaryDirectory() as temporary, shared_starter():
        folder = Path(temporary).resolve()
        measured([KIT, "init", folder / "course", "--empty"])
        course = Course.at(folder / "course")
        for question in QUESTIONS:
            seconds += make_assignments(options.data, question, folder, options.seed)
            for mode in MODES:
                generated = read_generated(folder / "course" / "sample_io" / f"{mode}-{question}")
                rows += Counter(case.subject for case in generated.case).values()
                if mode == "unattended":
                    questions += [len(rules.answers) for rules in generated.rules.values()]
            counts = measure(options.data, question, course, options.sample)
            print_counts(question, counts)
            totals += counts
    print_counts("all", totals)
    print(
        f"Medians for a function: {statistics.median(questions)} questions, "
        f"{statistics.median(rows)} cases, {statistics.median(seconds):.1f} s of CPU in `new`"
    )


if __name__ == "__main__":
    main()
