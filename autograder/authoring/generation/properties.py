"""Find what a function's examples have in common. Each such property is a question to ask."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any, NamedTuple

from autograder.authoring.generation.patterns import (
    NAMES,
    are_names,
    layout,
    pattern_of,
    usual_characters,
)
from autograder.authoring.generation.shapes import (
    Collection,
    Constants,
    Number,
    Record,
    Shape,
    Table,
    Text,
    can_be_sorted,
    menus_among,
)

Arguments = dict[str, Any]  # by the name of the parameter


@dataclass(frozen=True)
class Property:
    """Something that inputs may have to keep to. A yes to its question lifts it."""

    question: str
    holds: Callable[[Arguments], bool]
    is_vague: bool = False  # as "other text" is: an `else` doesn't show which text it was meant for


class TextRule(NamedTuple):
    """What `Place.always` takes for a text. Typed lines keep to these rules too."""

    breach: str
    test: Callable[[str], Any]
    is_vague: bool = True


@dataclass(frozen=True)
class Place:
    """A parameter, or one kind of thing inside it, such as "an item of scores"."""

    words: str
    parameter: str
    shape: Shape
    path: tuple[Callable[[Any], list[Any]], ...] = ()

    def values(self, arguments: Arguments) -> list[Any]:
        """Return all that an input has in this place."""
        if self.parameter not in arguments:
            return []
        values = [arguments[self.parameter]]
        for step in self.path:
            values = [inner for value in values for inner in step(value)]
        return values

    def with_inner_places(self) -> Iterator["Place"]:
        """Yield this place, and all those inside it."""
        yield self
        for words, step, shape in self.shape.parts():
            inner = Place(words.format(self.words), self.parameter, shape, (*self.path, step))
            yield from inner.with_inner_places()

    def always(self, breach: str, test: Callable[[Any], Any], is_vague: bool = False) -> Property:
        """Return the property that each value here passes `test`. `breach` says the opposite."""
        question = f"May {self.words} {breach}?"
        return Property(question, lambda given: all(map(test, self.values(given))), is_vague)


def shared_properties(
    places: list[Place], examples: list[Arguments], code: list[ast.AST]
) -> list[Property]:
    """Return the properties that hold for all the examples. `code` is what they run."""
    constants = Constants.among(code)
    menus = menus_among(code)
    candidates: list[Property] = []
    for place in places:
        match place.shape:
            case Number():
                candidates += _of_numbers(place, menus.get(place.words, []))
            case Text():
                candidates += [place.always(*each) for each in text_rules(place.shape, constants)]
            case Collection() | Table():
                candidates += _of_collections(place)
    candidates += _between_parameters(places, code)
    return [each for each in candidates if all(map(each.holds, examples))]


def _of_numbers(place: Place, menu: list[str]) -> Iterator[Property]:
    if len(menu) > 2 and all(word.isdecimal() for word in menu):  # a code, such as a month
        last = max(map(int, menu)) + 1  # which an `else` may stand for
        yield place.always(f"be more than {last}", lambda number: number <= last, is_vague=True)
    if place.path and all(number > 0 for number in place.shape.examples):
        yield place.always("be 0 or negative", lambda number: number > 0)
        return
    yield place.always("be negative", lambda number: number >= 0)
    if all(number >= 0 for number in place.shape.examples):
        yield place.always("be 0", lambda number: number != 0)


def text_rules(shape: Text, constants: Constants) -> Iterator[TextRule]:
    """Yield the rules that some examples of text may share."""
    examples = shape.examples
    if shape.is_label(constants):
        known = set(examples)
        if known <= set(constants.texts):
            known |= {text for text in constants.texts if layout(text) == layout(examples[0])}
        choices = ", ".join(map(repr, sorted(known)))
        yield TextRule(f"be other text than {choices}", known.__contains__)
        return
    pattern = pattern_of(*examples)
    if pattern:
        breach = f"be laid out otherwise than {examples[0]!r}"
        if pattern.date_formats:
            breach = f"be other than a real date or time, written like {examples[0]!r}"
        yield TextRule(breach, pattern.fits)
        return
    if are_names(examples):
        layouts = set(map(layout, examples))
        words = {*NAMES, *" ".join(examples).split()}
        yield TextRule(
            f"be other than a name like {examples[0]!r}",
            lambda text: layout(text) in layouts and words.issuperset(text.split()),
        )
    yield TextRule("be empty", len, is_vague=False)
    yield TextRule("have capital letters", lambda text: text == text.lower())
    yield TextRule("have small letters", lambda text: text == text.upper())
    usual = usual_characters(examples, constants.texts)
    breach = "have kinds of character that the examples lack, such as spaces, digits or signs"
    yield TextRule(breach, lambda text: usual.issuperset(text.lower()))
    if not all(word.isalnum() for text in examples for word in text.split()):
        yield TextRule("have a word that is only signs", _has_only_real_words)
    if " " in usual:
        breach = "have a space at one end, or two together"
        yield TextRule(breach, lambda text: text == " ".join(text.split()))


def _has_only_real_words(text: str) -> bool:
    return all(any(map(str.isalnum, word)) for word in text.split())


def _of_collections(place: Place) -> Iterator[Property]:
    shape = place.shape
    examples = shape.examples
    length = len(examples[0])
    is_grid = isinstance(shape, Collection) and isinstance(shape.item, Collection)
    looks_fixed = len(examples) > 1 or is_grid or isinstance(examples[0], tuple)
    if length and looks_fixed and all(len(each) == length for each in examples) and not place.path:
        yield place.always(f"have another length than {length}", lambda each: len(each) == length)
    yield place.always("be empty", len)
    if isinstance(shape, Table) and isinstance(shape.value, Number):
        yield place.always("hold the same value twice", lambda each: _has_no_repeat(each.values()))
    if not isinstance(shape, Collection):
        return
    if isinstance(shape.item, Collection):
        yield place.always("have rows of different lengths", _is_rectangular)
        yield place.always("be other than square", _is_square)
        width = len(shape.item.examples[0])
        if not all(map(_is_square, examples)):
            breach = f"have rows of another length than {width}"
            yield place.always(breach, lambda rows: all(len(row) == width for row in rows))
    if isinstance(examples[0], set):
        return
    if isinstance(shape.item, Number | Text):
        yield place.always("be out of ascending order", _is_ascending)
        yield place.always("be out of descending order", lambda each: _is_ascending(each[::-1]))
    yield place.always("hold the same item twice", _has_no_repeat)
    if isinstance(shape.item, Record):
        for key in shape.item.fields:
            yield place.always(f"hold two items with the same [{key!r}]", _field_never_repeats(key))


def _between_parameters(places: list[Place], code: list[ast.AST]) -> Iterator[Property]:
    parameters = [place for place in places if not place.path]
    numbers = [place for place in parameters if isinstance(place.shape, Number)]
    lists = [place for place in parameters if isinstance(place.shape, Collection)]
    # A number has to do with the length of a text only if the text is indexed or sliced.
    indexed = {ast.unparse(node.value) for node in code if isinstance(node, ast.Subscript)}
    texts = [each for each in parameters if isinstance(each.shape, Text) and each.words in indexed]
    for a, b in permutations(numbers, 2):
        yield _relation(a, b, f"May {a.words} be more than {b.words}?", lambda x, y: x <= y)
    for a, b in combinations(lists, 2):
        question = f"May {a.words} and {b.words} differ in length?"
        yield _relation(a, b, question, lambda x, y: len(x) == len(y))
    for a in numbers:
        for b in lists + texts:
            size = f"len({b.words})"
            yield _relation(a, b, f"May {a.words} be more than {size}?", lambda x, y: x <= len(y))
            if all(0 <= x < max(map(len, b.shape.examples)) for x in a.shape.examples):
                yield _relation(a, b, f"May {a.words} equal {size}?", lambda x, y: x != len(y))
    for a, b in searches(places):
        question = f"May {a.words} be something that is not {b.words}?"
        yield Property(question, _is_within(a, b))


def searches(places: list[Place]) -> Iterator[tuple[Place, Place]]:
    """Yield each parameter that is a number or text, with each inner place that could hold it."""
    for sought in places:
        for among in places:
            fits = type(sought.shape) is type(among.shape) and sought.parameter != among.parameter
            if fits and isinstance(sought.shape, Number | Text) and among.path and not sought.path:
                yield sought, among


def _relation(a: Place, b: Place, question: str, test: Callable[[Any, Any], Any]) -> Property:
    return Property(question, lambda given: all(map(test, a.values(given), b.values(given))))


def _is_within(sought: Place, among: Place) -> Callable[[Arguments], bool]:
    return lambda given: all(value in among.values(given) for value in sought.values(given))


def _field_never_repeats(key: Any) -> Callable[[Any], bool]:
    return lambda records: _has_no_repeat([record[key] for record in records])


def _has_no_repeat(items: Any) -> bool:
    return len(set(map(repr, items))) == len(items)


def _is_ascending(items: Any) -> bool:
    return can_be_sorted(items) and list(items) == sorted(items)


def _is_rectangular(rows: Any) -> bool:
    return len({len(row) for row in rows}) <= 1


def _is_square(rows: Any) -> bool:
    return not _is_rectangular(rows) or all(len(row) == len(rows) for row in rows)
