"""How often `racko-kit explain` finds the line in real students' wrong programs.

    python benchmarks/refactory.py DATA.ZIP [--tuning N] [--questions 12345]

DATA.ZIP is data.zip of github.com/githubhuyang/refactory (Hu, Ahmed, Mechtaev, Leong and
Roychoudhury, ASE 2019): 1,783 programs by students of the National University of Singapore.
Each of its five questions is made into an assignment by `racko-kit new`, with plain pytest tests.
A seeded 300 programs are held out. Work on the search only with --tuning, which samples the rest.
"""

import argparse
import json
import random
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from search_cost import Courses, ratios

from autograder.course.assignment import Course
from autograder.feedback.failure import Failure
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

QUESTIONS = "12345"
HELD_OUT, SEED, GENERATED = 300, 2019, 60


@dataclass
class Found:
    fails: bool  # the data also calls a program wrong for using sort(), which no test here sees
    fixed: dict[str, str] | None
    line: bool
    ratio: float
    general: bool = False


def chosen(data: zipfile.ZipFile, tuning: int) -> list[str]:
    names = sorted(n for n in data.namelist() if "/code/wrong/" in n and n.endswith(".py"))
    held = random.Random(SEED).sample(names, HELD_OUT)
    rest = sorted(set(names) - set(held))
    return random.Random(1).sample(rest, len(rest))[:tuning] if tuning else held


def text_of(data: zipfile.ZipFile, name: str) -> str:
    return data.read(name).decode().replace("\r\n", "\n") if name in data.namelist() else ""


def given(data: zipfile.ZipFile, question: str) -> str:
    """What the course put above every answer."""
    return text_of(data, f"data/question_{question}/code/global.py").strip() + "\n\n"


def write_question(data: zipfile.ZipFile, question: str, folder: Path) -> list[str]:
    """Returns the arguments for `racko-kit new`."""
    top = f"data/question_{question}"
    tests = ["from answer import *\n"]
    for name in sorted(n for n in data.namelist() if n.startswith(f"{top}/ans/input")):
        call, value = (text_of(data, n).strip() for n in (name, name.replace("input", "output")))
        tests.append(f"def test_{name[-7:-4]}():\n    assert {call} == {value}\n")
    folder.mkdir()
    reference = text_of(data, f"{top}/code/reference/reference.py")
    (folder / "answer.py").write_text(given(data, question) + reference + "\n", encoding="utf-8")
    (folder / "test_answer.py").write_text("\n\n".join(tests), encoding="utf-8")
    return ["--solution", str(folder / "answer.py"), "--tests", str(folder / "test_answer.py")]


def generated(question: str, chance: random.Random) -> tuple[str, tuple[Any, ...]]:
    """A call that keeps to the question's terms."""
    numbers = [chance.randint(1, 9) for _ in range(chance.randint(0, 8))]
    if question == "1":
        kind = chance.choice([list, tuple])
        return "search", (chance.randint(-6, 6), kind(sorted(n - 5 for n in numbers)))
    if question == "2":
        dates = [
            (month, day) for month in ("May", "June", "July") for day in ("14", "15", "16", "17")
        ]
        name = chance.choice(["unique_day", "unique_month", "contains_unique_day"])
        key = chance.choice(dates)[name == "unique_day"]
        return name, (key, tuple(chance.sample(dates, chance.randint(1, 6))))
    if question == "3":
        return "remove_extras", (numbers,)
    if question == "4":
        ages = chance.sample(range(1, 90), len(numbers))
        return "sort_age", ([(chance.choice("MF"), age) for age in ages],)
    return "top_k", (numbers, chance.randint(0, len(numbers)))


def answers(course: Course, question: str, source: str) -> list[Any]:
    assignment, chance = course.assignment(f"q{question}"), random.Random(SEED)
    with Session(assignment, submission_of(assignment, source)) as session:
        session.load()
        student, found = Student(session), []
        try:
            for name, arguments in (generated(question, chance) for _ in range(GENERATED)):
                found.append(student.call(name, *arguments, typed=[]).returned)
        except Failure:
            pass
        return found


def explained(courses: Courses, question: str, program: Path) -> Found:
    saved = program.with_suffix(".json")
    searched = courses.search("explain", f"q{question}", program, "--json", saved)
    report = json.loads(saved.read_bytes()) if searched.fails else {"fixed": None, "findings": []}
    lined = bool(report["findings"])
    return Found(searched.fails, report["fixed"], lined, searched.ratio)


def row(title: str, found: list[Found]) -> str:
    failing = [each for each in found if each.fails]
    fixed = [each for each in failing if each.fixed]
    counts = [len(fixed), sum(each.line for each in failing), sum(each.general for each in fixed)]
    wholes = [len(failing), len(failing), len(fixed)]
    shares = "".join(f"{n:6} {n / max(of, 1):4.0%}" for n, of in zip(counts, wholes, strict=True))
    return f"{title:9}{len(found):8}{len(failing):8}{shares}  {ratios([f.ratio for f in failing])}"


def measure(data: zipfile.ZipFile, question: str, names: list[str], folder: Path) -> list[Found]:
    """Return what is found for each of these programs that answers the question."""
    courses = Courses(
        folder, ["new", f"q{question}", *write_question(data, question, folder / "q")]
    )
    course = Course.at(courses.searching)
    right = answers(course, question, (folder / "q/answer.py").read_text("utf-8"))
    program = folder / "answer.py"
    found = []
    for name in names:
        if f"/question_{question}/" not in name:
            continue
        program.write_text(given(data, question) + text_of(data, name), encoding="utf-8")
        each = explained(courses, question, program)
        if each.fixed:
            each.general = answers(course, question, each.fixed["answer.py"]) == right
        found.append(each)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=zipfile.ZipFile, metavar="DATA.ZIP")
    parser.add_argument("--tuning", type=int, default=0, metavar="N")
    parser.add_argument("--questions", default=QUESTIONS)
    options = parser.parse_args()
    names = chosen(options.data, options.tuning)
    print("question programs failing proven fix   any line  as reference  search/grading CPU")
    everything = []
    for question in options.questions:
        with tempfile.TemporaryDirectory() as temporary:
            found = measure(options.data, question, names, Path(temporary).resolve())
        print(row(question, found), flush=True)
        everything += found
    print(row("all", everything))


if __name__ == "__main__":
    main()
