"""A syntax error is put on its line, and a suggested line compiles."""

import ast
import random
import re
import warnings

import pytest
from helpers import reference

from autograder.feedback.broken_source import statement_at, statements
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


def explained(source):
    """Return the problem that a student is shown, or None if the source compiles."""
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
        problem = explained(source)
        if problem and (cure := re.search(r"[Ww]rite:\n    (.*)", str(problem), re.DOTALL)):
            suggested += 1
            wrong = statement_at(source, problem.places[0].line)
            head = "\n".join(source.split("\n")[: wrong.line - 1] + [""])
            mended = head + source[len(head) :].replace(wrong.text, cure[1], 1)
            # Junk may have split the line, and what is then left of it is another mistake.
            after = explained(mended)
            assert not after or after.places[0].line != wrong.line, (mended, str(after))
    assert suggested > 150


@pytest.mark.parametrize(
    ("line", "unclosed"),
    [
        ('print("The box is, size, "wide and", size, "high")', '"The box'),
        ('print("The box is", size, "wide and, size, "high")', '"wide and'),
        ("print('Hello + name + 'again')", "'Hello"),
        ('print("Hello,", name, "again)', '"again'),
        ('print("Hello, " + name + ")', '")'),
    ],
)
def test_the_caret_is_under_the_text_that_lacks_its_closing_quote(line, unclosed):
    problem = explained(f"size = 1\nif size:\n    {line}\n")
    _, excerpt, caret, cure = str(problem).split("\n")
    assert (problem.mistake, problem.places[0].line) == ("Syntax error", 3)
    assert excerpt[caret.index("^") :].startswith(unclosed)
    assert "print" not in cure


def test_no_cure_puts_variables_inside_quotes():
    assert "print('" not in str(explained('print("The box is", size, wide", size, "high")'))


def test_quotes_inside_quotes_get_the_other_kind_around_them():
    problem = explained('print("Type "yes" to go on")')
    assert str(problem).endswith("""print('Type "yes" to go on')""")
