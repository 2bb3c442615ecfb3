"""Decide which parts of the reference's behaviour students are held to."""

from dataclasses import dataclass, replace

from autograder.authoring.generation.oracle import Observation, Oracle
from autograder.authoring.generation.values import is_value, rounded, text_of
from autograder.course.generated import (
    GeneratedCase,
    Step,
    drawings,
    in_fixed_order,
    parse_call,
    value_of,
)
from autograder.pictures.compare import described, difference
from autograder.pictures.picture import read_picture


@dataclass(frozen=True)
class Checks:
    """What is compared, in all the cases of one subject."""

    returns: bool
    prints: bool
    arguments: bool
    any_order: bool
    draws: bool

    @classmethod
    def fitting(cls, seen: list[Observation], arguments: bool = False) -> "Checks":
        """Return the checks for a subject that behaved like this.

        A function that only returns None may return anything, and one that never prints or draws
        may do so. The arguments are checked if `arguments` asks for it, or if they are the only
        result.
        """
        cases = [each.case for each in seen]
        returns = any(case.returns not in ("", "None") for case in cases)
        prints = any(case.prints not in ([], [""]) for case in cases)
        is_in_place = not returns and any(map(changes_arguments, cases))
        any_order = any(case.any_order for case in cases)
        draws = any(case.picture for case in cases)
        return cls(returns, prints, arguments or is_in_place, any_order, draws)

    def expected(self, case: GeneratedCase) -> GeneratedCase:
        """Return an observed case with only the results that are checked."""
        if self.draws and not case.raises:
            picture = case.picture or "{}"
            case = replace(case, draws=described(read_picture(picture)), picture=picture)
        else:
            case = replace(case, draws="", picture="")
        if case.steps:
            return replace(case, steps=[_expected_step(step) for step in case.steps])
        if not case.call:
            return case
        if case.raises:
            return replace(case, prints=[], writes={})
        returns = case.returns if self.returns else ""
        if self.any_order and is_value(returns):
            returns = text_of(in_fixed_order(value_of(returns)))
        return replace(
            case,
            returns=returns,
            any_order=self.any_order,
            prints=case.prints if self.prints else [],
            after=case.after if self.arguments else {},
        )

    def agree(self, reference: Observation, other: Observation) -> bool:
        """Return whether grading couldn't tell another program's result from the reference's."""
        if self._verdict(reference) != self._verdict(other):
            return False
        wanted, drawn = reference.case.picture, other.case.picture
        if not self.draws or reference.case.raises or wanted == drawn:
            return True
        return difference(read_picture(wanted), read_picture(drawn)) is None

    def _verdict(self, seen: Observation) -> str:
        """Return as one text all that is checked, apart from the picture."""
        case = self.expected(replace(seen.case, picture=""))
        screen = [(piece.split(), drawings(piece)) for piece in case.prints]
        finished = seen.ending != "endless"
        parts = [case.returns, case.raises, case.after, case.steps, case.writes, case.status]
        return rounded(repr([finished, screen, *parts]))


def settled(
    oracle: Oracle, checks: Checks, seen: list[Observation]
) -> tuple[Checks, list[Observation]]:
    """Return the checks, and those inputs whose result no rounding or order of a set decides.

    If a set decides only the order of a returned list, the checks let that order be any.
    """
    cases = [each.case for each in seen]
    above = oracle.observe(cases, nudge=1)
    below = oracle.observe(cases, nudge=-1)
    runs = list(zip(seen, above, below, strict=True))

    def agreeing(checks: Checks) -> list[Observation]:
        return [
            each for each, up, down in runs if checks.agree(each, up) and checks.agree(each, down)
        ]

    looser = replace(checks, any_order=True)
    in_order = agreeing(checks)
    in_any_order = agreeing(looser)
    # Rounding, too, may swap two items, but only now and then.
    if len(in_any_order) - len(in_order) > len(seen) / 10:
        return looser, in_any_order
    return checks, in_order


def _expected_step(step: Step) -> Step:
    """Return a step whose result isn't checked, if that was None or an object."""
    if step.returns == "None" or (step.returns and not is_value(step.returns)):
        return replace(step, returns="")
    return step


def changes_arguments(case: GeneratedCase) -> bool:
    """Return whether an observed call left one of its arguments changed."""
    if not case.after:
        return False
    _, args, keywords = parse_call(case.call)
    before = {text_of(value) for value in [*args, *keywords.values()]}
    return not before.issuperset(case.after.values())


def can_be_stored(case: GeneratedCase) -> bool:
    """Return whether all the values in a case's result can be written down and read back."""
    return all(is_value(text) for text in [case.returns, *case.after.values()] if text)
