"""Make the fair inputs of one function or method, asking where the examples don't say."""

import ast
import contextlib
import math
from collections.abc import Callable, Collection

from autograder.authoring.generation.oracle import Observation, lines_all_reach, lines_reached
from autograder.authoring.generation.properties import Arguments, Place, Property, shared_properties
from autograder.authoring.generation.shapes import Constants, Draw, Number, Shape, Text, shape_of
from autograder.authoring.generation.survey import Question, Survey
from autograder.authoring.generation.traits import traits_of
from autograder.authoring.generation.values import is_value, size_of, spread, text_of
from autograder.course.generated import VALUE_NAMES, GeneratedCase
from autograder.errors import KitError
from autograder.pictures.inside.colours import is_colour

DRAWS = 3000
MOST_DRAWS = 10_000  # when few of them are fair
ENOUGH = 300
COLOURS = ["red", "blue", "green", "orange", "purple"]  # for a parameter that takes one
TRIES = 4  # of the smallest inputs that break a property, and as many of all sizes


class Signature:
    """The parameters of a function of the reference, less `self`."""

    def __init__(self, function: ast.FunctionDef | None, is_method: bool = False) -> None:
        self.positional: list[str] = []
        self.defaults: Arguments = {}
        if function is None:  # a class with no __init__
            return
        parameters = function.args
        self.positional = [each.arg for each in parameters.posonlyargs + parameters.args]
        defaults = list(zip(self.positional[::-1], parameters.defaults[::-1], strict=False))
        for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
            if default:
                defaults.append((parameter.arg, default))
        for name, default in defaults:
            with contextlib.suppress(ValueError):  # one that is no literal stays unknown
                self.defaults[name] = ast.literal_eval(default)
        if is_method:
            del self.positional[:1]

    def name_at(self, position: int) -> str:
        """Return the parameter that takes this argument. Those for *args are numbered."""
        if position < len(self.positional):
            return self.positional[position]
        return f"argument_{position + 1}"

    def bind(self, args: list[object], keywords: Arguments) -> Arguments:
        """Return the arguments of a call by the names of their parameters."""
        return {self.name_at(position): arg for position, arg in enumerate(args)} | keywords

    def text(self, arguments: Arguments) -> str:
        """Return arguments as they stand between the brackets of a call."""
        parts = []
        by_position = True
        for position, (name, value) in enumerate(arguments.items()):
            by_position = by_position and name == self.name_at(position)
            parts.append(text_of(value) if by_position else f"{name}={text_of(value)}")
        return ", ".join(parts)


class Domain:
    """The inputs of one function. `as_case` makes a case that tries the reference on one."""

    def __init__(
        self,
        name: str,
        signature: Signature,
        examples: list[Arguments],
        code: list[ast.AST],
        as_case: Callable[[Arguments], GeneratedCase],
        file_names: Collection[str] = (),
        draws: bool = False,
    ) -> None:
        self.name = name
        self.signature = signature
        self.examples = examples
        self.code = code  # the nodes of the reference that it runs
        self.as_case = as_case
        self.draws = draws
        self.usual_lines: set[int] = set()  # known to be reached with no odd input
        self.shapes: dict[str, Shape] = {}
        self.places: list[Place] = []
        for parameter in dict.fromkeys(name for example in examples for name in example):
            values = [example[parameter] for example in examples if parameter in example]
            names_a_file = all(isinstance(value, str) and value in file_names for value in values)
            self.shapes[parameter] = Shape(values) if names_a_file else shape_of(values)
            if draws and all(isinstance(value, str) and is_colour(value) for value in values):
                self.shapes[parameter] = Shape([*values, *COLOURS])
            self.places += Place(parameter, parameter, self.shapes[parameter]).with_inner_places()

    def traits(self, arguments: Arguments) -> set[str]:
        """Return the traits of an input."""
        with contextlib.suppress(TypeError, KeyError, IndexError, AttributeError):
            return traits_of(self.places, arguments)
        return set()  # a maker's or an edited input may be of another shape than the examples

    def edge_cases(self, inputs: list[Arguments]) -> list[Arguments]:
        """Return the first input with each trait, and with each of the reference's own numbers."""
        boundaries = Constants.among(self.code).numbers
        first: dict[str, Arguments] = {}
        for arguments in inputs:
            at_edge = {
                f"{name} = {value}" for name, value in arguments.items() if value in boundaries
            }
            for trait in sorted(self.traits(arguments) | at_edge):
                first.setdefault(trait, arguments)
        return [each for each in inputs if each in first.values()]

    def fair_inputs(self, survey: Survey) -> list[Arguments]:
        """Return many fair inputs, the smallest first."""
        requires = survey.requirement(self.name)
        maker = getattr(survey.makers, self.name.replace(".", "_"), None)
        if maker:
            inputs = [self._made_by(maker, survey) for _ in range(ENOUGH)]
        elif requires:
            inputs = self._meeting(requires, survey)
        else:
            inputs = self._by_questions(survey)
            if self.draws:
                inputs = [each for each in inputs if not self._is_degenerate(each)]
        by_text = {self.signature.text(arguments): arguments for arguments in inputs}
        # The very smallest, and a sample of the rest.
        texts = sorted(by_text, key=size_of)[: ENOUGH // 5]
        texts += map(self.signature.text, survey.chance.sample(inputs, len(inputs)))
        kept = list(dict.fromkeys(texts))[:ENOUGH]
        return [by_text[text] for text in sorted(kept, key=size_of)]

    def _is_degenerate(self, arguments: Arguments) -> bool:
        """Return whether an input is like a polygon of two sides, and no example goes so low."""
        for name, value in arguments.items():
            if type(value) is int and value in (1, 2):
                given = [example.get(name) for example in self.examples]
                if all(isinstance(other, int) and other > value for other in given):
                    return True
        return False

    def _made_by(self, maker: Callable[..., object], survey: Survey) -> Arguments:
        """Return one input from an instructor's input maker."""
        where = f"The input maker for {self.name}"
        try:
            args = maker(survey.chance)
        except Exception as error:
            raise KitError(f"{where} raised {type(error).__name__}: {error}") from None
        if not isinstance(args, tuple) or not is_value(text_of(args)):
            raise KitError(f"{where} must return a tuple of plain arguments, not {args!r}.")
        return self.signature.bind(list(args), {})

    def _meeting(self, requires: str, survey: Survey) -> list[Arguments]:
        """Return inputs for which a stated condition is true."""
        where = f"--requires '{self.name}: {requires}'"
        try:
            tree = ast.parse(requires.strip(), mode="eval")
        except SyntaxError as error:
            raise KitError(f"{where} is not a Python expression: {error.msg}.") from None
        condition = compile(tree, "<requires>", "eval")

        def is_met(arguments: Arguments) -> bool:
            names = {**VALUE_NAMES, "math": math, **self.signature.defaults, **arguments}
            try:
                return bool(eval(condition, names))
            except NameError as error:
                parameters = ", ".join(self.shapes)
                raise KitError(f"{where}: {error}. The parameters are {parameters}.") from None
            except Exception:  # as `seq[0] > 0` does on an empty list
                return False

        constants = Constants.among([*self.code, *ast.walk(tree)])
        inputs = self._drawn(survey, constants, is_met)
        if not inputs:
            cure = "Check it, or give an input maker with --inputs."
            raise KitError(f"No input of the examples' types was found that meets {where}. {cure}")
        return inputs

    def _by_questions(self, survey: Survey) -> list[Arguments]:
        """Return inputs that keep to all that the examples share, but for what a yes has lifted."""
        constants = Constants.among(self.code)
        kept = shared_properties(self.places, self.examples, self.code)
        drawn = [self._draw(survey, constants) for _ in range(DRAWS)]
        drawn.sort(key=lambda arguments: size_of(repr(list(arguments.values()))))
        breaches = [_broken(kept, arguments) for arguments in drawn]
        # A yes can bring up a question that had no example of its own, so go round again.
        waiting = list(kept)
        usual = [drawn[index] for index, broken in enumerate(breaches) if not broken]
        while True:
            alone = _breaking_only_one(drawn, breaches, kept)
            due = next((each for each in waiting if each in alone), None)
            if not due:
                break
            waiting.remove(due)
            if self._is_lifted(due, alone[due], usual, survey):
                kept.remove(due)
        fair = [drawn[index] for index, broken in enumerate(breaches) if broken.isdisjoint(kept)]
        return self._drawn(survey, constants, lambda given: not _broken(kept, given), fair)

    def _is_lifted(
        self, shared: Property, breaking: list[Arguments], usual: list[Arguments], survey: Survey
    ) -> bool:
        """Ask about a property, unless the reference needs it, or has code for its breach."""
        seen = self._observed(breaking[:TRIES] + spread(breaking[TRIES:], TRIES), survey)
        usable = [each for each in seen if each.is_usable or each.wants_more]
        if not usable:
            survey.report.crashes.append(seen[0])
            return survey.says_yes(Question(self.name, shared.question, ""), default="no")
        question = Question(self.name, shared.question, usable[0].in_words)
        if not shared.is_vague and self._have_own_code(usable, usual, survey):
            return survey.says_yes(question, default="yes")
        return survey.says_yes(question)

    def _have_own_code(
        self, odd: list[Observation], usual: list[Arguments], survey: Survey
    ) -> bool:
        """Return whether all the odd inputs reach a line that no usual one does."""
        lines = lines_all_reach(odd) - self.usual_lines
        # The examples go first, as they mostly settle it.
        for inputs in (self.examples, usual[:TRIES], spread(usual, ENOUGH)):
            if lines:
                lines -= lines_reached(self._observed(inputs, survey))
        return bool(lines)

    def _observed(self, inputs: list[Arguments], survey: Survey) -> list[Observation]:
        return survey.oracle.observe([self.as_case(each) for each in inputs])

    def _drawn(
        self,
        survey: Survey,
        constants: Constants,
        is_fair: Callable[[Arguments], bool],
        so_far: Collection[Arguments] = (),
    ) -> list[Arguments]:
        """Draw inputs until enough of them are fair."""
        fair = list(so_far)
        for _ in range(MOST_DRAWS):
            if len(fair) >= ENOUGH * 3 // 2:
                break
            arguments = self._draw(survey, constants)
            if is_fair(arguments):
                fair.append(arguments)
        return fair

    def _draw(self, survey: Survey, constants: Constants) -> Arguments:
        """Return a random input that has the same parameters as one of the examples."""
        draw = Draw(survey.chance, constants, is_filtered=not survey.requirement(self.name))
        parameters = list(survey.chance.choice(self.examples))
        values = {}
        # Lists come first, so that a number or a text can be one of their items.
        for name in sorted(parameters, key=lambda name: type(self.shapes[name]) in (Number, Text)):
            values[name] = self.shapes[name].make(draw)
        return {name: values[name] for name in parameters}


def _broken(properties: list[Property], arguments: Arguments) -> set[Property]:
    return {each for each in properties if not each.holds(arguments)}


def _breaking_only_one(
    inputs: list[Arguments], breaches: list[set[Property]], kept: list[Property]
) -> dict[Property, list[Arguments]]:
    """Return, for each kept property, the inputs that break it and no other."""
    alone: dict[Property, list[Arguments]] = {}
    for arguments, broken in zip(inputs, breaches, strict=True):
        still_broken = broken.intersection(kept)
        if len(still_broken) == 1:
            alone.setdefault(still_broken.pop(), []).append(arguments)
    return alone
