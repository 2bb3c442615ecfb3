"""Explain an exception to a beginner, showing only their own lines."""

import re

from autograder.explain.text import shortened
from autograder.find.submission import Submission
from autograder.run.outcome import Frame, Outcome

# The first pattern that fits "ErrorName: its message" gives the explanation.
EXPLANATIONS = {
    r"NameError: name '(raw_input)'": "That is Python 2. In Python 3, write input(...).",
    r"NameError: name '(xrange)'": "That is Python 2. In Python 3, write range(...).",
    r"NameError: name '(true|false|none)'": "True, False and None start with a capital letter.",
    r"NameError: name '(sys|random|os|time|math)'": r"Add `import \1` at the top of the file.",
    r"NameError: name '(\w+)'": (
        r"Python knows nothing called \1 here. Check its spelling, and that it gets a value first."
    ),
    r"UnboundLocalError": "The variable is used before this function has given it a value.",
    r"IndexError: pop from empty": "The list was already empty, so there was nothing to remove.",
    r"IndexError": "That position doesn't exist. The last one is the list's length minus 1.",
    r"KeyError": "The dictionary has no such key.",
    r"ValueError: invalid literal for int": "int() was given text that isn't a whole number.",
    r"ValueError: .*not in list": (
        "The list doesn't hold that value. Remember that the text '5' is not the number 5."
    ),
    r"(TypeError|AttributeError): .*NoneType": (
        "A value here is None. That is what a function gives back when it has no `return`, "
        "and what list methods such as sort() and append() give back."
    ),
    r"TypeError: .*(positional argument|keyword argument)": (
        "A call doesn't match the `def` line of the function that it calls."
    ),
    r"TypeError: .*(concatenate|'str' and 'int'|'int' and 'str'|not str)": (
        "Text and a number are mixed. input() always gives text; int() and str() convert."
    ),
    r"TypeError: .*(not float|'float' object cannot)": (
        "A whole number is needed here. Dividing with / gives a decimal, but // doesn't."
    ),
    r"TypeError: .*not callable": "Round brackets follow something that isn't a function.",
    r"TypeError": "A value here is of a kind that this operation can't work with.",
    r"AttributeError": "The value before the dot has nothing of that name. Check the spelling.",
    r"ZeroDivisionError": "The number after / or // or % was 0.",
    r"RecursionError": "This is endless recursion: a function keeps calling itself.",
    r"EOFError": "It asked for more input than there is.",
    r"ModuleNotFoundError: No module named '([^']+)'": (
        r"The module \1 isn't installed where your code is graded. Remove that import. "
        r"If \1 is a file of your own, hand it in too."
    ),
    r"NotImplementedError": "This part isn't written yet. Replace that line with your code.",
}


def place(frame: Frame, submission: Submission) -> str:
    """Where a frame is, and below it the line of code."""
    lines = submission.source(frame.file).split("\n")
    code = lines[frame.line - 1].strip() if 0 < frame.line <= len(lines) else ""
    inside = "" if frame.function == "<module>" else f", in {frame.function}"
    return shortened(f"  {frame.file}, line {frame.line}{inside}") + f"\n    {shortened(code)}"


def traceback(outcome: Outcome, submission: Submission) -> str:
    headline = f"{outcome.error}: {outcome.detail}" if outcome.detail else outcome.error
    lines = [place(frame, submission) for frame in outcome.frames[-5:]]
    lines.append("  " + shortened(headline))
    for pattern, explanation in EXPLANATIONS.items():
        if match := re.match(pattern, headline):
            return "\n".join([*lines, match.expand(explanation)])
    return "\n".join(lines)
