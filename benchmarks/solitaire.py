"""Check the solitaire referee's verdicts under many seeds.

Usage: python benchmarks/solitaire.py correct [--seeds 200]
       python benchmarks/solitaire.py broken [--seeds 3]
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from autograder.assignments.solitaire import referee
from autograder.course.assignment import Course
from autograder.course.text import read_text
from autograder.course.toml_tables import read_toml
from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.results.sheet import ScoreSheet
from autograder.results.views.words import causes_of
from autograder.submission.submission import submission_of

PROGRAMS = Path(__file__).resolve().parent.parent / "tests" / "submissions"
SOLITAIRE = Course().assignment("solitaire")


def graded(sources: dict[str, str], seeds: int) -> Iterator[tuple[str, int, ScoreSheet]]:
    submissions = [submission_of(SOLITAIRE, source) for source in sources.values()]
    for seed in range(1, seeds + 1):
        with mock.patch.object(referee, "SEED", seed):
            sheets = grade_each(SOLITAIRE, submissions, Scope(search=False))
        yield from ((name, seed, sheet) for name, sheet in zip(sources, sheets, strict=True))


def correct(seeds: int) -> int:
    paths = [SOLITAIRE.reference, *sorted((PROGRAMS / "solitaire").glob("*.py"))]
    full = dict.fromkeys((path.name for path in paths), 0)
    for name, seed, sheet in graded({path.name: read_text(path) for path in paths}, seeds):
        full[name] += sheet.score == 100
        for cause in causes_of(sheet.results):
            print(f"{name}, seed {seed}: {cause.message}", flush=True)
    for name, count in full.items():
        print(f"{name:<11} 100 points under {count} of {seeds} seeds")
    return int(min(full.values()) < seeds)


def broken(seeds: int) -> int:
    """Scores are fixed for the referee's own seed. The rule named first must hold for any."""
    cases = read_toml(PROGRAMS / "solitaire" / "broken.toml")
    source = read_text(SOLITAIRE.reference)
    sources = {name: source.replace(case["old"], case["new"], 1) for name, case in cases.items()}
    wrong = 0
    for name, seed, sheet in graded(sources, seeds):
        case, causes = cases[name], causes_of(sheet.results)
        right = bool(causes) and causes[0].case == case["rule"] and not sheet.faults
        if right and seed == referee.SEED:
            right = case["says"] in causes[0].message and sheet.score == case["score"]
        if not right:
            wrong += 1
            told = [cause.case for cause in causes]
            print(f"{name}, seed {seed}: {sheet.score:g} points, told {told}", flush=True)
    print(f"{len(cases)} programs under {seeds} seeds: {wrong} verdicts were not as expected")
    return int(wrong > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["correct", "broken"])
    parser.add_argument("--seeds", type=int)
    options = parser.parse_args()
    if options.what == "correct":
        return correct(options.seeds or 200)
    return broken(options.seeds or 3)


if __name__ == "__main__":
    sys.exit(main())
