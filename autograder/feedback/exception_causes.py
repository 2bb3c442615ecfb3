"""Say what an exception means. Each sentence follows from its text, or is checked in the file.

To explain another, add a row to EXPLANATIONS, with a function if the words depend on the code.
"""

import ast
import re
from collections.abc import Callable

from autograder.course.source_index import Function, line_of
from autograder.feedback import names
from autograder.feedback.annotations import malformed_hint
from autograder.feedback.crash_site import CrashSite
from autograder.feedback.imports import explain_import, not_in_module
from autograder.feedback.none_sources import nones_used
from autograder.sandbox.outcome import Outcome

NUMBER = "(?:int|float)"
NONE_USED = r"(?:TypeError|AttributeError): .*NoneType"
FILE_NOT_OPENED = r"FileNotFoundError: .*['/\\]([^'/\\]+)'$"
NO_MORE_INPUT = "It asked for more input than there is."
MIXED_TYPES = (
    "Text and a number are mixed. int() turns text into a number, and str() does the reverse."
)


def _not_a_whole_number(site: CrashSite) -> str:
    if any(isinstance(node, ast.Div) for node in site.index.nodes):
        return "A whole number is needed here. Dividing with / gives a decimal, but // doesn't."
    return "A whole number is needed here."


def _wrong_arguments(site: CrashSite, class_name: str | None, name: str) -> str:
    index = site.index
    scopes: list[ast.AST] = [index.tree]
    if class_name:
        scopes = [node for node in index.bindings(class_name) if isinstance(node, ast.ClassDef)]
    bindings = [node for scope in scopes for node in index.bindings(name, scope)]
    function = bindings[-1] if bindings else None
    if not isinstance(function, Function):
        return "The call doesn't match the parameters of the function that it calls."
    words = f"The call doesn't match the parameters of {name}, which is on line {function.lineno}."
    if class_name and not function.decorator_list and not index.bindings("self", function):
        words += " A method gets its object first, so its first parameter should be `self`."
    return words


def _path_that_works(site: CrashSite, exception_line: str) -> str:
    """Return the right path for a file that wasn't found, if just one file has its name."""
    match = re.match(FILE_NOT_OPENED, exception_line)
    if not match:
        return ""
    paths = [path for path in site.files if path.rpartition("/")[2] == match[1]]
    if len(paths) != 1:
        return ""
    return f"While it is being graded, that file's path is {paths[0]!r}. Write just that."


def _mocked_input_ran_out(site: CrashSite) -> str:
    """Explain the StopIteration that a test's mock of input() raises after its last answer."""
    if any(isinstance(node, ast.Name) and node.id == "input" for node in site.nodes):
        return NO_MORE_INPUT
    return ""


def _unwritten(site: CrashSite) -> str:
    """Explain the template's `raise NotImplementedError`, which may stand beside finished code."""
    body = site.function.body if site.function else []
    for statement in body:
        is_trivial = isinstance(getattr(statement, "value", None), ast.Constant)
        if statement.lineno != site.frame.line and not is_trivial:
            return (
                "This line stands in for code that isn't written. Once yours is, delete the line."
            )
    return "This part isn't written yet. Replace that line with your code."


# The first pattern that fits "ErrorName: its message" gives the sentence. In its place may
# stand a function that is given the CrashSite and the pattern's groups.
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
    NONE_USED: "A value here is None.",
    r"TypeError: (?:(\S+)\.)?(\w+)\(\) .*(?:positional argument|keyword argument)": (
        _wrong_arguments
    ),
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
    rf"""TypeError: .*(?:str \(not "{NUMBER}"|'str' and '{NUMBER}'|'{NUMBER}' and 'str')""": (
        MIXED_TYPES
    ),
    r"TypeError: (?:list indices .*not str|'str' object cannot be .* an integer)": (MIXED_TYPES),
    r"TypeError: .*(?:indices .*not float|'float' object cannot be .* an integer)": (
        _not_a_whole_number
    ),
    r"TypeError: (list indices .*not list|'list' object cannot be .* an integer)": (
        "A whole number is needed here, and this is a list. len() gives a list's length."
    ),
    r"AttributeError: (?:partially \w+ )?module '([\w.]+)'.* no attribute '(\w+)'": not_in_module,
    r"AttributeError: [\w ]*'(?:\w+\.)?(\w+)'.* no attribute '(\w+)'": names.no_attribute,
    r"ZeroDivisionError: .*(division|modulo)": "The number after / or // or % was 0.",
    r"RecursionError": "Calls went too deep. Look for endless recursion.",
    r"EOFError: EOF when reading": NO_MORE_INPUT,
    r"StopIteration": _mocked_input_ran_out,
    r"NotImplementedError": _unwritten,
}
# What the kit refuses. Each layer of the confinement has its own way to say no.
REFUSALS = {
    r"gaierror|(OSError|URLError): .*\[Errno (101|-\d)\]": (
        "Your code can't use the network while it is being graded."
    ),
    r"\w+Error: \[Errno (2|13|30)\] [\w -]+: '(/|\.\./|[A-Z]:[\\/])(?!.*(racko-kit|pytest-of)-)": (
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
    """Return whether the code crashed on something that the kit doesn't allow."""
    return any(re.match(pattern, f"{outcome.error}: {outcome.detail}") for pattern in REFUSALS)


def explain_exception(site: CrashSite, exception_line: str) -> str:
    """Return what an exception means, or "" if nothing certain can be added to Python's words."""
    error = site.outcome.error
    if _is_raised_on_purpose(site) and error != "NotImplementedError":
        return ""
    if error in ("ImportError", "ModuleNotFoundError"):
        return explain_import(site)
    if error == "TypeError":
        for part in site.hints:
            if fault := malformed_hint(part):
                return f"A type hint here {fault}. Correct the hint, or delete it."
    if words := _path_that_works(site, exception_line):
        return words
    for pattern, explanation in (EXPLANATIONS | REFUSALS).items():
        if match := re.match(pattern, exception_line):
            if isinstance(explanation, str):
                return match.expand(explanation)
            return explanation(site, *match.groups())
    return ""


def source_of_none(site: CrashSite) -> str:
    """Return a sentence on where the None came from, if the crash is on one. Else ""."""
    outcome = site.outcome
    if not re.match(NONE_USED, f"{outcome.error}: {outcome.detail}") or _is_raised_on_purpose(site):
        return ""
    # It may come from this statement, or from the last line to set one of its variables.
    scope = site.function or site.index.tree
    suspects = set(site.statement.lines)
    for node in site.nodes:
        if isinstance(node, ast.Name):
            lines = [line_of(binding) for binding in site.index.bindings(node.id, scope)]
            earlier = [line for line in lines if line < site.statement.line]
            suspects.update(earlier[-1:])
    for finding in nones_used(scope, site.index.tree):
        if finding.line in suspects:
            return finding.sentence
    return ""


def _is_raised_on_purpose(site: CrashSite) -> bool:
    """Return whether the student's own `raise` made it. Then it means what they want it to."""
    return bool(re.match(rf"raise {re.escape(site.outcome.error)}\b", site.statement.text))
