"""Explain a syntax error: the line, a caret and, where the file shows it, the cure."""

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Callable
from functools import partial

from autograder.feedback.broken_source import (
    MAX_EXCERPT,
    Statement,
    compiles,
    scan,
    statement_at,
    statements,
)
from autograder.feedback.crashes import as_place
from autograder.feedback.failure import LoadProblem
from autograder.feedback.new_syntax import novelties
from autograder.feedback.stdlib_versions import RUNNING
from autograder.feedback.syntax_fixes import PYTHON_2, plain_form, repaired, with_other_quotes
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
PARTNERS = {"else": "if", "elif": "if", "except": "try", "finally": "try"}
# What Python says when it knows only that something is wrong.
VAGUE = re.compile(r"invalid syntax|expected ':'|expected '\('")
GUESS = re.compile(r"\. (Perhaps|Maybe|Did you mean|Is this intended).*| here\. Maybe.*")


def explain_syntax(outcome: Outcome, submission: Submission) -> LoadProblem:
    file, number, _ = outcome.frames[-1]
    source, detail = submission.source(file), outcome.detail
    lines = source.split("\n")
    number = min(max(number, 1), len(lines))
    line = lines[number - 1]
    column = max(0, min(outcome.column - 1, len(line)))
    mistake = "Indentation error" if outcome.error != "SyntaxError" else "Syntax error"
    if opening := _runaway_docstring(source, number):
        number, line, detail = opening, lines[opening - 1], "a text in three quotes has no end"
        column = len(line) - len(line.lstrip())
        mistake, cure = "Syntax error", "Add three quotes where it should end, before the code."
    elif odd := re.search(r"invalid.*character.*U\+([0-9A-F]+)", detail):
        character = chr(min(int(odd[1], 16), sys.maxunicode))
        mistake, cure = "A character that isn't Python", _retype(character, line)
        if line[column : column + 1] != character:
            column = max(line.find(character), 0)
    elif mistake == "Syntax error" and (found := _certain_cure(source, number)):
        (mistake, cure), detail = found, GUESS.sub("", detail)
    else:
        cure = _general_cure(source, number, detail, partial(submission.line, file))
        detail = GUESS.sub("", detail) if cure and "comma" not in detail else detail
    start = max(len(line) - len(line.lstrip()), column - 60)
    caret = " " * max(0, column - start) + "^"
    excerpt = line[start : start + 120].replace("\t", " ")
    message = [f"Python can't read {submission.where(file, number)}: {detail}"]
    message += [f"    {excerpt}", f"    {caret}"] if excerpt.strip() else []
    places = [as_place(Frame(file, number, ""), submission)]
    return LoadProblem("\n".join(filter(None, [*message, cure])), mistake, places)


def _runaway_docstring(source: str, number: int) -> int:
    """The line of a text that has swallowed the next `def`, and ends at that one's docstring."""
    for text in re.finditer(r"(\"{3}|'{3})_+\1", scan(source).masked):
        inside = source[text.start() + 3 : text.end() - 3].rstrip()
        if inside.endswith(":") and re.search(r"\n *(def|class) \w+", inside):
            line = source.count("\n", 0, text.start()) + 1
            return line if line <= number else 0
    return 0


def _certain_cure(source: str, number: int) -> tuple[str, str] | None:
    """The mistake and its cure, if the statement is of a kind that can be told for sure."""
    statement = statement_at(source, number)
    text, first = statement.text, statement.line
    for new in novelties(source):
        if new.minor > RUNNING.minor and first <= new.line <= first + text.count("\n"):
            older = f"The Python that runs your code here is older: {RUNNING}."
            cure = f"{new.what[0].upper()}{new.what[1:]} needs Python 3.{new.minor}. {older}"
            other = with_other_quotes(text)
            example = f" Write:\n    {other}" if compiles(other) and other != text else ""
            return "Needs a newer Python", f"{cure}\n{new.cure}{example}"
    if compiles(text):
        return None
    for pattern, cure in FOREIGN_LINES.items():
        if re.match(pattern, text[:MAX_EXCERPT]):
            return "A line that isn't Python", cure
    if found := repaired(text, partial(_fits, source, statement)):
        mistake = "Python 2" if PYTHON_2 in found[1] else "Syntax error"
        return mistake, f"{' '.join(found[1])} Write:\n{_indented(found[0], statement.indent)}"
    if cure := _misuse(statement):
        return "Syntax error", cure
    return None


def _indented(text: str, indent: str) -> str:
    """For a message. Lines within quotes stay as they are."""
    for gap in reversed(list(re.finditer(f"\n(?:{indent})?", scan(text).masked))):
        text = f"{text[: gap.start()]}\n    {text[gap.end() :]}"
    return f"    {text}"


def _fits(source: str, old: Statement, new: str) -> bool:
    """Whether a rewritten statement agrees with the rest of the file."""
    after = next((each for each in statements(source) if each.line > old.line), old)
    has_block = len(after.indent.expandtabs()) > len(old.indent.expandtabs())
    if (name := re.match(r"def (\w+)", new)) and old.text.startswith(name[1]):  # or it is a call
        is_known = hasattr(builtins, name[1]) or re.search(rf"\bdef {name[1]}\b", source)
        return has_block and not is_known
    return new.endswith(":") or not has_block


def _misuse(statement: Statement) -> str:
    text, masked = statement.text[:MAX_EXCERPT], statement.masked[:MAX_EXCERPT]
    for word in sorted(set(re.findall(r"\w+", masked)) & set(keyword.kwlist)):
        if re.search(rf"^{word}\s*=|^def .*\b{word}\s*[(),:]|^for {word} in", masked) and compiles(
            re.sub(rf"\b{word}\b", "name", text)
        ):
            return f"`{word}` is one of Python's own words, so it can't be a name. Choose another."
    if (name := re.match(r"(?:def )?([a-z]\w*(?: \w+|-[a-z]\w*)+) *(?:=[^=]|\(.*:$)", masked)) and (
        not any(map(keyword.iskeyword, name[1].split()))
        and compiles(text.replace(name[1], "name", 1))
    ):
        return f"A name can't hold a space or a -, so `{name[1]}` isn't one. Use _ between words."
    if re.fullmatch(r"[A-Z][a-z]*(,? [A-Za-z]+){4,}[.:!]?", text):
        return "This line is a sentence, not Python. Delete it, or put a # before it."
    if re.match(r"return\b", masked) and compiles(text.replace("=", "==", 1)):
        return "To compare, write ==. To assign, do that on a line of its own, before the `return`."
    if re.search(r"(\band|\bor|\+)$", masked):
        return "This line is unfinished. Only inside brackets can it go on in the next line."
    if masked.endswith(":") and compiles(f"if {text}"):
        return "A line that ends with a colon must start with a word such as `if` or `while`."
    if re.match(r"for\s*\(.*;.*;", masked):
        return "That is a loop of C or Java. Python counts like this:\n    for i in range(10):"
    if re.search(r'"_*"\w[^,+%(]*?"_*"', masked) and compiles(new := _in_single_quotes(text)):
        return (
            "The second quotation mark ends the text. To join values, put a comma between them. "
            f"To show quotation marks, write:\n    {new}"
        )
    inner = re.search(r"""'[^'"]*\w'(?:t|s|re|ll|ve|d|m)\b[^'"]*'""", text)
    if inner and compiles(new := text.replace(inner[0], f'"{inner[0][1:-1]}"')):
        return f"The apostrophe ends the text early. Write:\n    {new}"
    return ""


def _in_single_quotes(text: str) -> str:
    return re.sub('"(.*)"', r"'\1'", text, count=1)


def _general_cure(source: str, number: int, detail: str, named: Callable[[int], int]) -> str:
    statement = statement_at(source, number)
    word = re.split(r"\W", statement.masked, maxsplit=1)[0]
    if word in ("if", "elif", "while") and "Maybe you meant '=='" in detail:
        return ""
    for pattern, cure in CURES.items():
        if match := re.search(pattern, detail):
            is_first = not any(other.line < number for other in statements(source))
            if pattern == "unexpected indent" and is_first:
                return "The first line of code must start at the left edge."
            return match.expand(cure)
    if word in PARTNERS and compiles(statement.text):
        return (
            f"This `{word}` has no `{PARTNERS[word]}` to belong to. They must line up, and all "
            "between them must be indented further."
            + (" Nothing of an `if` can come after its `else`." * (PARTNERS[word] == "if"))
        )
    if all(code.count("(") > code.count(")") for code in (statement.masked, scan(source).masked)):
        return "This line has more ( than ). Add the closing bracket."
    if statement.line < number:
        first = named(statement.line)
        return f"This is part of the statement that starts on line {first}. Check it all."
    is_vague = VAGUE.match(detail) and not GUESS.search(detail)
    return "The mistake is at the mark, or before it." if is_vague else ""


def _retype(character: str, line: str) -> str:
    name = unicodedata.name(character, "an invisible one").lower()
    meant, cure = plain_form(character), "Retype the line without it"
    if meant:
        cure = f"Delete it and type a plain {'space' if meant == ' ' else meant} in its place"
    elif not character.isprintable() or compiles(line.replace(character, "").strip()):
        cure = "Delete it" if character.isprintable() else "It can't be seen, so retype the line"
    source = "It often comes from copying out of a document or web page."
    return f"The character {character} ({name}) isn't part of Python. {cure}. {source}"
