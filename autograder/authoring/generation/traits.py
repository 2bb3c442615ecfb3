"""Name the traits of an input, such as an empty list, that a good set of cases has between them.

Branches and planted bugs follow the reference's own method. Traits catch other methods' faults.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from autograder.authoring.generation.patterns import near_misses
from autograder.authoring.generation.properties import Arguments, Place, searches
from autograder.authoring.generation.shapes import Number, can_be_sorted

LONGEST_COUNTED = 6


def traits_of(places: list[Place], arguments: Arguments) -> set[str]:
    """Return the traits of one input, each in words for a case's `why`."""
    traits = set()
    for place in places:
        values = place.values(arguments)
        if place.path:
            traits |= {f"{place.words} {trait}" for trait in _of_items(values)}
        elif values:
            own = traits_of_value(values[0], place.shape.examples)
            traits |= {f"{place.words} {trait}" for trait in own}
    for sought, among in searches(places):
        for value in sought.values(arguments):
            for trait in _of_search(value, among.values(arguments)):
                traits.add(f"{sought.words} {trait} {among.parameter}")
    return traits | set(_of_sizes(places, arguments))


def traits_of_value(value: Any, examples: list[Any]) -> Iterator[str]:
    """Yield the traits of one whole argument, or of one line that is typed."""
    if value is None or isinstance(value, bool):
        yield f"is {value}"
    elif isinstance(value, int | float):
        yield from _of_number(value)
        if isinstance(value, int):
            yield "is odd" if value % 2 else "is even"
    elif isinstance(value, str):
        yield _length(value, longest=3)
        yield from _of_text(value)
        edit = near_misses(*(each for each in examples if isinstance(each, str))).get(value)
        if edit:
            yield f"is an example with {edit}"
    elif isinstance(value, list | tuple | set | dict):
        yield _length(value, LONGEST_COUNTED)
        yield f"is a {type(value).__name__}"
        if not value:
            yield f"is an empty {type(value).__name__}"


def _length(value: Any, longest: int) -> str:
    if not value:
        return "is empty"
    return "is long" if len(value) > longest else f"has length {len(value)}"


def _of_number(number: float) -> Iterator[str]:
    if number in (0, 1):
        yield f"is {number:g}"
    elif number < 0:
        yield "is negative"
    else:
        yield f"is a {len(str(int(number)))}-digit number"
    if number != int(number):
        yield "has a fraction"


def _of_text(text: str) -> Iterator[str]:
    if text != text.lower():
        yield "has a capital"
    if text != text.strip():
        yield "has a space at one end"
    if " " in text.strip():
        yield "has several words"
        times = max(Counter(text.split()).values())
        if times > 1:
            yield f"has a word {min(times, 3)} times"
    if any(character.isdigit() for character in text):
        yield "has a digit"
    if any(not (character.isalnum() or character.isspace()) for character in text):
        yield "has a sign"
    if any(one == other for one, other in pairwise(text)):
        yield "has a doubled character"


def _of_items(items: list[Any]) -> Iterator[str]:
    """Yield the traits of all the values in one inner place, taken together."""
    for item in items:
        if type(item) in (int, float):
            yield from _of_number(item)
        elif isinstance(item, str | list | tuple) and not item:
            yield "is empty"
    if len(items) < 2:
        return
    texts = [repr(item) for item in items]
    counts = Counter(texts)
    for times in counts.values():
        if times > 1:
            yield f"comes {min(times, 4)} times"
    if len(counts) == 1:
        yield "is the same throughout"
    if len(counts) == len(items):
        yield "never repeats"
    if any(one == other for one, other in pairwise(texts)):
        yield "repeats at once"
    if len(counts) < 1 + sum(one != other for one, other in pairwise(texts)):
        yield "repeats after a gap"
    if len(counts) > 2 and can_be_sorted(items):
        yield from _of_order(items)


def _of_order(items: list[Any]) -> Iterator[str]:
    if items == sorted(items):
        yield "ascends"
    elif items == sorted(items, reverse=True):
        yield "descends"
    else:
        yield "is in no order"
        for word, extreme in [("largest", max(items)), ("smallest", min(items))]:
            if items[0] == extreme:
                yield f"is {word} first"
            if items[-1] == extreme:
                yield f"is {word} last"
    if not isinstance(items[0], str) and max(items) < 0:
        yield "is always negative"


def _of_search(value: Any, items: list[Any]) -> Iterator[str]:
    """Yield where a value stands among some items."""
    if value in items:
        yield f"is {min(items.count(value), 4)} times in"
        if len(items) == 1:
            yield "is all that is in"
        elif value == items[0]:
            yield "is first in"
        elif value == items[-1]:
            yield "is last in"
        else:
            yield "is in the middle of"
    elif not items or isinstance(value, str):
        yield "is not in"
    elif value < min(items):
        yield "is below all of"
    elif value > max(items):
        yield "is above all of"
    else:
        yield "is between items of"


def _of_sizes(places: list[Place], arguments: Arguments) -> Iterator[str]:
    """Yield how the parameters compare with each other, taking a list's length as its size."""
    sizes = {}
    for place in places:
        value = arguments.get(place.parameter)
        if not place.path and isinstance(place.shape, Number) and value is not None:
            sizes[place.words] = value
        elif not place.path and isinstance(value, list | tuple | str):
            sizes[f"len({place.words})"] = len(value)
    for a, b in combinations(sizes, 2):
        if sizes[a] == sizes[b]:
            yield f"{a} equals {b}"
        else:
            yield f"{a} is {'less' if sizes[a] < sizes[b] else 'more'} than {b}"
