"""Explain a syntax error: the line, a caret and, where the file shows it, the cure.

To explain another kind, add a function under `@diagnosis`. They are tried from the top down.
"""

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from autograder.course.source_scan import scan
from autograder.feedback.broken_source import (
    MAX_EXCERPT,
    Statement,
    compiles,
    first_word,
    line_at,
    statement_at,
    statements,
)
from autograder.feedback.crashes import as_place
from autograder.feedback.failure import LoadProblem
from autograder.feedback.new_syntax import find_new_syntax
from autograder.feedback.stdlib_versions import RUNNING
from autograder.feedback.syntax_fixes import PYTHON_2, fix_statement, plain_form, with_other_quotes
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission

# Whole lines that were never meant for Python.
FOREIGN_LINES = {
    r"[!%]%?[a-z]+\b|In ?\[[ \d]*\]:": "This is a notebook command, not Python. Delete the line.",
    r"(\$ *)?(pip3?|python3?|py|conda) +[\w-]": (
        "This is a command for the terminal, not Python. Delete the line."
    ),
    r"```": "This mark was pasted in with the code, and isn't Python. Delete every such line.",
    r"<{7} |={7}$|>{7} ": (
        "Git left this mark where it couldn't merge two versions. Keep one version, "
        "and delete the lines of <, = and >."
    ),
    r"Python \d\.\d+\.\d+ .* on \w+$": (
        "This is the window of Python's shell, saved as a file. Save the program itself instead."
    ),
    r"/\*": "A comment starts with # in Python, on each of its lines.",
}
# By a pattern for a statement that no small fix mends.
MISSHAPEN = {
    r"^[A-Z][a-z]*(,? [A-Za-z]+){4,}[.:!]?$": (
        "This line is a sentence, not Python. Delete it, or put a # before it."
    ),
    r"(\band|\bor|\+)$": (
        "This line is unfinished. Only inside brackets can it go on in the next line."
    ),
    r"^for\s*\(.*;.*;": (
        "That is a loop of C or Java. Python counts like this:\n    for i in range(10):"
    ),
}
# By a pattern for Python's own message, which differs a little between versions.
CURES = {
    "inconsistent use of tabs": "Tabs and spaces are mixed. Indent this block with spaces only.",
    r"expected an indented block.* on line (\d+)": (
        r"Line \1 ends with a colon, so indented code must follow it. A comment doesn't count. "
        "If that part isn't written yet, `pass` will do."
    ),
    "unexpected indent": (
        "This line is indented further than the code before it, which doesn't end with a colon. "
        "Line them up."
    ),
    "unindent does not match": "This line doesn't line up with any block that is still open.",
    "expected 'except' or 'finally'|unexpected unindent": (
        "A `try` above needs an `except`, lined up with it, straight after its block."
    ),
    "was never closed": "Add the closing bracket that goes with this one.",
    "unmatched '[)\\]}]'|does not match opening": (
        "This closing bracket has no opening one of its kind. Count the brackets before it."
    ),
    "unterminated triple": (
        "Three quotes start a text here, and nothing ends it. If they were meant to end a text, "
        "three quotes are missing further up."
    ),
    "unterminated (f-|t-)?string": (
        "A text starts at the mark and doesn't end on this line. "
        "It needs the same kind of quotation mark at both ends."
    ),
    "invalid decimal literal": "A name can't start with a digit, and multiplying needs a *.",
    "after line continuation": "A backslash, as in \\\\n, belongs inside quotes.",
    "unicodeescape": "A backslash in quotes starts a special code. For a real one, write two.",
    "'return' outside function": "`return` must be indented inside a `def`.",
    "'(break|continue)' (outside|not properly in) loop": (
        r"`\1` works only inside a `for` or `while` loop of the same function."
    ),
    "cannot assign to (function call|literal|expression)": (
        "What stands left of = gets the value, so it must be a variable, or an item such as a[i]."
    ),
    "^f-string": "Check the {braces}: each pair must hold one whole value.",
    "too many (nested|levels|statically)": (
        "The code is nested past Python's limit. Split it into simpler steps."
    ),
}
# The keyword that each of these must follow.
PARTNERS = {"else": "if", "elif": "if", "except": "try", "finally": "try"}
# What Python says when it knows only that something is wrong.
VAGUE = re.compile(r"invalid syntax|expected ':'|expected '\('")
# Python's own guess at the cure, which is left out when there is a better one.
GUESS = re.compile(r"\. (Perhaps|Maybe|Did you mean|Is this intended).*| here\. Maybe.*")


@dataclass(frozen=True)
class ErrorSite:
    """Where Python stopped reading a file, and what it said."""

    source: str
    line: int
    column: int  # counted from 0
    error: str  # SyntaxError, IndentationError or TabError
    detail: str

    @property
    def line_text(self) -> str:
        """The line that Python points at."""
        return self.source.split("\n")[self.line - 1]

    @cached_property
    def statement(self) -> Statement:
        """The statement that the line is part of."""
        return statement_at(self.source, self.line)

    @cached_property
    def broken(self) -> Statement:
        """The statement if it is wrong in itself, and an empty one if it is only misplaced."""
        if self.error != "SyntaxError" or compiles(self.statement.text):
            return Statement(self.line, "", "", "")
        # A longer one is cut: quick to search, and still too long for any cure to compile.
        line, text, masked, indent = self.statement
        return Statement(line, text[: 2 * MAX_EXCERPT], masked[: 2 * MAX_EXCERPT], indent)


class Diagnosis(NamedTuple):
    """A cure, with whatever it knows better than Python did."""

    cure: str
    mistake: str = "Syntax error"
    caret: tuple[int, int] | None = None  # a line and a column
    detail: str = ""


Diagnoser = Callable[[ErrorSite], Diagnosis | None]
DIAGNOSERS: list[Diagnoser] = []


def diagnosis(diagnoser: Diagnoser) -> Diagnoser:
    """Register a function that explains one kind of syntax error, and returns None for others."""
    DIAGNOSERS.append(diagnoser)
    return diagnoser


def explain_syntax(outcome: Outcome, submission: Submission) -> LoadProblem:
    """Return the problem to report for a file that Python couldn't compile."""
    frame = outcome.frames[-1]
    source = submission.source(frame.file)
    lines = source.split("\n")
    line = min(max(frame.line, 1), len(lines))
    column = max(0, min(outcome.column - 1, len(lines[line - 1])))
    site = ErrorSite(source, line, column, outcome.error, outcome.detail)

    found = next(filter(None, (diagnoser(site) for diagnoser in DIAGNOSERS)), None)
    if not found:
        cure = _general_cure(site, partial(submission.line, frame.file))
        mistake = "Syntax error" if site.error == "SyntaxError" else "Indentation error"
        keeps_guess = not cure or "comma" in site.detail
        found = Diagnosis(cure, mistake, detail=site.detail if keeps_guess else "")
    if found.caret:
        line, column = found.caret
    detail = found.detail or GUESS.sub("", site.detail)
    message = [f"Python can't read {submission.where(frame.file, line)}: {detail}"]
    message += _excerpt_with_caret(lines[line - 1], column)
    if found.cure:
        message.append(found.cure)
    places = [as_place(Frame(frame.file, line, ""), submission)]
    return LoadProblem("\n".join(message), found.mistake, places)


def _excerpt_with_caret(line: str, column: int) -> list[str]:
    start = max(len(line) - len(line.lstrip()), column - 60)
    excerpt = line[start : start + 120].replace("\t", " ")
    if not excerpt.strip():
        return []
    return [f"    {excerpt}", f"    {' ' * (column - start)}^"]


@diagnosis
def _runaway_docstring(site: ErrorSite) -> Diagnosis | None:
    """Explain a text that has swallowed the next `def`, and ends at that one's docstring."""
    for token in scan(site.source).tokens:
        if len(token.quote) < 3 or not token.is_closed:
            continue
        inside = site.source[token.start : token.end - 3].rstrip()
        if inside.endswith(":") and re.search(r"\n *(def|class) \w+", inside):
            line = line_at(site.source, token.start)
            if line > site.line:
                return None
            column = token.start - site.source.rfind("\n", 0, token.start) - 1
            cure = "Add three quotes where it should end, before the code."
            return Diagnosis(cure, caret=(line, column), detail="a text in three quotes has no end")
    return None


@diagnosis
def _foreign_character(site: ErrorSite) -> Diagnosis | None:
    """Explain a character that isn't Python, such as a curly quotation mark."""
    code_point = re.search(r"invalid.*character.*U\+([0-9A-F]+)", site.detail)
    if not code_point:
        return None
    character = chr(min(int(code_point[1], 16), sys.maxunicode))
    line = site.line_text
    if meant := plain_form(character):
        cure = f"Delete it and type a plain {'space' if meant == ' ' else meant} in its place"
    elif not character.isprintable():
        cure = "It can't be seen, so retype the line"
    elif compiles(line.replace(character, "").strip()):
        cure = "Delete it"
    else:
        cure = "Retype the line without it"
    column = site.column
    if not line.startswith(character, column):
        column = max(line.find(character), 0)
    name = unicodedata.name(character, "an invisible one").lower()
    return Diagnosis(
        f"The character {character} ({name}) isn't part of Python. {cure}. "
        "It often comes from copying out of a document or web page.",
        "A character that isn't Python",
        caret=(site.line, column),
    )


@diagnosis
def _needs_newer_python(site: ErrorSite) -> Diagnosis | None:
    if site.error != "SyntaxError":
        return None
    statement = site.statement
    for new in find_new_syntax(site.source):
        if new.minor > RUNNING.minor and new.line in statement.lines:
            cure = (
                f"{new.what[0].upper()}{new.what[1:]} needs Python 3.{new.minor}. "
                f"The Python that runs your code here is older: {RUNNING}.\n{new.cure}"
            )
            requoted = with_other_quotes(statement.text)
            if requoted != statement.text and compiles(requoted):
                cure += f" Write:\n    {requoted}"
            return Diagnosis(cure, "Needs a newer Python")
    return None


@diagnosis
def _foreign_line(site: ErrorSite) -> Diagnosis | None:
    text = site.broken.text
    for pattern, cure in FOREIGN_LINES.items():
        if re.match(pattern, text):
            return Diagnosis(cure, "A line that isn't Python")
    return None


@diagnosis
def _fixable(site: ErrorSite) -> Diagnosis | None:
    """Offer the statement as it should be, if syntax_fixes.py can mend it."""
    statement = site.broken
    found = fix_statement(statement.text, partial(_fits, site.source, statement))
    if not found:
        return None
    fixed, reasons = found
    cure = f"{' '.join(reasons)} Write:\n{_indented(fixed, statement.indent)}"
    return Diagnosis(cure, "Python 2" if PYTHON_2 in reasons else "Syntax error")


@diagnosis
def _keyword_as_name(site: ErrorSite) -> Diagnosis | None:
    text = site.broken.text
    masked = site.broken.masked
    for word in sorted(set(re.findall(r"\w+", masked)) & set(keyword.kwlist)):
        is_named = re.search(rf"^{word}\s*=|^def .*\b{word}\s*[(),:]|^for {word} in", masked)
        if is_named and compiles(re.sub(rf"\b{word}\b", "name", text)):
            return Diagnosis(
                f"`{word}` is one of Python's own words, so it can't be a name. Choose another."
            )
    return None


@diagnosis
def _name_of_several_words(site: ErrorSite) -> Diagnosis | None:
    text = site.broken.text
    masked = site.broken.masked
    match = re.match(r"(?:def )?([a-z]\w*(?: \w+|-[a-z]\w*)+) *(?:=[^=]|\(.*:$)", masked)
    if not match:
        return None
    name = match[1]
    if any(map(keyword.iskeyword, name.split())) or not compiles(text.replace(name, "name", 1)):
        return None
    return Diagnosis(
        f"A name can't hold a space or a -, so `{name}` isn't one. Use _ between words."
    )


@diagnosis
def _misshapen(site: ErrorSite) -> Diagnosis | None:
    text = site.broken.text
    if first_word(text) == "return" and compiles(text.replace("=", "==", 1)):
        return Diagnosis(
            "To compare, write ==. To assign, do that on a line of its own, before the `return`."
        )
    for pattern, cure in MISSHAPEN.items():
        if re.search(pattern, site.broken.masked):
            return Diagnosis(cure)
    if site.broken.masked.endswith(":") and compiles(f"if {text}"):
        return Diagnosis(
            "A line that ends with a colon must start with a word such as `if` or `while`."
        )
    return None


@diagnosis
def _earlier_text_not_closed(site: ErrorSite) -> Diagnosis | None:
    """Explain a text that ends at the next one's opening quote, so that Python blames the last."""
    statement = site.broken
    text = statement.text
    strings = [token for token in scan(text).tokens if token.quote]
    if "\n" in text or all(token.is_closed for token in strings):
        return None
    for token in strings[:-1]:
        if re.match(r"\s*[,+%)]", text[token.end :]):  # as after a text that ends where it should
            continue
        for end in range(token.start + 1, token.end):
            if text[end] in ",+%" and compiles(text[:end] + token.quote + text[end:]):
                return Diagnosis(
                    f"Put a {token.quote} where that text should end.",
                    caret=(statement.line, len(statement.indent) + token.start),
                    detail="the text that starts at the mark has no closing quotation mark",
                )
    return None


@diagnosis
def _quotes_inside_quotes(site: ErrorSite) -> Diagnosis | None:
    text = site.broken.text
    masked = site.broken.masked
    # With one missing, single quotes round it all would compile, and print the variables' names.
    if text.count('"') % 2 or not re.search(r'"_*"\w[^,+%(]*?"_*"', masked):
        return None
    requoted = re.sub('"(.*)"', r"'\1'", text, count=1)
    if not compiles(requoted):
        return None
    return Diagnosis(
        "The second quotation mark ends the text. To join values, put a comma between them. "
        f"To show quotation marks, write:\n    {requoted}"
    )


@diagnosis
def _apostrophe_inside_quotes(site: ErrorSite) -> Diagnosis | None:
    text = site.broken.text
    string = re.search(r"""'([^'"]*\w'(?:t|s|re|ll|ve|d|m)\b[^'"]*)'""", text)
    if not string:
        return None
    requoted = text.replace(string[0], f'"{string[1]}"')
    if not compiles(requoted):
        return None
    return Diagnosis(f"The apostrophe ends the text early. Write:\n    {requoted}")


def _indented(text: str, indent: str) -> str:
    """Return a statement indented for a message. Lines within quotes stay as they are."""
    for line_break in reversed(list(re.finditer(f"\n(?:{indent})?", scan(text).masked))):
        text = f"{text[: line_break.start()]}\n    {text[line_break.end() :]}"
    return f"    {text}"


def _fits(source: str, old: Statement, new: str) -> bool:
    """Return whether a rewritten statement agrees with the rest of the file."""
    following = next((each for each in statements(source) if each.line > old.line), old)
    has_block = len(following.indent.expandtabs()) > len(old.indent.expandtabs())
    definition = re.match(r"def (\w+)", new)
    if definition and old.text.startswith(definition[1]):
        # The `def` was added, which is wrong if the line calls a function that exists.
        name = definition[1]
        exists = hasattr(builtins, name) or re.search(rf"\bdef {name}\b", source)
        return has_block and not exists
    return new.endswith(":") or not has_block


def _general_cure(site: ErrorSite, line_name: Callable[[int], int]) -> str:
    """Return what follows from Python's message and the statement's place, or ""."""
    statement = site.statement
    word = first_word(statement.masked)
    whole = scan(site.source).masked
    if word in ("if", "elif", "while") and "Maybe you meant '=='" in site.detail:
        return ""
    is_first = all(other.line >= site.line for other in statements(site.source))
    if is_first and "unexpected indent" in site.detail:
        return "The first line of code must start at the left edge."
    for pattern, cure in CURES.items():
        if match := re.search(pattern, site.detail):
            return match.expand(cure)
    if word in PARTNERS and compiles(statement.text):
        cure = (
            f"This `{word}` has no `{PARTNERS[word]}` to belong to. They must line up, and all "
            "between them must be indented further."
        )
        if PARTNERS[word] == "if":
            cure += " Nothing of an `if` can come after its `else`."
        return cure
    if all(text.count("(") > text.count(")") for text in (statement.masked, whole)):
        return "This line has more ( than ). Add the closing bracket."
    if statement.line < site.line:
        first = line_name(statement.line)
        return f"This is part of the statement that starts on line {first}. Check it all."
    if VAGUE.match(site.detail) and not GUESS.search(site.detail):
        return "The mistake is at the mark, or before it."
    return ""
