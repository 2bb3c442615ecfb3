"""Write generated.toml, keeping all that a person has put in it, and its part for the handout."""

import dataclasses
from typing import Any

import tomlkit
from tomlkit.items import Table, Whitespace

from autograder.course.generated import (
    PICTURES_FILE,
    PROGRAM,
    VERSION,
    Generated,
    GeneratedCase,
    Rules,
    Step,
)
from autograder.course.transcripts import Dialogue

HEADING = """\
# Test cases, with what the reference does for each.
# Edit any input, add a case, or write `struck = true` to take one out of the grading.
# Then `racko-kit record` brings the results up to date, and `racko-kit cases` keeps your edits.
"""


def generated_toml(generated: Generated, before: Generated, text: str) -> str:
    """Return the file's new text. `before` is what its present `text` holds."""
    if generated == before and text:
        return text
    old = tomlkit.parse(text or f"{HEADING}version = {VERSION}\n")
    tables = dict(zip((case.input_text for case in before.case), old.get("case", []), strict=True))
    _set(old, "random_calls", generated.random_calls)
    rules = {name: _plain(each) for name, each in generated.rules.items() if each != Rules()}
    if generated.rules != before.rules:
        _set(old, "rules", rules)
    cases = tomlkit.aot()
    for case in generated.case:
        cases.append(_updated(tables.get(case.input_text) or tomlkit.table(), case))
    _set(old, "case", cases)
    return tomlkit.dumps(old)


def pictures_file(generated: Generated, with_hidden: bool = True) -> dict[str, str]:
    """Return the text of pictures.json by that name, or {} if no case draws."""
    cases = generated.case if with_hidden else _visible(generated)
    lines = ",\n".join(f'"{case.name}": {case.picture}' for case in cases if case.picture)
    if not lines:
        return {}
    return {PICTURES_FILE: f'{{"version": {VERSION}, "pictures": {{\n{lines}\n}}}}\n'}


def commented_cases(before: Generated, text: str) -> set[str]:
    """Return the input of each case whose table has a comment, which makes it a person's."""
    found = set()
    for case, table in zip(before.case, tomlkit.parse(text).get("case", []), strict=True):
        items = [item for _, item in table.value.body if not isinstance(item, Whitespace)]
        if any(item.trivia.comment for item in items):
            found.add(case.input_text)
    return found


def _updated(table: Table, case: GeneratedCase) -> Table:
    values = _plain(dataclasses.replace(case, picture=""))  # that goes in pictures.json
    for field in dataclasses.fields(case):
        if field.name in values or field.name not in ("visible", "struck"):
            _set(table, field.name, _toml_value(values.get(field.name)))
    return table


def _set(table: Any, key: str, value: Any) -> None:
    """Set a key, or drop it if its value is empty. One that is right keeps its layout."""
    if not value:
        table.pop(key, None)
    elif key == "case" or table.get(key) != value:
        table[key] = value


def _plain(record: Any) -> dict[str, Any]:
    """Return those fields of a dataclass that aren't empty."""
    return {name: value for name, value in vars(record).items() if value}


def _toml_value(value: Any) -> Any:
    """Return a value laid out for reading: long lists and texts go on several lines."""
    if isinstance(value, Step):
        return _toml_value(_plain(value))
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update(value)
        return inline
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_toml_value(item) for item in value)
        return array.multiline(len(repr(value)) > 80)
    return value


def public_toml(generated: Generated, random_calls: list[str]) -> str:
    """Return the file as students get it: the visible cases, without the reasons for them."""
    cases = [dataclasses.replace(case, why="", stamp="") for case in _visible(generated)]
    public = Generated(random_calls=random_calls, case=cases)
    return generated_toml(public, Generated(), f"version = {VERSION}\n")


def rules_for_students(generated: Generated, random_calls: list[str]) -> str:
    """Return a section for the handout's README, on what the tests may give and expect."""
    lines = []
    for subject, rules in generated.rules.items():
        name = "The program" if subject == PROGRAM else f"`{subject}`"
        facts = []
        if rules.requires:
            facts.append(f"- Every input makes this true: `{rules.requires}`")
        for question, answer in rules.answers.items():
            facts.append(f"- {question} {'Yes' if answer == 'yes' else 'No'}.")
        if facts:
            lines += ["", f"{name}:", "", *facts]
    if random_calls:
        calls = ", ".join(f"`{name}`" for name in random_calls)
        lines += [
            "",
            f"The tests choose the random numbers. To get the same ones, use only {calls}, once",
            "for each thing that the task says is random, and don't call `random.seed`.",
        ]
    if any(case.call and '"shapes"' in case.picture for case in _visible(generated)):
        lines += [
            "",
            "Each call starts on a blank page, with the turtle at (0, 0) and facing east.",
        ]
    lines += ["", "Some of the tests:"]
    for case in _visible(generated):
        lines += ["", *(f"    {line}".rstrip() for line in _shown(case).split("\n"))]
    return "\n".join(["", "## What the tests give your code", *lines, ""])


def _visible(generated: Generated) -> list[GeneratedCase]:
    return [case for case in generated.graded if case.visible]


def _shown(case: GeneratedCase) -> str:
    """Return a case as it would look in a terminal, or at Python's own prompt."""
    lines = []
    for name, text in case.files.items():
        lines += [f"With this in {name}:", *text.splitlines()[:10], ""]
    screen = Dialogue(case.prints or [""], case.typed).screen()
    for step in case.steps or [Step(case.call, case.returns, case.raises, screen)]:
        lines.append(f">>> {step.do}" if step.do else f"$ (your program) {' '.join(case.args)}")
        lines += step.prints.splitlines()
        if step.raises or step.returns:
            lines.append(f"(raises {step.raises})" if step.raises else step.returns)
    if case.any_order:
        lines.append("(in any order)")
    if case.draws:
        lines.append(f"(it draws {case.draws})")
    lines += [f"({name} is now {text})" for name, text in case.after.items()]
    for name, text in case.writes.items():
        lines += [f"(it has written this in {name})", *text.splitlines()[:10]]
    return "\n".join(lines)
