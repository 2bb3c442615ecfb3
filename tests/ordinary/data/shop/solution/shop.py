"""A little of everything that a first course asks for."""

import csv
import os
import random
import sys
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass
from enum import Enum

TAX = 0.25
SOLD = []
Pair = namedtuple("Pair", "low high")


class OutOfStock(ValueError):
    def __init__(self, name):
        super().__init__(f"no {name} left")
        self.name = name


class Size(Enum):
    SMALL = 1
    LARGE = 2


@dataclass(frozen=True, order=True)
class Money:
    cents: int

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __rmul__(self, times):
        return Money(self.cents * times)

    def __str__(self):
        return f"${self.cents / 100:.2f}"


class Share:
    def __init__(self, top, bottom):
        self.top, self.bottom = top, bottom

    def __eq__(self, other):
        return self.top == other * self.bottom


class Cart:
    made = 0

    def __init__(self, items=None):
        Cart.made += 1
        self.items = [] if items is None else items

    def add(self, name, price=1):
        if name == "unicorn":
            raise OutOfStock(name)
        self.items.append([name, price])

    def total(self):
        return sum(price for _, price in self.items)

    @property
    def names(self):
        return {name for name, _ in self.items}

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return (name for name, _ in self.items)


class Shelf(list):
    def top(self):
        return self[-1]


class Offer(ABC):
    def __init__(self, name):
        self.name = name

    @abstractmethod
    def off(self, price):
        """How much comes off."""

    def apply(self, price):
        return price - self.off(price)


def with_tax(price):
    """The price and its tax."""
    return price * (1 + TAX)


def bill(prices):
    return sum(with_tax(price) for price in prices)


def sell(name):
    SOLD.append(name)
    return len(SOLD)


def restock(shelves, name):
    shelves["top"][0].append(name)
    return shelves["top"]


def extremes(numbers):
    return Pair(min(numbers), max(numbers))


def tally(words):
    return Counter(words)


def by_letter(words):
    groups = defaultdict(list)
    for word in words:
        groups[word[0]].append(word)
    return groups


def tickets(first=1):
    while True:
        yield first
        first += 1


def best(items, key):
    return sorted(items, key=key)[-1]


def notify(customer, text):
    customer.inbox.append(text)
    return customer.greet(text)


def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)


def roll():
    return random.randint(1, 6)


def stamp():
    return int(time.time())


def currency():
    return os.environ.get("CURRENCY", "USD")


def ask_age():
    while not (answer := input("Age: ")).isdigit():
        print("Digits, please.")
    return int(answer)


def read_prices(path):
    with open(path) as file:
        return {name: int(price) for name, price in csv.reader(file)}


def save(path, lines):
    with open(path, "w") as file:
        file.write("\n".join(lines))


def give_up():
    print("Closed", file=sys.stderr)
    sys.exit(3)


def main():
    if sys.argv[1:]:
        save(sys.argv[1], ["saved"])
        return
    while (line := input("> ")) != "quit":
        print(with_tax(int(line)))


if __name__ == "__main__":
    main()
