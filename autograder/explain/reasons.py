"""Say what an exception means. Each sentence follows from its text, or is checked in the file."""

import ast
import re
from collections.abc import Callable

from autograder.explain import names
from autograder.explain.annotations import hints_in, misspelling
from autograder.explain.imports import failed_import
from autograder.explain.nones import none_in
from autograder.explain.scene import Scene

NUMBER = "(?:int|float)"
MIXED = "Text and a number are mixed. int() turns text into a number, and str() does the reverse."


def _none(scene: Scene) -> str:
    used = [
        part
        for node in scene.nodes
        if not isinstance(node, ast.Expr | ast.Assign | ast.Return)
        for part in ast.iter_child_nodes(node)
    ]
    tree, line = scene.tree, scene.submission.line(scene.frame.file, scene.statement.line)
    found = (none_in(part, scene.function or tree, tree, line) for part in used if tree)
    return f"A value here is None. {next(filter(None, found), '')}".strip()


def _decimal(scene: Scene) -> str:
    nodes = ast.walk(scene.tree) if scene.tree else scene.nodes
    divides = any(isinstance(node, ast.Div) for node in nodes)
    return (
        "A whole number is needed here."
        + " Dividing with / gives a decimal, but // doesn't." * (divides)
    )


def _wrong_call(scene: Scene, name: str) -> str:
    for number, line in enumerate(scene.source.split("\n"), 1):
        if re.match(rf"\s*def {re.escape(name)}\(", line):
            found = scene.submission.line(scene.frame.file, number)
            return f"The call doesn't match the parameters of {name}, which is on line {found}."
    return "The call doesn't match the parameters of the function that it calls."


def _unwritten(scene: Scene) -> str:
    function, line = scene.function, scene.frame.line
    work = [n for n in function.body if n.lineno != line] if function else []
    if any(not isinstance(getattr(n, "value", None), ast.Constant) for n in work if n.col_offset):
        return "This line stands in for code that isn't written. Once yours is, delete the line."
    return "This part isn't written yet. Replace that line with your code."


# The first pattern that fits "ErrorName: its message" gives the words, or finds them.
EXPLANATIONS: dict[str, str | Callable[..., str]] = {
    r"NameError: name '(\w+)' is not defined": names.unknown_name,
    r"UnboundLocalError: .*?'(\w+)'": names.no_value_yet,
    r"IndexError: pop from empty": "The list was already empty, so there was nothing to remove.",
    r"IndexError: .*index out of range": (
        "That position doesn't exist. Positions go from 0 to the length minus 1."
    ),
    r"KeyError: (?!'pop)": "That key isn't there.",
    r"ValueError: invalid literal for int": "int() was given text that isn't a whole number.",
    r"ValueError: '(\d+)' is not in list": (
        r"The list doesn't hold that value. It is the text '\1', which is not the number \1."
    ),
    r"ValueError: .*not in list": "The list doesn't hold the value that was looked for.",
    r"ValueError: (too many|not enough) values to unpack": (
        "There must be as many values as there are names to take them."
    ),
    r"(?:TypeError|AttributeError): .*NoneType": _none,
    r"TypeError: (?:\S+\.)?(\w+)\(\) .*(?:positional argument|keyword argument)": _wrong_call,
    r"TypeError: '(\w+)' object is not callable": names.not_callable,
    r"TypeError: '(builtin_function_or_method|function|method)' object is not subscriptable": (
        "Square brackets follow a function. To call it, use round ones."
    ),
    r"TypeError: .*'(builtin_function_or_method|function|method)'": (
        "A function is used here as if it were its result. To call it, it needs round brackets."
    ),
    rf"TypeError: '{NUMBER}' object is not subscriptable": (
        "Square brackets follow a number, which has no items to pick from."
    ),
    rf"TypeError: .*'{NUMBER}' (object is not (an? )?iterable|is not .*iterable|has no len)": (
        "A single number is used here where a list or a range is needed."
    ),
    r"TypeError: can only concatenate list": "With + a list can be joined only to another list.",
    r'TypeError: can only concatenate str \(not "list"\)': (
        "With + text can be joined only to text. str() turns a list into text."
    ),
    rf"""TypeError: .*(?:str \(not "{NUMBER}"|'str' and '{NUMBER}'|'{NUMBER}' and 'str')""": MIXED,
    r"TypeError: (?:list indices .*not str|'str' object cannot be .* an integer)": MIXED,
    r"TypeError: .*(?:indices .*not float|'float' object cannot be .* an integer)": _decimal,
    r"TypeError: (list indices .*not list|'list' object cannot be .* an integer)": (
        "A whole number is needed here, and this is a list. len() gives a list's length."
    ),
    r"AttributeError: (?:partially \w+ )?module '([\w.]+)'.* no attribute '(\w+)'": (
        names.not_in_module
    ),
    r"AttributeError: [\w ]*'(?:\w+\.)?(\w+)'.* no attribute '(\w+)'": names.no_attribute,
    r"ZeroDivisionError: .*(division|modulo)": "The number after / or // or % was 0.",
    r"RecursionError": "Calls went too deep. Look for endless recursion.",
    r"EOFError: EOF when reading": "It asked for more input than there is.",
    r"NotImplementedError": _unwritten,
    # What the kit refuses. Each layer of the confinement has its own way to say no.
    r"gaierror|(OSError|URLError): .*\[Errno (101|-\d)\]": (
        "Your code can't use the network while it is being graded."
    ),
    r"\w+Error: \[Errno (2|13|30)\] [\w -]+: '(/|\.\./|[A-Z]:[\\/])(?!.*racko-kit-)": (
        "While it is being graded, your code can use only the files in its own folder. "
        "Give just the file's name, with no folder of your computer's before it."
    ),
    r"ProcessLookupError|PermissionError: \[Errno 1\] [\w ]+$": (
        "While it is being graded, your code can't signal or control programs that it didn't start."
    ),
    r"OSError: \[Errno 27\]": "While your code is being graded, no file may grow past 5 MB.",
    r"BlockingIOError: \[Errno 11\] Resource|RuntimeError: can't start new thread": (
        "Your code has more processes and threads at once than this assignment allows."
    ),
}


def reason_for(scene: Scene, headline: str) -> str:
    """Empty if there is nothing certain to add to Python's own words."""
    error = scene.outcome.error
    if error != "NotImplementedError" and re.match(
        rf"raise {re.escape(error)}\b", scene.statement.text
    ):
        return ""  # the student's own exception, which means what they want it to
    if scene.outcome.error in ("ImportError", "ModuleNotFoundError"):
        return failed_import(scene)
    hints = [part for node in scene.nodes for hint in hints_in(node) for part in ast.walk(hint)]
    for fault in filter(
        None, map(misspelling, hints if scene.outcome.error == "TypeError" else [])
    ):
        return f"A type hint here {fault}. Correct the hint, or delete it."
    for pattern, words in EXPLANATIONS.items():
        if match := re.match(pattern, headline):
            return match.expand(words) if isinstance(words, str) else words(scene, *match.groups())
    return ""
