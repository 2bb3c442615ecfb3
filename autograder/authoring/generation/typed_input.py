"""Choose what to type at the reference's prompts, and what to put on its command line.

These answers are ordinary: each is like the samples' at that prompt. odd_answers.py has the rest.
"""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autograder.authoring.generation.oracle import Observation, Site
from autograder.authoring.generation.patterns import layout
from autograder.authoring.generation.properties import text_rules
from autograder.authoring.generation.shapes import (
    LENGTHS,
    Constants,
    Draw,
    Number,
    Text,
    menus_among,
)
from autograder.authoring.generation.survey import Survey
from autograder.authoring.generation.traits import traits_of_value
from autograder.course.generated import GeneratedCase
from autograder.course.source_index import index_of

NUMBER = re.compile(r"-?\d+(\.\d+)?")
ALTERNATIVES = re.compile(r"\w+(?:(?:/|,? or |, )\w+)+")  # as in (yes/no)
OPTION = re.compile(r"-+[A-Za-z]")
MOST_LINES = 40
LARGEST_CODE = 12


@dataclass
class Prompt:
    """One place where the program reads a line, or one place on its command line."""

    words: str  # for the instructor and the handout
    code: str = ""
    screen: str = ""  # what was printed before it
    samples: list[str] = field(default_factory=list)
    last_sample: str | None = None  # which is likely to end a loop
    sentinel: str = ""  # a number such as -1 that does end one, and is no model for other answers
    last_edge: int = 0  # the numbers at and beside the reference's own are each typed once
    may_end: bool = False  # whether a sample's input ran out here

    def is_sentinel(self, line: str) -> bool:
        """Return whether a line is the one that ends this prompt's loop, if it has one."""
        return bool(self.sentinel) and line == self.sentinel


class Typist:
    """Knows the prompts of one subject from its samples, and answers them."""

    def __init__(self, survey: Survey, subject: str, samples: list[Observation]) -> None:
        self.survey = survey
        self.subject = subject
        self.chance = survey.chance
        nodes = index_of(survey.oracle.tree(subject)).nodes
        self.menus = [_with_gaps_filled(menu) for menu in menus_among(nodes).values()]
        numbers = Constants.among(survey.oracle.all_nodes()).numbers
        self.constants = Constants(numbers, sorted({word for menu in self.menus for word in menu}))
        self.methods = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        self.reads_numbers_later = any(map(_converts_a_variable, nodes))
        self.most_lines = max([MOST_LINES, *(2 * len(each.case.typed) for each in samples)])
        self.edges = sorted({int(number) + step for number in numbers for step in (-1, 0, 1)})
        self.file_names = set(survey.oracle.assignment.settings.provided)  # which are never varied
        self.prompts: dict[Site, Prompt] = {}
        for sample in samples:
            self.file_names |= {*sample.case.files, *sample.case.writes}
            self._learn(sample)

    def completed(self, cases: list[GeneratedCase]) -> list[Observation]:
        """Run each case, typing one more line for as long as the reference asks for one."""
        finished = []
        while cases:
            unfinished = []
            for seen in self.survey.oracle.observe(cases):
                typed = seen.case.typed
                prompt = self.prompt_at(seen, len(typed)) if seen.wants_more else None
                if not prompt or (prompt.may_end and self.chance.random() < 0.25):
                    finished.append(seen)
                elif len(typed) < self.most_lines:
                    answer = self._answer(prompt, typed)
                    unfinished.append(replace(seen.case, typed=[*typed, answer]))
            cases = unfinished
        return finished

    def other_words(self, words: list[str], fixed: Collection[str] = ()) -> list[str]:
        """Return a command line, or a typed line's words, like a sample's. Options stay."""
        others: list[str] = []
        for word in words:
            prompt = self.prompts.setdefault((word,), Prompt("a word", samples=[word]))
            stays = word in fixed or OPTION.match(word)
            others.append(word if stays else self._answer(prompt, others))
        return others

    def traits(self, seen: Observation) -> set[str]:
        """Return the traits of what was typed in a run."""
        traits = set()
        for index, line in enumerate(seen.case.typed[: len(seen.sites)]):
            prompt = self.prompt_at(seen, index)
            if prompt.is_sentinel(line):  # a -1 there is no negative score
                continue
            value = float(line) if NUMBER.fullmatch(line) else line
            traits |= {f"{prompt.words} {each}" for each in traits_of_value(value, prompt.samples)}
        for site in set(seen.sites):
            prompt = self.prompt_at(seen, seen.sites.index(site))
            traits.add(f"{prompt.words} is asked for {min(seen.sites.count(site), 4)} times")
        return traits

    def _learn(self, sample: Observation) -> None:
        """Note what a sample typed at each prompt."""
        typed = sample.case.typed
        for index in range(min(len(sample.sites), len(typed) + 1)):
            prompt = self.prompt_at(sample, index)
            if index == len(typed):
                prompt.may_end |= sample.is_usable
                continue
            prompt.last_sample = typed[index]
            if self._is_sentinel(sample, index):
                for twin in self._twins(prompt):
                    twin.sentinel = typed[index]
            else:
                prompt.samples.append(typed[index])

    def _is_sentinel(self, sample: Observation, index: int) -> bool:
        """Return whether a line is a 0 or a negative number that ends a loop over positive ones."""
        typed = sample.case.typed
        prompt = self.prompt_at(sample, index)
        earlier = [answer for twin in self._twins(prompt) for answer in twin.samples]
        if not earlier or not all(map(NUMBER.fullmatch, [*earlier, typed[index]])):
            return False
        if not float(typed[index]) <= 0 < min(map(float, earlier)):
            return False
        going_on = replace(sample.case, typed=[*typed[:index], earlier[0]])
        [other] = self.survey.oracle.observe([going_on])
        site = sample.sites[index]
        return site not in sample.sites[index + 1 :] and site in other.sites[index + 1 :]

    def _twins(self, prompt: Prompt) -> list[Prompt]:
        """Return the prompts with the same words, as one before a loop and one inside it have."""
        return [other for other in self.prompts.values() if other.words == prompt.words]

    def prompt_at(self, seen: Observation, index: int) -> Prompt:
        """Return the prompt at which a run read one of its lines."""
        site = seen.sites[index]
        if site not in self.prompts:
            screen = seen.case.prints[index]
            asked = screen.rpartition("\n")[2].strip()
            words = f"the answer to `{asked}`" if asked else f"line {index + 1} of the input"
            self.prompts[site] = Prompt(words, " ".join(site), screen)
        return self.prompts[site]

    def samples_at(self, prompt: Prompt) -> list[str]:
        """Return the answers to go by, which for a prompt that no sample met are a guess."""
        if prompt.samples:
            return prompt.samples
        borrowed = [answer for twin in self._twins(prompt) for answer in twin.samples]
        if borrowed:
            return borrowed
        if "float(" in prompt.code:
            return ["2.5", "40"]
        if "int(" in prompt.code.replace("print(", ""):
            return ["3", "20"]
        if self.reads_numbers_later:
            return self._offered(prompt) or ["Ada", "7"]
        return self._offered(prompt) or ["Ada Lovelace", "hello"]

    def _offered(self, prompt: Prompt) -> list[str]:
        """Return the words on the screen that the reference looks for in an answer."""
        shown = set(re.findall(r"\w+", prompt.screen.lower()))
        return [word for word in self.constants.texts if word.lower() in shown]

    def _choices(self, prompt: Prompt) -> list[str]:
        """Return the words that this prompt offers, or that its answer is compared with."""
        known = {sample.strip().lower() for sample in self.samples_at(prompt)}
        known |= {word.lower() for word in self._offered(prompt)}
        menus = [menu for menu in self.menus if known & {word.lower() for word in menu}]
        for listed in ALTERNATIVES.findall(prompt.screen.rpartition("\n")[2].lower()):
            words = re.split("/|,? or |, ", listed)
            if known.intersection(words):
                menus.append(words)
        if prompt.sentinel:
            menus.append([prompt.sentinel])
        return sorted({word for menu in menus for word in menu})

    def _free_samples(self, prompt: Prompt) -> list[str]:
        """Return the sample answers that are neither a choice from a menu nor a file."""
        fixed = {word.lower() for word in self._choices(prompt)}
        free = [each for each in self.samples_at(prompt) if each.strip().lower() not in fixed]
        return [each for each in free if each not in self.file_names]

    def _answer(self, prompt: Prompt, typed: list[str]) -> str:
        """Return an ordinary answer."""
        if prompt.last_sample is not None and self.chance.random() < len(typed) / self.most_lines:
            return prompt.last_sample
        free = self._free_samples(prompt)
        choices = self._choices(prompt)
        if not free or self.chance.random() < 0.15:
            return self.chance.choice(self.samples_at(prompt) + choices)
        draw = Draw(self.chance, self.constants)
        draw.made = [float(line) if NUMBER.fullmatch(line) else line for line in typed]
        sample = self.chance.choice(free)
        if NUMBER.fullmatch(sample):
            untried = [edge for edge in self.edges if edge > prompt.last_edge]
            if untried and float(sample) >= 1 and self.chance.random() < 0.5:
                prompt.last_edge = untried[0]
                return f"{untried[0]:.{len(sample.partition('.')[2])}f}"
            numbers = [each for each in free if NUMBER.fullmatch(each)]
            return _number_like(numbers, "float(" in prompt.code, draw)
        keywords = [word for word in sample.split() if word in self.constants.texts]
        if keywords and " " in sample.strip():  # such as "12 + 5" or "add milk"
            # Another command may take other words, but any sign goes between two numbers.
            return " ".join(self.other_words(sample.split(), [*filter(str.isalpha, keywords)]))
        return _text_like(sample, free, draw)


def _with_gaps_filled(menu: list[str]) -> list[str]:
    """Return 1 to 12 for the short months, or the like. An `else` stands for those left out."""
    numbers = {int(word) for word in menu if word.isdecimal()}
    if len(numbers) == len(menu) and 2 < len(numbers) < max(numbers) < LARGEST_CODE:
        return [*menu, *map(str, range(1, max(numbers) + 2))]
    return menu


def _converts_a_variable(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("int" | "float"), [ast.Name()]):
            return True
    return False


def _number_like(samples: list[str], may_have_fraction: bool, draw: Draw) -> str:
    """Return a number with the sign that all the samples have, and as many decimals."""
    decimals = max(len(sample.partition(".")[2]) for sample in samples)
    numbers: list[float] = [float(sample) if decimals else int(sample) for sample in samples]
    if may_have_fraction and not decimals:
        numbers.append(numbers[0] + 0.5)
    smallest = min(numbers)
    while True:
        number = Number(numbers).make(draw)
        if draw.sometimes(0.3):  # a weight and a height meet a boundary only if both are likely
            number = round(draw.chance.choice(numbers) * draw.chance.uniform(0.8, 1.2), decimals)
        if number > 0 or smallest < 0 or number == smallest:
            return f"{number:.{decimals}f}" if decimals else f"{number:.10g}"


def _text_like(sample: str, samples: list[str], draw: Draw) -> str:
    """Return a line that keeps to all the rules that the sample does."""
    row = re.fullmatch(rf"{NUMBER.pattern}(([ ,]+){NUMBER.pattern}){{2,}}", sample)
    if row:  # a list of numbers
        numbers = [match[0] for match in NUMBER.finditer(sample)]
        length = max(draw.chance.choice(LENGTHS), 1)
        return row[3].join(_number_like(numbers, False, draw) for _ in range(length))
    shape = Text(sorted({each for each in samples if layout(each) == layout(sample)}))
    rules = [rule for rule in text_rules(shape, draw.constants) if rule.test(sample)]
    for _ in range(20):
        text = shape.make(draw)
        if all(rule.test(text) for rule in rules):
            return text
    return sample
