"""Work out the shape of some example values, and make random values of that shape."""

import ast
import random
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.authoring.generation.patterns import (
    NAMES,
    are_names,
    layout,
    near_misses,
    pattern_of,
)

LENGTHS = [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 12]
TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
WORDS = ["a", "I", "to", "cat", "sky", "noon", "level", "queue", "Apple", "rhythm", "Iowa", "zebra"]


@dataclass(frozen=True)
class Constants:
    """The numbers and short texts in some code, which are likely to be its boundaries."""

    numbers: list[float]
    texts: list[str]
    decimals: int = 0  # the most that the code rounds to

    @classmethod
    def among(cls, nodes: list[ast.AST]) -> "Constants":
        """Return the constants that some nodes of a syntax tree are."""
        values: list[Any] = []
        decimals = 0
        for node in nodes:
            match node:
                case ast.Call(ast.Name("round"), [_, ast.Constant(int(places))]):
                    decimals = max(decimals, places)
                case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                    values.append(-number)
                case ast.Constant(value):
                    values.append(value)
        numbers = [value for value in values if type(value) in (int, float) and abs(value) < 1e9]
        texts = [value for value in values if isinstance(value, str) and 0 < len(value) <= 26]
        return cls(sorted(set(numbers)), sorted(set(texts)), decimals)


def menus_among(nodes: list[ast.AST]) -> dict[str, list[str]]:
    """Return the words and numbers that the reference tests each thing against."""
    groups: dict[str, list[ast.AST]] = {}
    for node in nodes:
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]):
                is_worked_out = isinstance(left, ast.BinOp) or ast.unparse(left).startswith("len(")
                if not is_worked_out:
                    items = getattr(right, "elts", [right])
                    groups.setdefault(ast.unparse(left), []).extend(items)
            case ast.Match(subject, cases):
                patterns = [part for case in cases for part in ast.walk(case.pattern)]
                groups.setdefault(ast.unparse(subject), []).extend(patterns)
            case ast.Dict(keys=keys):
                groups[f"dictionary {len(groups)}"] = [key for key in keys if key]
            case ast.Assign(value=ast.List(items) | ast.Tuple(items) | ast.Set(items)):
                groups[f"list {len(groups)}"] = list(items)
    menus = {}
    for tested, group in groups.items():
        constants = Constants.among(group)
        words = [*constants.texts, *(f"{number:g}" for number in constants.numbers)]
        if words and words != ["__main__"]:
            menus[tested] = words
    return menus


class Draw:
    """The random choices for one input. Its parts share a style, so they often fit together."""

    def __init__(
        self, chance: random.Random, constants: Constants, is_filtered: bool = True
    ) -> None:
        self.chance = chance
        self.is_filtered = is_filtered  # whether the examples' properties will weed out odd inputs
        self.constants = constants
        self.positive = chance.random() < 0.6
        self.small = chance.random() < 0.5
        self.order = chance.choice([0, 0, 0, 1, 1, 1, -1])  # none, ascending or descending
        self.distinct = chance.random() < 0.5
        self.known_labels = chance.random() < 0.6
        self.usual_lengths = chance.random() < 0.2  # those of the examples
        self.same_lengths = chance.random() < 0.4
        self.made: list[Any] = []  # the numbers and texts so far
        self.lengths: list[int] = []

    def sometimes(self, share: float) -> bool:
        """Return True this share of the time."""
        return self.chance.random() < share

    def keep(self, value: Any) -> Any:
        """Note a value, so that another part of the input may repeat it, and return it."""
        self.made.append(value)
        return value


class Part(NamedTuple):
    """One kind of thing that a value holds, such as the keys of a dictionary."""

    words: str  # with {} for the whole value
    get: Callable[[Any], list[Any]]
    shape: "Shape"


@dataclass
class Shape:
    """Values like the examples. This one only repeats them, as suits None or a date."""

    examples: list[Any]

    def make(self, draw: Draw) -> Any:
        """Return a random value of this shape."""
        return draw.chance.choice(self.examples)

    def parts(self) -> Iterator[Part]:
        """Yield the kinds of thing that a value holds."""
        yield from ()


class Number(Shape):
    """Whole numbers or floats, no larger than the examples or the reference's own numbers."""

    def make(self, draw: Draw) -> Any:
        number = self._near_something(draw) if draw.sometimes(0.45) else self._anywhere(draw)
        if (draw.positive and number <= 0) or (self._is_rate() and abs(number) > 1):
            number = self._anywhere(draw)
        if type(draw.chance.choice(self.examples)) is int:
            return draw.keep(round(number))
        decimals = self._decimals()
        if decimals < draw.constants.decimals and draw.sometimes(0.5):
            decimals += 1  # or there may be nothing for the reference to round
        return draw.keep(float(round(number, decimals)))

    def _near_something(self, draw: Draw) -> float:
        """Return a number at or beside one that the input or the reference already has."""
        made = [value for value in draw.made if type(value) in (int, float)]
        groups = [made, made, made, draw.lengths, draw.constants.numbers, draw.constants.numbers]
        number: float = draw.chance.choice(draw.chance.choice(groups) or self.examples)
        largest = max(map(abs, self.examples))
        if number and draw.sometimes(0.15) and abs(number) * 2 <= largest:
            number *= draw.chance.randint(2, int(largest / abs(number)))
        step = draw.chance.choice([1, 10 ** -self._decimals()])
        return float(number + step * draw.chance.choice([0, 0, 0, 1, -1]))

    def _anywhere(self, draw: Draw) -> float:
        top = 6 if draw.small else max(12, *map(abs, self.examples))
        if draw.sometimes(0.15):
            top = max([top, *draw.constants.numbers])
        if self._is_rate():
            top = 1
        bottom = 10 ** -self._decimals() if draw.positive else -top / 2
        return draw.chance.uniform(bottom, top)

    def _is_rate(self) -> bool:
        """Return whether the examples look like rates or probabilities."""
        return self._decimals() > 0 and max(map(abs, self.examples)) < 1

    def _decimals(self) -> int:
        floats = [repr(value) for value in self.examples if type(value) is float]
        return min(max((len(text.partition(".")[2]) for text in floats), default=0), 4)


class Text(Shape):
    """Text that is made of the examples' words, the reference's, and a few of our own."""

    def make(self, draw: Draw) -> str:
        example: str = draw.chance.choice(self.examples)
        alike = [
            each for each in draw.made if type(each) is str and layout(each) == layout(example)
        ]
        constants = draw.constants.texts
        edited = list(near_misses(*self.examples))
        # Where the text may come from, each with its weight.
        ways = {"example": 0.3, "made": 2, "constant": 1, "edited": 2, "layout": 2, "free": 4}
        if self.is_label(draw.constants):
            constants = [text for text in constants if layout(text) == layout(example)]
            ways.update(example=3, edited=0, layout=0 if draw.known_labels else 3, free=0)
        elif draw.known_labels and are_names(self.examples):
            ways.update(constant=0, edited=0, layout=6, free=0)
        if not draw.is_filtered and all(text.isdecimal() for text in self.examples):
            constants = [text for text in constants if text.isdecimal()]
            ways.update(edited=0, layout=ways["layout"] + ways["free"], free=0)
        ready = {"example": [example], "made": alike, "constant": constants, "edited": edited}
        ways.update({way: 0 for way, texts in ready.items() if not texts})
        [way] = draw.chance.choices(list(ways), list(ways.values()))
        if way == "layout":
            text = self._laid_out_like(example, draw)
        elif way == "free":
            text = self._free(example, draw)
        else:
            text = draw.chance.choice(ready[way])
        return str(draw.keep(text))

    def is_label(self, constants: Constants) -> bool:
        """Return whether the examples look like choices from a few words, such as "M" and "F"."""
        if all(text in constants.texts for text in self.examples):
            return True
        return len(self.examples) > 2 and len(set(self.examples)) < len(self.examples)

    def _laid_out_like(self, example: str, draw: Draw) -> str:
        """Return the example with other words and numbers, which mostly keep a date a real one."""
        pattern = pattern_of(*self.examples)
        if pattern and pattern.date_formats and draw.sometimes(0.8):
            return pattern.random_date(draw.chance)
        return "".join(self._token_like(token, draw) for token in TOKEN.findall(example))

    def _token_like(self, token: str, draw: Draw) -> str:
        """Return another word or number in place of one. Punctuation stays."""
        if token.isdecimal():
            smallest = 10 ** (len(token) - 1) if token[0] != "0" else min(int(token), 1)
            number = draw.chance.randint(smallest, max(int(token), smallest + 8))
            return str(number).zfill(len(token))
        if not token.isalpha():
            return token
        own = [word for text in self.examples for word in TOKEN.findall(text) if word.isalpha()]
        others = NAMES if token.istitle() else WORDS
        word: str = draw.chance.choice(own if draw.sometimes(0.3) else others)
        if token.isupper():
            return word.upper()
        return word.title() if token.istitle() else word.lower()

    def _free(self, example: str, draw: Draw) -> str:
        """Return text of any length, made of words or of single characters."""
        length = draw.chance.choice(LENGTHS)
        if " " in example and draw.sometimes(0.7):
            model = [draw.chance.choice(example.split() or ["a"]) for _ in range(min(length, 6))]
            tokens = TOKEN.findall(" ".join(model))
            text = "".join(self._token_like(token, draw) for token in tokens)
            if text and draw.small:  # so that words repeat
                return " ".join(draw.chance.choices(text.split()[:2], k=len(model)))
            return text
        alphabet = "".join(self.examples) or "ab"
        if draw.sometimes(0.5):
            alphabet += "".join(draw.constants.texts)
        if draw.sometimes(0.5):
            alphabet += string.ascii_lowercase[::5] + "yz"
        if draw.sometimes(0.3):
            alphabet += alphabet.upper()
        if draw.sometimes(0.15):
            alphabet += " 7!" * 3
        if draw.small:
            alphabet = "".join(draw.chance.choices(alphabet, k=3))
        text = "".join(draw.chance.choices(alphabet, k=length))
        if draw.sometimes(0.15):  # a palindrome, or nearly one
            text = text[:4] + text[: draw.chance.randint(3, 4)][::-1]
        return text


@dataclass
class Collection(Shape):
    """Lists, tuples or sets of any length."""

    item: Shape

    def make(self, draw: Draw) -> Any:
        example = draw.chance.choice(self.examples)
        items: list[Any] = []
        for _ in range(_length(example, draw)):
            item = self.item.make(draw)
            for _ in range(8):
                if draw.distinct and _shares_a_value(item, items):
                    item = self.item.make(draw)
            items.append(item)
        if draw.order and can_be_sorted(items):
            items.sort(reverse=draw.order < 0)
        return type(example)(items)

    def parts(self) -> Iterator[Part]:
        yield Part("an item of {}", _in_order, self.item)


@dataclass
class Record(Shape):
    """Tuples or dictionaries whose fields each have a meaning, such as ("Ada", 36)."""

    fields: dict[Any, Shape] = field(default_factory=dict)

    def make(self, draw: Draw) -> Any:
        values = {key: shape.make(draw) for key, shape in self.fields.items()}
        kind = type(self.examples[0])
        return values if kind is dict else kind(values.values())

    def parts(self) -> Iterator[Part]:
        for key, shape in self.fields.items():
            yield Part(f"[{key!r}] of {{}}", _field_getter(key), shape)


@dataclass
class Table(Shape):
    """Dictionaries with any number of keys."""

    key: Shape
    value: Shape

    def make(self, draw: Draw) -> dict[Any, Any]:
        length = _length(draw.chance.choice(self.examples), draw)
        return {self.key.make(draw): self.value.make(draw) for _ in range(length)}

    def parts(self) -> Iterator[Part]:
        yield Part("a key of {}", list, self.key)
        yield Part("a value of {}", lambda table: list(table.values()), self.value)


@dataclass
class Either(Shape):
    """Values of several shapes, as in a nested list, or a number that may be None."""

    shapes: list[Shape]

    def make(self, draw: Draw) -> Any:
        weights = [len(shape.examples) for shape in self.shapes]
        return draw.chance.choices(self.shapes, weights)[0].make(draw)


def shape_of(examples: list[Any], nested: bool = False) -> Shape:
    """Return the shape of some values. They are `nested` if they were items of other values."""
    if not examples:  # the items of empty lists
        return Number([1, 9])
    groups: dict[str, list[Any]] = {}
    for value in examples:
        groups.setdefault(_kind(value), []).append(value)
    if len(groups) > 1:
        return Either(examples, [shape_of(group, nested) for group in groups.values()])
    [kind] = groups
    if kind in ("sequence", "dict") and _is_record(examples, nested):
        keys = examples[0] if kind == "dict" else range(len(examples[0]))
        fields = {key: shape_of([value[key] for value in examples], True) for key in keys}
        return Record(examples, fields)
    if kind == "dict":
        all_keys = [key for table in examples for key in table]
        values = [value for table in examples for value in table.values()]
        return Table(examples, shape_of(all_keys, True), shape_of(values, True))
    if kind in ("sequence", "set"):
        items = [item for each in examples for item in _in_order(each)]
        return Collection(examples, shape_of(items, True))
    if kind == "bool":
        return Shape([True, False])
    return {"number": Number, "str": Text}.get(kind, Shape)(examples)


def _kind(value: Any) -> str:
    if type(value) in (int, float):
        return "number"
    if type(value) in (list, tuple):
        return "sequence"
    return type(value).__name__


def _in_order(values: Any) -> list[Any]:
    """Return a collection's items, a set's in an order that is the same in every run."""
    return sorted(values, key=repr) if isinstance(values, set) else list(values)


def _is_record(examples: list[Any], nested: bool) -> bool:
    """Return whether these sequences or dictionaries all have the same few fields."""
    first = examples[0]
    if isinstance(first, dict):
        is_mixed = len({_kind(value) for value in first.values()}) > 1
        same_keys = all(list(each) == list(first) for each in examples)
        return bool(first) and same_keys and (is_mixed or (nested and len(examples) > 1))
    kinds = {tuple(map(_kind, each)) for each in examples}
    if len(kinds) > 1 or not 2 <= len(first) <= 5:
        return False
    is_mixed = len({_kind(value) for value in first}) > 1
    if isinstance(first, tuple):
        return is_mixed or nested
    return is_mixed and nested and len(examples) > 1


def _field_getter(key: Any) -> Callable[[Any], list[Any]]:
    return lambda record: [record[key]]


def _length(example: Any, draw: Draw) -> int:
    """Return a length for a list or dictionary, and note it for the input's other parts."""
    if draw.usual_lengths and len(draw.made) < 200:
        length = len(example)
    elif len(draw.made) > 60:  # nested lists would otherwise multiply
        length = draw.chance.randint(0, 2)
    elif draw.lengths and draw.same_lengths:
        length = draw.lengths[-1]
    else:
        length = draw.chance.choice(LENGTHS)
    draw.lengths.append(length)
    return length


def _shares_a_value(item: Any, items: list[Any]) -> bool:
    """Return whether an item, or a number in a tuple, is among the items already."""
    if item in items:
        return True
    if not isinstance(item, tuple):
        return False
    numbers = [value for value in item if type(value) in (int, float)]
    return any(value in other for value in numbers for other in items if isinstance(other, tuple))


def can_be_sorted(items: Any) -> bool:
    """Return whether the items are all numbers, or all texts."""
    kinds = {_kind(item) for item in items}
    return kinds <= {"number"} or kinds <= {"str"}
