"""How often the first line that `racko-kit grade` names is the faulty one in QuixBugs.

    python benchmarks/quixbugs.py DIR [--only NAME ...]

DIR is a copy of github.com/jkoppel/QuixBugs (MIT, by James Koppel and Derrick Lin): 40 programs
with one faulty line each. Each goes through `racko-kit new` in its package, with its own tests.
"""

import argparse
import difflib
import tempfile
from pathlib import Path

from existing_tests import quixbugs_labs, with_tests, written
from search_cost import Courses, Searched, first_line, ratios


def code_lines(source: str) -> dict[int, str]:
    """Return each line of a program by its number, without comments and the notes at its end."""
    program = source.partition('\n"""')[0]
    lines = {}
    for number, line in enumerate(program.split("\n"), 1):
        if code := line.partition("#")[0].strip():
            lines[number] = code
    return lines


def faulty_lines(buggy: str, correct: str) -> set[int]:
    """Return the lines that the correction changes, or those on each side of one that it adds."""
    lines = code_lines(buggy)
    numbers = list(lines)
    matcher = difflib.SequenceMatcher(a=list(lines.values()), b=list(code_lines(correct).values()))
    faulty = set()
    for change, start, end, _, _ in matcher.get_opcodes():
        if change == "insert":
            faulty.update(numbers[start - 1 : start + 1])
        elif change != "equal":
            faulty.update(numbers[start:end])
    return faulty


def main() -> None:
    """Print a row for each program, and then the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copy", type=Path, metavar="DIR")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    options = parser.parse_args()
    rows: list[tuple[bool, Searched]] = []
    for lab in quixbugs_labs(options.copy):
        if options.only and lab.name not in options.only:
            continue
        [correct] = lab.programs["correct"].values()
        [buggy] = lab.programs["buggy"].values()
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve()
            solution = written(lab.programs["correct"], folder / "solution").iterdir()
            tests = sorted(with_tests(lab, folder / "tests").iterdir())
            courses = Courses(folder, ["new", lab.name, "--solution", *solution, "--tests", *tests])
            upload = written(lab.programs["buggy"], folder / "upload")
            found = courses.search("grade", lab.name, upload)
        named = first_line(found.said)
        faulty = faulty_lines(buggy, correct)
        rows.append((named in faulty, found))
        proven = "proven" if found.is_proven else ""
        print(f"{lab.name:27} {sorted(faulty)!s:9} named {named!s:5}{proven:7}{found.ratio:.1f}")

    proofs = [is_right for is_right, found in rows if found.is_proven]
    print(f"First line right: {sum(is_right for is_right, _ in rows)} of {len(rows)}")
    print(f"Proven lines that are right: {sum(proofs)} of {len(proofs)}")
    print(f"Search/grading CPU: {ratios([found.ratio for _, found in rows])}")


if __name__ == "__main__":
    main()
