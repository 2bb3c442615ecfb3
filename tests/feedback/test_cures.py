"""A suggested line compiles, and reading broken source never falls over."""

import ast
import random
import re
import warnings

import pytest
from helpers import reference

from autograder.feedback.broken_source import compiles, scan, statement_at, statements
from autograder.feedback.syntax import explain_syntax
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission

PROGRAM = reference("checkpoint-a")
SLIPS = [
    (r"print\((.*)\)", r"print \1"),
    (r"print\((.*)\)", r"print \1,  # it's (done"),
    (":$", ""),
    (":$", " {"),
    ("==", "="),
    ("!=", "<>"),
    (" and ", " && "),
    ("not ", "!"),
    ("^( *)if", r"\1If"),
    ("else:", "else if x:"),
    ("def ", ""),
]
JUNK = [*"\"'()[]{}:,=!#\\*\t", '"""', "f'{", "print ", "++", " else ", "\u201c", "\n"]


def told(source):
    """None if it compiles."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "racko.py", "exec")
    except SyntaxError as error:
        frames = [Frame("racko.py", error.lineno or 1, "")]
        outcome = Outcome(Ending.CRASHED, error=type(error).__name__, detail=error.msg)
        outcome.frames, outcome.column = frames, error.offset or 1
        return explain_syntax(outcome, Submission("racko.py", {"racko.py": source.encode()}))
    return None


def test_a_suggested_line_makes_the_file_compile():
    chance, suggested = random.Random(11), 0
    functions = [n for n in ast.parse(PROGRAM).body if isinstance(n, ast.FunctionDef)]
    texts = [ast.get_source_segment(PROGRAM, node) + "\n" for node in functions]
    for _ in range(2000):
        source = chance.choice(texts)
        lines = source.split("\n")
        line = chance.choice([s.line for s in statements(source) if "\n" not in s.text]) - 1
        for _ in range(chance.randint(1, 2)):
            at = chance.randint(len(lines[line]) - len(lines[line].lstrip()), len(lines[line]))
            junk = lines[line][:at] + chance.choice(JUNK) + lines[line][at:]
            slip = re.sub(*chance.choice(SLIPS), lines[line])
            lines[line] = junk if chance.random() < 0.2 else slip
        source = "\n".join(lines)
        problem = told(source)
        if problem and (cure := re.search(r"[Ww]rite:\n    (.*)", str(problem), re.DOTALL)):
            suggested += 1
            wrong = statement_at(source, problem.places[0].line)
            head = "\n".join(source.split("\n")[: wrong.line - 1] + [""])
            mended = head + source[len(head) :].replace(wrong.text, cure[1], 1)
            # Junk may have split the line, and what is then left of it is another mistake.
            after = told(mended)
            assert not after or after.places[0].line != wrong.line, (mended, str(after))
    assert suggested > 150


def test_masking_agrees_with_pythons_parser():
    tree = ast.parse(PROGRAM)
    starts = {node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt)}
    found = {s.line for s in statements(PROGRAM) if not re.match("else|except", s.text)}
    assert (found, len(scan(PROGRAM).masked), scan(PROGRAM).newer) == (starts, len(PROGRAM), [])


@pytest.mark.parametrize(
    "text", ["(" * 7 + ")" * 7, "x = " + "-" * 500 + "1", "x = " + "lambda: " * 9 + "1"]
)
def test_what_could_trouble_the_parser_never_reaches_it(text):
    ast.parse(text)
    assert not compiles(text)
