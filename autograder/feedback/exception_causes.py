"""Say what an exception means. Each sentence follows from its text, or is checked in the file."""

import ast
import re
from collections.abc import Callable

from autograder.feedback import names
from autograder.feedback.annotations import misspelling
from autograder.feedback.crash_site import Scene
from autograder.feedback.imports import failed_import, not_in_module
from autograder.feedback.none_sources import nones_used
from autograder.feedback.scopes import Function, bindings, line_of
from autograder.sandbox.outcome import Outcome

NUMBER = "(?:int|float)"
MIXED = "Text and a number are mixed. int() turns text into a number, and str() does the reverse."


def _none(scene: Scene) -> str:
    """The None may come from this statement, or from the last to set one of its variables."""
    if not scene.tree:
        return "A value here is None."
    scope, first = scene.function or scene.tree, scene.statement.line
    lines = set(range(first, first + scene.statement.text.count("\n") + 1))
    for name in {node.id for node in scene.nodes if isinstance(node, ast.Name)}:
        lines.update([n for n in map(line_of, bindings(scope, name)) if n < first][-1:])
    causes = [why for line, why in nones_used(scope, scene.tree) if line in lines]
    return " ".join(["A value here is None.", *causes[:1]])


def _decimal(scene: Scene) -> str:
    nodes = ast.walk(scene.tree) if scene.tree else scene.nodes
    if any(isinstance(node, ast.Div) for node in nodes):
        return "A whole number is needed here. Dividing with / gives a decimal, but // doesn't."
    return "A whole number is needed here."


def _wrong_call(scene: Scene, owner: str | None, name: str) -> str:
    """`owner` is the class, for a method."""
    scopes: list[ast.AST] = [scene.tree] if scene.tree else []
    if owner and scene.tree:
        scopes = [node for node in bindings(scene.tree, owner) if isinstance(node, ast.ClassDef)]
    found = [node for scope in scopes for node in bindings(scope, name)]
    if not (found and isinstance(function := found[-1], Function)):
        return "The call doesn't match the parameters of the function that it calls."
    words = f"The call doesn't match the parameters of {name}, which is on line {function.lineno}."
    if owner and not (function.decorator_list or bindings(function, "self")):
        words += " A method gets its object first, so its first parameter should be `self`."
    return words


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
    r"TypeError: (?:(\S+)\.)?(\w+)\(\) .*(?:positional argument|keyword argument)": _wrong_call,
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
    r"AttributeError: (?:partially \w+ )?module '([\w.]+)'.* no attribute '(\w+)'": not_in_module,
    r"AttributeError: [\w ]*'(?:\w+\.)?(\w+)'.* no attribute '(\w+)'": names.no_attribute,
    r"ZeroDivisionError: .*(division|modulo)": "The number after / or // or % was 0.",
    r"RecursionError": "Calls went too deep. Look for endless recursion.",
    r"EOFError: EOF when reading": "It asked for more input than there is.",
    r"NotImplementedError": _unwritten,
}
# What the kit refuses. Each layer of the confinement has its own way to say no.
REFUSALS = {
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


def is_refusal(outcome: Outcome) -> bool:
    """Whether it crashed on something that the kit doesn't allow."""
    return any(re.match(pattern, f"{outcome.error}: {outcome.detail}") for pattern in REFUSALS)


def reason_for(scene: Scene, headline: str) -> str:
    """Empty if there is nothing certain to add to Python's own words."""
    error = scene.outcome.error
    raised = re.match(rf"raise {re.escape(error)}\b", scene.statement.text)
    if raised and error != "NotImplementedError":
        return ""  # the student's own exception, which means what they want it to
    if error in ("ImportError", "ModuleNotFoundError"):
        return failed_import(scene)
    if error == "TypeError" and (fault := next(filter(None, map(misspelling, scene.hints)), "")):
        return f"A type hint here {fault}. Correct the hint, or delete it."
    for pattern, words in (EXPLANATIONS | REFUSALS).items():
        if match := re.match(pattern, headline):
            return match.expand(words) if isinstance(words, str) else words(scene, *match.groups())
    return ""
