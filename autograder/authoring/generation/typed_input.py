"""Choose what to type at the reference's prompts, and what to put on its command line.

An answer is ordinary if it is like the samples' answers at that prompt. Any other kind, such as a
negative number, is odd. It is fair where the reference has code for it, or the instructor says so.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.authoring.generation.domain import in_words
from autograder.authoring.generation.oracle import Observation, Site
from autograder.authoring.generation.patterns import layout, pattern_of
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


@dataclass
class Prompt:
    """One place where the program reads a line, or one place on its command line."""

    words: str  # for the instructor and the handout
    code: str = ""
    screen: str = ""  # what was printed before it
    samples: list[str] = field(default_factory=list)
    last_sample: str | None = None  # which is likely to end a loop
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
        """Return runs with one odd answer each, of the kinds that are fair."""
        cases: dict[OddKind, list[GeneratedCase]] = {}
        for kind, case in self._odd_cases(ordinary):
            cases.setdefault(kind, []).append(case)
        usual = _lines_reached(ordinary)
        usual_traits = {trait for seen in ordinary for trait in self.traits(seen)}
        further: dict[OddKind, set[int]] = {}  # the lines that only such an answer reaches
        runs_of = {}
        for kind, odd in cases.items():
            runs = [seen for seen in self.completed(odd) if seen.is_usable]
            if runs:
                runs_of[kind] = runs
                further[kind] = _lines_reached(runs) - usual
        fair = []
        for kind, runs in runs_of.items():
            question = Question(self.subject, kind.question, in_words(runs[0]))
            is_new_zero = kind.breach == ZERO and f"{kind.prompt} is 0" not in usual_traits
            if _has_own_code(kind, further) or kind.tidied_by in self.methods:
                is_fair = self.survey.says_yes(question, default="yes")
            elif further[kind] or is_new_zero:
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
            words = self._prompt(seen, index).words
            traits |= {f"{words} {trait}" for trait in traits_of_value(value)}
        for site in set(seen.sites):
            prompt = self._prompt(seen, seen.sites.index(site))
            traits.add(f"{prompt.words} is asked for {min(seen.sites.count(site), 4)} times")
        return traits

    def _learn(self, sample: Observation) -> None:
        """Note what a sample typed at each prompt."""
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
        edges = {0, -1, -7, 1000}
        for number in self.constants.numbers:
            edges |= {int(number) - 1, int(number), int(number) + 1}
        if NUMBER.fullmatch(usual):
            for edge in sorted(edges):
                yield OddKind(prompt, _breach_of(edge), is_number=True), str(edge)
            return
        for digits in re.finditer(r"\d+", usual):
            for edge in sorted(edges):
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


def _lines_reached(runs: list[Observation]) -> set[int]:
    """Return the first line of each block that some run reached. A false `if` is no block."""
    return {branch for seen in runs for branch in seen.branches if branch > 0}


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
    """Return a line that is laid out like the sample, and has no other kinds of character."""
    row = re.fullmatch(rf"{NUMBER.pattern}(([ ,]+){NUMBER.pattern}){{2,}}", sample)
    if row:  # a list of numbers
        numbers = [match[0] for match in NUMBER.finditer(sample)]
        length = max(draw.chance.choice(LENGTHS), 1)
        return row[3].join(_number_like(numbers, False, draw) for _ in range(length))
    pattern = pattern_of(*samples) or pattern_of(sample)
    for _ in range(20):
        text = Text(samples).make(draw)
        if text != text.strip() or (sample == sample.lower() and text != text.lower()):
            continue
        if pattern:
            if pattern.fits(text):
                return text
        elif text and set(layout(text)) <= set(layout(sample)) and "  " not in text:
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
