"""Choose what to type at the reference's prompts, and what to put on its command line.

An answer is ordinary if it is like the samples' answers at that prompt. Any other kind, such as a
negative number, is fair only where the reference has code for it.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.authoring.generation.oracle import Observation, Site
from autograder.authoring.generation.shapes import LENGTHS, Constants, Draw, Number, Text, layout
from autograder.authoring.generation.survey import Question, Survey
from autograder.authoring.generation.traits import traits_of_value
from autograder.course.generated import GeneratedCase
from autograder.course.source_index import index_of

NUMBER = re.compile(r"-?\d+(\.\d+)?")
ALTERNATIVES = re.compile(r"\w+(?:(?:/|,? or |, )\w+)+")  # as in (yes/no)
MOST_LINES = 40
REPEATS = 4  # runs for each odd answer


@dataclass
class Prompt:
    """One place where the program reads a line, or one place on its command line."""

    words: str  # for the instructor and the handout
    code: str = ""
    screen: str = ""  # what was printed before it
    samples: list[str] = field(default_factory=list)
    last_sample: str | None = None  # which is likely to end a loop
    may_end: bool = False  # whether a sample's input ran out here


class Typist:
    """Knows the prompts of one subject from its samples, and answers them."""

    def __init__(self, survey: Survey, subject: str, samples: list[Observation]) -> None:
        self.survey = survey
        self.subject = subject
        self.chance = survey.chance
        nodes = index_of(survey.oracle.tree(subject)).nodes
        self.menus = _menus(nodes)
        numbers = Constants.among(nodes).numbers
        self.constants = Constants(numbers, sorted({word for menu in self.menus for word in menu}))
        self.methods = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        self.most_lines = max([MOST_LINES, *(2 * len(each.case.typed) for each in samples)])
        self.prompts: dict[Site, Prompt] = {}
        for sample in samples:
            self._learn(sample)

    def completed(self, cases: list[GeneratedCase]) -> list[Observation]:
        """Run each case, typing one more line for as long as the reference asks for one."""
        finished = []
        while cases:
            unfinished = []
            for seen in self.survey.oracle.observe(cases):
                typed = seen.case.typed
                prompt = self._prompt(seen, len(typed)) if seen.wants_more else None
                if not prompt or (prompt.may_end and self.chance.random() < 0.25):
                    finished.append(seen)
                elif len(typed) < self.most_lines:
                    answer = self._answer(prompt, typed)
                    unfinished.append(replace(seen.case, typed=[*typed, answer]))
            cases = unfinished
        return finished

    def other_arguments(self, args: list[str], file_names: set[str]) -> list[str]:
        """Return a command line like a sample's. Options and the names of files stay."""
        others: list[str] = []
        for position, arg in enumerate(args):
            is_option = arg.startswith("-") and not NUMBER.fullmatch(arg)
            if is_option or arg in file_names:
                others.append(arg)
            else:
                others.append(
                    self._answer(Prompt(f"argument {position + 1}", samples=[arg]), others)
                )
        return others

    def odd_runs(self, ordinary: list[Observation]) -> list[Observation]:
        """Return runs with one odd answer each, of the kinds that the reference has code for."""
        reached = {branch for seen in ordinary for branch in seen.branches}
        kinds: dict[Question, list[GeneratedCase]] = {}
        for question, case in self._odd_cases(ordinary):
            kinds.setdefault(question, []).append(case)
        fair = []
        for question, cases in kinds.items():
            runs = [seen for seen in self.completed(cases) if seen.is_usable]
            # An `if` that was merely false has no code for it.
            has_code = any(branch > 0 for seen in runs for branch in seen.branches - reached)
            is_tidied = runs and question.example in self.methods
            if (has_code or is_tidied) and self.survey.says_yes(question, default="yes"):
                fair += runs
        return fair

    def traits(self, seen: Observation) -> set[str]:
        """Return the traits of what was typed in a run."""
        traits = set()
        for index, line in enumerate(seen.case.typed[: len(seen.sites)]):
            value = float(line) if NUMBER.fullmatch(line) else line
            words = self._prompt(seen, index).words
            traits |= {f"{words} {trait}" for trait in traits_of_value(value)}
        for site in set(seen.sites):
            prompt = self._prompt(seen, seen.sites.index(site))
            traits.add(f"{prompt.words} is asked for {min(seen.sites.count(site), 4)} times")
        return traits

    def _learn(self, sample: Observation) -> None:
        typed = sample.case.typed
        for index in range(min(len(sample.sites), len(typed) + 1)):
            prompt = self._prompt(sample, index)
            if index < len(typed):
                prompt.samples.append(typed[index])
                prompt.last_sample = typed[index]
            elif sample.is_usable:
                prompt.may_end = True

    def _prompt(self, seen: Observation, index: int) -> Prompt:
        """Return the prompt at which a run read one of its lines."""
        site = seen.sites[index]
        if site not in self.prompts:
            screen = seen.case.prints[index]
            asked = screen.rpartition("\n")[2].strip()
            words = f"the answer to `{asked}`" if asked else f"line {index + 1} of the input"
            self.prompts[site] = Prompt(words, " ".join(site), screen)
        return self.prompts[site]

    def _samples(self, prompt: Prompt) -> list[str]:
        """Return the answers to go by, which for a prompt that no sample met are a guess."""
        if prompt.samples:
            return prompt.samples
        twins = [other for other in self.prompts.values() if other.words == prompt.words]
        borrowed = [answer for other in twins for answer in other.samples]
        if borrowed:
            return borrowed
        if "float(" in prompt.code:
            return ["2.5", "40"]
        if "int(" in prompt.code.replace("print(", ""):
            return ["3", "20"]
        return self._offered(prompt) or ["Ada Lovelace", "hello", "7"]

    def _offered(self, prompt: Prompt) -> list[str]:
        """Return the words on the screen that the reference looks for in an answer."""
        shown = set(re.findall(r"\w+", prompt.screen.lower()))
        return [word for word in self.constants.texts if word.lower() in shown]

    def _choices(self, prompt: Prompt) -> list[str]:
        """Return the words that this prompt offers, or that its answer is compared with."""
        known = {sample.strip().lower() for sample in self._samples(prompt)}
        known |= {word.lower() for word in self._offered(prompt)}
        menus = [menu for menu in self.menus if known & {word.lower() for word in menu}]
        for listed in ALTERNATIVES.findall(prompt.screen.rpartition("\n")[2].lower()):
            words = re.split("/|,? or |, ", listed)
            if known.intersection(words):
                menus.append(words)
        return sorted({word for menu in menus for word in menu})

    def _free_samples(self, prompt: Prompt) -> list[str]:
        """Return the sample answers that are no choice from a menu."""
        fixed = {word.lower() for word in self._choices(prompt)}
        return [each for each in self._samples(prompt) if each.strip().lower() not in fixed]

    def _answer(self, prompt: Prompt, typed: list[str]) -> str:
        """Return an ordinary answer."""
        if prompt.last_sample is not None and self.chance.random() < len(typed) / self.most_lines:
            return prompt.last_sample
        free = self._free_samples(prompt)
        choices = self._choices(prompt)
        if not free or self.chance.random() < 0.15:
            return self.chance.choice(self._samples(prompt) + choices)
        draw = Draw(self.chance, self.constants)
        draw.made = [float(line) if NUMBER.fullmatch(line) else line for line in typed]
        sample = self.chance.choice(free)
        if NUMBER.fullmatch(sample):
            numbers = [each for each in free if NUMBER.fullmatch(each)]
            return _number_like(numbers, "float(" in prompt.code, draw)
        return _text_like(sample, free, draw)

    def _odd_cases(self, ordinary: list[Observation]) -> Iterator[tuple[Question, GeneratedCase]]:
        """Yield cases that end with an odd answer, each with the question that would allow it."""
        visits: dict[Site, int] = {}
        for seen in sorted(ordinary, key=lambda seen: len(seen.case.typed)):
            case = seen.case
            for index, line in enumerate(case.typed):
                site = seen.sites[index]
                visits[site] = visits.get(site, 0) + 1
                if visits[site] > REPEATS:
                    continue
                prompt = self._prompt(seen, index)
                for kind, answer, method in self._odd_answers(line):
                    question = Question(self.subject, f"May {prompt.words} {kind}?", method)
                    yield question, replace(case, typed=[*case.typed[:index], answer])
        for seen in ordinary[:REPEATS]:
            args = seen.case.args
            for index, arg in enumerate(args):
                missing = Question(self.subject, f"May argument {index + 1} be left out?", "")
                yield missing, replace(seen.case, args=args[:index], typed=[])
                for kind, answer, method in self._odd_answers(arg):
                    question = Question(self.subject, f"May argument {index + 1} {kind}?", method)
                    others = [*args[:index], answer, *args[index + 1 :]]
                    yield question, replace(seen.case, args=others, typed=[])

    def _odd_answers(self, usual: str) -> Iterator[tuple[str, str, str]]:
        """Yield a kind of answer, one of that kind, and any method of `str` that would tidy it."""
        yield "be empty", "", ""
        yield "be other text", self.chance.choice(["abc", "maybe", "x"]), ""
        if NUMBER.fullmatch(usual):
            edges = [0, -1, -7, 1000]
            for number in self.constants.numbers:
                edges += [int(number) - 1, int(number), int(number) + 1]
            for edge in sorted(set(edges)):
                yield (
                    ("be more than the samples" if edge > 0 else "be 0 or negative"),
                    str(edge),
                    "",
                )
            return
        for word in self.constants.texts:
            yield f"be {word!r}", word, ""
        for method in sorted(self.methods & {"lower", "upper", "casefold"}):
            yield "be in capitals or small letters", usual.swapcase(), method
        yield "have spaces round it", f" {usual} ", "strip"


def _number_like(samples: list[str], may_have_fraction: bool, draw: Draw) -> str:
    """Return a number with the sign that all the samples have, and as many decimals."""
    decimals = max(len(sample.partition(".")[2]) for sample in samples)
    numbers: list[float] = [float(sample) if decimals else int(sample) for sample in samples]
    if may_have_fraction and not decimals:
        numbers.append(numbers[0] + 0.5)
    smallest = min(numbers)
    while True:
        number = Number(numbers).make(draw)
        if number > 0 or smallest < 0 or number == smallest:
            return f"{number:.{decimals}f}" if decimals else f"{number:.10g}"


def _text_like(sample: str, samples: list[str], draw: Draw) -> str:
    """Return a line that is laid out like the sample, and has no other kinds of character."""
    row = re.fullmatch(rf"{NUMBER.pattern}(([ ,]+){NUMBER.pattern}){{2,}}", sample)
    if row:  # a list of numbers
        numbers = [match[0] for match in NUMBER.finditer(sample)]
        length = max(draw.chance.choice(LENGTHS), 1)
        return row[3].join(_number_like(numbers, False, draw) for _ in range(length))
    is_prose = not layout(sample).strip("a ,.!?'")
    for _ in range(20):
        text = Text(samples).make(draw)
        if text != text.strip() or (sample == sample.lower() and text != text.lower()):
            continue
        if layout(text) == layout(sample):
            return text
        if is_prose and text and set(layout(text)) <= set(layout(sample)) and "  " not in text:
            return text
    return sample


def _menus(nodes: list[ast.AST]) -> list[list[str]]:
    """Return the groups of words and numbers that the reference tests one thing against."""
    groups: dict[str, list[ast.AST]] = {}
    for node in nodes:
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]):
                if not isinstance(left, ast.BinOp):
                    items = getattr(right, "elts", [right])
                    groups.setdefault(ast.unparse(left), []).extend(items)
            case ast.Match(subject, cases):
                patterns = [part for case in cases for part in ast.walk(case.pattern)]
                groups.setdefault(ast.unparse(subject), []).extend(patterns)
            case ast.Dict(keys=keys):
                groups[f"dictionary {len(groups)}"] = [key for key in keys if key]
            case ast.Assign(value=ast.List(items) | ast.Tuple(items) | ast.Set(items)):
                groups[f"list {len(groups)}"] = list(items)
    menus = []
    for group in groups.values():
        constants = Constants.among(group)
        words = [*constants.texts, *(f"{number:g}" for number in constants.numbers)]
        if words and words != ["__main__"]:
            menus.append(words)
    return menus
