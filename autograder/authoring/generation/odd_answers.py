"""Try answers that are unlike the samples', such as a negative number, and keep the fair kinds.

A kind is fair where the reference has code for it, or the instructor says so.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.authoring.generation.oracle import Observation, Site, lines_all_reach, lines_reached
from autograder.authoring.generation.survey import Question
from autograder.authoring.generation.typed_input import NUMBER, Typist
from autograder.course.generated import GeneratedCase

REPEATS = 4  # runs for each odd answer
ZERO = "be 0"
NEGATIVE = "be negative"
SIGNS = {ZERO: "is 0", NEGATIVE: "is negative"}  # which are always asked about, with their traits


@dataclass(frozen=True)
class OddKind:
    """A kind of answer that is unlike the samples' at one prompt."""

    prompt: str  # its words
    breach: str  # such as "be empty"
    is_number: bool = False
    tidied_by: str = ""  # a method of `str` that would make it ordinary


def odd_runs(typist: Typist, ordinary: list[Observation]) -> list[Observation]:
    """Return runs with one odd answer each, of the kinds that are fair."""
    cases: dict[OddKind, list[GeneratedCase]] = {}
    for kind, case in _odd_cases(typist, ordinary):
        cases.setdefault(kind, []).append(case)
    runs_of = {}
    further = {}  # the lines that only such an answer reaches
    for kind, odd in cases.items():
        runs = [seen for seen in typist.completed(odd) if seen.is_usable]
        if not runs:
            continue
        runs_of[kind] = runs
        further[kind] = lines_reached(runs) - lines_reached(ordinary)
        if kind.breach == NEGATIVE:  # one line may refuse both -1 and 101
            small = [seen for seen in ordinary if _stays_small(typist, seen, kind.prompt)]
            further[kind] |= lines_all_reach(runs) - lines_reached(small or ordinary)

    usual_traits = {trait for seen in ordinary for trait in typist.traits(seen)}
    fair = []
    for kind, runs in runs_of.items():
        question = Question(typist.subject, f"May {kind.prompt} {kind.breach}?", runs[0].in_words)
        is_meant = _has_own_code(kind, further) or kind.tidied_by in typist.methods
        sign = SIGNS.get(kind.breach)
        is_new_sign = sign and f"{kind.prompt} {sign}" not in usual_traits
        is_in_question = is_meant or further[kind] or is_new_sign
        if is_in_question and typist.survey.says_yes(question, "yes" if is_meant else None):
            fair += runs
    return fair


def _stays_small(typist: Typist, seen: Observation, words: str) -> bool:
    """Return whether a run typed no number above the samples' at the prompt of these words."""
    for index, line in enumerate(seen.case.typed[: len(seen.sites)]):
        prompt = typist.prompt_at(seen, index)
        if prompt.words == words and NUMBER.fullmatch(line):
            numbers = filter(NUMBER.fullmatch, typist.samples_at(prompt))
            if all(float(line) > float(number) for number in numbers):
                return False
    return True


def _odd_cases(
    typist: Typist, ordinary: list[Observation]
) -> Iterator[tuple[OddKind, GeneratedCase]]:
    """Yield cases with an odd argument, or that end with an odd answer, each with its kind."""
    visits: Counter[Site] = Counter()
    for seen in sorted(ordinary, key=lambda seen: len(seen.case.typed)):
        typed = seen.case.typed
        for index, line in enumerate(typed):
            visits[seen.sites[index]] += 1
            if visits[seen.sites[index]] > REPEATS:
                continue
            prompt = typist.prompt_at(seen, index)
            for kind, answer in _odd_answers(typist, prompt.words, line):
                if not prompt.is_sentinel(answer):
                    yield kind, replace(seen.case, typed=[*typed[:index], answer])
    for seen in ordinary[:REPEATS]:
        args = seen.case.args
        for index, arg in enumerate(args):
            place = f"argument {index + 1}"
            yield OddKind(place, "be left out"), replace(seen.case, args=args[:index], typed=[])
            for kind, answer in _odd_answers(typist, place, arg):
                others = [*args[:index], answer, *args[index + 1 :]]
                yield kind, replace(seen.case, args=others, typed=[])


def _odd_answers(typist: Typist, prompt: str, usual: str) -> Iterator[tuple[OddKind, str]]:
    """Yield odd answers to a prompt at which `usual` is ordinary, each with its kind."""
    yield OddKind(prompt, "be empty"), ""
    yield OddKind(prompt, "be other text"), typist.chance.choice(["abc", "maybe", "x"])
    edges = sorted({0, -1, -7, 1000, *typist.edges})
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
    for word in typist.constants.texts:
        yield OddKind(prompt, f"be {word!r}"), word
    for method in sorted(typist.methods & {"lower", "upper", "casefold"}):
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
