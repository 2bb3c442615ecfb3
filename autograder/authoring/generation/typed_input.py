"""Choose what to type at the reference's prompts, and what to put on its command line.

An answer is ordinary if it is like the samples' answers at that prompt. Any other kind, such as a
negative number, is odd. It is fair where the reference has code for it, or the instructor says so.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.authoring.generation.oracle import Observation, Site, lines_all_reach, lines_reached
from autograder.authoring.generation.patterns import layout
from autograder.authoring.generation.properties import text_rules
from autograder.authoring.generation.shapes import LENGTHS, Constants, Draw, Number, Text
from autograder.authoring.generation.survey import Question, Survey
from autograder.authoring.generation.traits import traits_of_value
from autograder.course.generated import GeneratedCase
from autograder.course.source_index import index_of

NUMBER = re.compile(r"-?\d+(\.\d+)?")
ALTERNATIVES = re.compile(r"\w+(?:(?:/|,? or |, )\w+)+")  # as in (yes/no)
MOST_LINES = 40
REPEATS = 4  # runs for each odd answer
ZERO = "be 0"
NEGATIVE = "be negative"
SIGNS = {ZERO: "is 0", NEGATIVE: "is negative"}  # which are always asked about, with their traits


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


@dataclass(frozen=True)
class OddKind:
    """A kind of answer that is unlike the samples' at one prompt."""

    prompt: str  # its words
    breach: str  # such as "be empty"
    is_number: bool = False
    tidied_by: str = ""  # a method of `str` that would make it ordinary

    @property
    def question(self) -> str:
        """Return the question whose yes makes it fair."""
        return f"May {self.prompt} {self.breach}?"


class Typist:
    """Knows the prompts of one subject from its samples, and answers them."""

    def __init__(self, survey: Survey, subject: str, samples: list[Observation]) -> None:
        self.survey = survey
        self.subject = subject
        self.chance = survey.chance
        nodes = index_of(survey.oracle.tree(subject)).nodes
        self.menus = _menus(nodes)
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
                prompt = self._prompt(seen, len(typed)) if seen.wants_more else None
                if not prompt or (prompt.may_end and self.chance.random() < 0.25):
                    finished.append(seen)
                elif len(typed) < self.most_lines:
                    answer = self._answer(prompt, typed)
                    unfinished.append(replace(seen.case, typed=[*typed, answer]))
            cases = unfinished
        return finished

    def other_arguments(self, args: list[str]) -> list[str]:
        """Return a command line like a sample's. Options and the names of files stay."""
        others: list[str] = []
        for position, arg in enumerate(args):
            prompt = self.prompts.setdefault(
                (str(position), arg), Prompt("an argument", samples=[arg])
            )
            is_option = arg.startswith("-") and not NUMBER.fullmatch(arg)
            others.append(arg if is_option else self._answer(prompt, others))
        return others

    def odd_runs(self, ordinary: list[Observation]) -> list[Observation]:
        """Return runs with one odd answer each, of the kinds that are fair."""
        cases: dict[OddKind, list[GeneratedCase]] = {}
        for kind, case in self._odd_cases(ordinary):
            cases.setdefault(kind, []).append(case)
        usual = lines_reached(ordinary)
        usual_traits = {trait for seen in ordinary for trait in self.traits(seen)}
        further: dict[OddKind, set[int]] = {}  # the lines that only such an answer reaches
        runs_of = {}
        for kind, odd in cases.items():
            runs = [seen for seen in self.completed(odd) if seen.is_usable]
            if runs:
                runs_of[kind] = runs
                further[kind] = lines_reached(runs) - usual
            if runs and kind.breach == NEGATIVE:  # one line may refuse both -1 and 101
                small = [seen for seen in ordinary if self._stays_small(seen, kind.prompt)]
                further[kind] |= lines_all_reach(runs) - (lines_reached(small) or usual)
        fair = []
        for kind, runs in runs_of.items():
            question = Question(self.subject, kind.question, runs[0].in_words)
            sign = SIGNS.get(kind.breach)
            is_new_sign = sign and f"{kind.prompt} {sign}" not in usual_traits
            if _has_own_code(kind, further) or kind.tidied_by in self.methods:
                is_fair = self.survey.says_yes(question, default="yes")
            elif further[kind] or is_new_sign:
                is_fair = self.survey.says_yes(question)
            else:
                is_fair = False
            if is_fair:
                fair += runs
        return fair

    def traits(self, seen: Observation) -> set[str]:
        """Return the traits of what was typed in a run."""
        traits = set()
        for index, line in enumerate(seen.case.typed[: len(seen.sites)]):
            value = float(line) if NUMBER.fullmatch(line) else line
            prompt = self._prompt(seen, index)
            traits |= {f"{prompt.words} {each}" for each in traits_of_value(value, prompt.samples)}
        for site in set(seen.sites):
            prompt = self._prompt(seen, seen.sites.index(site))
            traits.add(f"{prompt.words} is asked for {min(seen.sites.count(site), 4)} times")
        return traits

    def _stays_small(self, seen: Observation, words: str) -> bool:
        """Return whether a run typed no number above the samples' at the prompt of these words."""
        for index, line in enumerate(seen.case.typed[: len(seen.sites)]):
            prompt = self._prompt(seen, index)
            if prompt.words == words and NUMBER.fullmatch(line):
                numbers = filter(NUMBER.fullmatch, self._samples(prompt))
                if all(float(line) > float(number) for number in numbers):
                    return False
        return True

    def _learn(self, sample: Observation) -> None:
        """Note what a sample typed at each prompt."""
        typed = sample.case.typed
        for index in range(min(len(sample.sites), len(typed) + 1)):
            prompt = self._prompt(sample, index)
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
        prompt = self._prompt(sample, index)
        earlier = [answer for twin in self._twins(prompt) for answer in twin.samples]
        if not earlier or not all(map(NUMBER.fullmatch, [*earlier, typed[index]])):
            return False
        if not float(typed[index]) <= 0 < min(map(float, earlier)):
            return False
        [other] = self.survey.oracle.observe(
            [replace(sample.case, typed=[*typed[:index], earlier[0]])]
        )
        site = sample.sites[index]
        return site not in sample.sites[index + 1 :] and site in other.sites[index + 1 :]

    def _twins(self, prompt: Prompt) -> list[Prompt]:
        """Return the prompts with the same words, as one before a loop and one inside it have."""
        return [other for other in self.prompts.values() if other.words == prompt.words]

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
        known = {sample.strip().lower() for sample in self._samples(prompt)}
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
        free = [each for each in self._samples(prompt) if each.strip().lower() not in fixed]
        return [each for each in free if each not in self.file_names]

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
        untried = [edge for edge in self.edges if edge > prompt.last_edge]
        if sample.isdecimal() and untried and self.chance.random() < 0.5:
            prompt.last_edge = untried[0]
            return str(untried[0])
        if NUMBER.fullmatch(sample):
            numbers = [each for each in free if NUMBER.fullmatch(each)]
            return _number_like(numbers, "float(" in prompt.code, draw)
        return _text_like(sample, free, draw)

    def _odd_cases(self, ordinary: list[Observation]) -> Iterator[tuple[OddKind, GeneratedCase]]:
        """Yield cases with an odd argument, or that end with an odd answer, each with its kind."""
        visits: Counter[Site] = Counter()
        for seen in sorted(ordinary, key=lambda seen: len(seen.case.typed)):
            typed = seen.case.typed
            for index, line in enumerate(typed):
                visits[seen.sites[index]] += 1
                if visits[seen.sites[index]] > REPEATS:
                    continue
                for kind, answer in self._odd_answers(self._prompt(seen, index).words, line):
                    yield kind, replace(seen.case, typed=[*typed[:index], answer])
        for seen in ordinary[:REPEATS]:
            args = seen.case.args
            for index, arg in enumerate(args):
                place = f"argument {index + 1}"
                yield OddKind(place, "be left out"), replace(seen.case, args=args[:index], typed=[])
                for kind, answer in self._odd_answers(place, arg):
                    others = [*args[:index], answer, *args[index + 1 :]]
                    yield kind, replace(seen.case, args=others, typed=[])

    def _odd_answers(self, prompt: str, usual: str) -> Iterator[tuple[OddKind, str]]:
        """Yield odd answers to a prompt at which `usual` is ordinary, each with its kind."""
        yield OddKind(prompt, "be empty"), ""
        yield OddKind(prompt, "be other text"), self.chance.choice(["abc", "maybe", "x"])
        edges = sorted({0, -1, -7, 1000, *self.edges})
        if NUMBER.fullmatch(usual):
            for edge in edges:
                yield OddKind(prompt, _breach_of(edge), is_number=True), str(edge)
            return
        for digits in re.finditer(r"\d+", usual):
            for edge in edges:
                if 0 <= edge < 10 ** len(digits[0]):
                    other = str(edge).zfill(len(digits[0]))
                    answer = usual[: digits.start()] + other + usual[digits.end() :]
                    yield OddKind(prompt, "hold a number out of range", is_number=True), answer
        for word in self.constants.texts:
            yield OddKind(prompt, f"be {word!r}"), word
        for method in sorted(self.methods & {"lower", "upper", "casefold"}):
            kind = OddKind(prompt, "be in capitals or small letters", tidied_by=method)
            yield kind, usual.swapcase()
        yield OddKind(prompt, "have spaces round it", tidied_by="strip"), f" {usual} "


def _breach_of(number: int) -> str:
    if number == 0:
        return ZERO
    return NEGATIVE if number < 0 else "be more than the samples"


def _has_own_code(kind: OddKind, further: dict[OddKind, set[int]]) -> bool:
    """Return whether the reference was written with this kind of answer in mind."""
    if kind.breach == ZERO:  # code for negative numbers has settled which side 0 is on
        return bool(further[kind] or further.get(replace(kind, breach=NEGATIVE)))
    lines = set(further[kind])
    if not kind.is_number:  # the `else` that refuses a 9 at a menu wasn't written for text
        for other, reached in further.items():
            if other.is_number and other.prompt == kind.prompt:
                lines -= reached
    return bool(lines)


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


def _menus(nodes: list[ast.AST]) -> list[list[str]]:
    """Return the groups of words and numbers that the reference tests one thing against."""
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
    menus = []
    for group in groups.values():
        constants = Constants.among(group)
        words = [*constants.texts, *(f"{number:g}" for number in constants.numbers)]
        if words and words != ["__main__"]:
            menus.append(words)
    return menus
