"""Make sequences of calls over two objects of each class, like the steps in the examples."""

import ast
import re
from dataclasses import dataclass, field, replace

from autograder.authoring.generation.domain import Domain, Signature
from autograder.authoring.generation.oracle import Observation, lines_reached
from autograder.authoring.generation.properties import Arguments
from autograder.authoring.generation.survey import Survey
from autograder.authoring.generation.values import is_value, text_of
from autograder.course.generated import GeneratedCase, Step, value_of
from autograder.course.source_index import index_of

SEQUENCES = 80
LENGTHS = [1, 2, 2, 3, 4, 6, 8, 12]
OBJECT = re.compile(r"__object_(\w+?)__")
VALUE = re.compile(r"__value_(\w+?)__")


@dataclass
class Form:
    """One kind of step, such as `__object_Account__.deposit(__value_amount__)`."""

    text: str
    name: str  # of the class or method whose arguments vary, or else ""
    signature: Signature
    makes: str = ""  # the class of the object that it makes, if it does
    examples: list[Arguments] = field(default_factory=list)
    inputs: list[Arguments] = field(default_factory=list)
    edge_cases: list[Arguments] = field(default_factory=list)  # that no sequence has had yet
    has_result: bool = False  # whether it gives something to compare

    def takes(self, arguments: Arguments) -> bool:
        """Return whether this form has a place for just these arguments."""
        return arguments.keys() == self.examples[0].keys()


class Sequences:
    """Learns the forms of step from some examples, and strings them together at random."""

    def __init__(self, survey: Survey, examples: list[Observation]) -> None:
        self.survey = survey
        self.index = index_of(survey.oracle.tree(examples[0].case.subject))
        self.classes: dict[str, str] = {}  # of each variable
        self.forms: dict[str, Form] = {}
        self.constructions: dict[str, Form] = {}  # the form that makes each variable
        for example in examples:
            for step in example.case.steps:
                self._learn(step)
        for variable, kind in list(self.classes.items()):
            if list(self.classes.values()).count(kind) == 1:  # one object can't show shared state
                self.classes[f"other_{variable}"] = kind
                self.constructions[f"other_{variable}"] = self.constructions[variable]
        self._find_inputs(examples)

    def _find_inputs(self, examples: list[Observation]) -> None:
        """Give each form the fair arguments of the class or method that it calls."""
        by_name: dict[str, list[Form]] = {}
        for form in self.forms.values():
            form.inputs = form.examples
            if form.examples[0]:
                by_name.setdefault(form.name, []).append(form)
        for forms in by_name.values():
            domain = self._domain(forms)
            # The domain tries a method on a new object, which may not get as far as the examples.
            domain.usual_lines = lines_reached(examples)
            inputs = domain.fair_inputs(self.survey)
            for form in forms:
                form.inputs = [each for each in inputs if form.takes(each)] or form.examples
                form.edge_cases = domain.edge_cases(form.inputs)

    def candidates(self) -> list[Observation]:
        """Return random sequences, less any step on which the reference crashes."""
        cases = [self._random_case() for _ in range(SEQUENCES)]
        found = []
        while cases:
            shorter = []
            for seen in self.survey.oracle.observe(cases):
                done = seen.steps_done
                if seen.is_usable:
                    found.append(replace(seen, traits=frozenset(_traits(seen.case))))
                elif done >= len(self.constructions):
                    steps = [Step(step.do) for step in seen.case.steps]
                    crash = replace(seen.case, steps=steps[: done + 1])
                    self.survey.report.crashes.append(replace(seen, case=crash))
                    shorter.append(replace(seen.case, steps=steps[:done] + steps[done + 1 :]))
            cases = shorter
        return found

    def _learn(self, step: Step) -> None:
        """Take in one step of an example, with what the reference gave for it."""
        statement = ast.parse(step.do).body[0]
        variable = ""
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            variable = statement.targets[0].id
            statement = ast.Expr(statement.value)
        name, signature, arguments = self._take_arguments(statement)
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id in self.classes:
                node.id = f"__object_{self.classes[node.id]}__"
        text = ast.unparse(statement)
        if step.returns and not is_value(step.returns):  # an object, which only its text can show
            text = self._as_text(text, step.returns)
        form = self.forms.setdefault(text, Form(text, name, signature))
        form.examples.append(arguments)
        form.has_result = step.returns not in ("", "None") or bool(step.prints)
        if variable:
            form.makes = self.classes.setdefault(variable, name.partition(".")[0] or variable)
            self.constructions.setdefault(variable, form)

    def _take_arguments(self, statement: ast.stmt) -> tuple[str, Signature, Arguments]:
        """Find the call of the reference's code in a step, and put names in place of its values."""
        for node in ast.walk(statement):
            if not isinstance(node, ast.Call) or not (called := self._called(node.func)):
                continue
            name, signature = called
            arguments: Arguments = {}
            for position, arg in enumerate(node.args):
                node.args[position] = self._named(arg, signature.name_at(position), arguments)
            for keyword in node.keywords:
                keyword.value = self._named(keyword.value, str(keyword.arg), arguments)
            return name, signature, arguments
        return "", Signature(None), {}

    def _named(self, arg: ast.expr, parameter: str, arguments: Arguments) -> ast.expr:
        """Return what stands for an argument in a form. A plain value is moved to `arguments`."""
        if not is_value(ast.unparse(arg)):
            return arg
        arguments[parameter] = value_of(ast.unparse(arg))
        return ast.Name(f"__value_{parameter}__")

    def _called(self, function: ast.expr) -> tuple[str, Signature] | None:
        """Return the name and signature of the class, function or method that is called."""
        match function:
            case ast.Name(name) if name in self.index.functions:
                return name, Signature(self.index.functions[name])
            case ast.Name(name) if name in self.index.definitions:
                return name, Signature(self._method(name, "__init__"), is_method=True)
            case ast.Attribute(ast.Name(variable), name) if variable in self.classes:
                kind = self.classes[variable]
                return f"{kind}.{name}", Signature(self._method(kind, name), is_method=True)
        return None

    def _method(self, kind: str, name: str) -> ast.FunctionDef | None:
        """Return a class's own or inherited method, if the reference's file has it."""
        definition = self.index.definitions.get(kind)
        if not isinstance(definition, ast.ClassDef):
            return None
        for node in definition.body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return node
        for base in definition.bases:
            inherited = self._method(ast.unparse(base), name) if ast.unparse(base) != kind else None
            if inherited:
                return inherited
        return None

    def _as_text(self, text: str, description: str) -> str:
        """Wrap a step in str or repr, if the class of the object that it gives defines one."""
        kind = description.strip("<").partition(" ")[0]
        for function in ("str", "repr"):
            if self._method(kind, f"__{function}__"):
                return f"{function}({text})"
        return text

    def _domain(self, forms: list[Form]) -> Domain:
        """Return the domain of the class or method that all these forms call."""

        def as_case(arguments: Arguments) -> GeneratedCase:
            form = next((each for each in forms if each.takes(arguments)), forms[0])
            lines: list[str] = []
            for variable, construction in self.constructions.items():
                if construction is form:
                    return _case([*lines, self._line(form, arguments, lines, variable)])
                lines.append(self._line(construction, construction.examples[0], lines, variable))
                if not form.makes and OBJECT.findall(form.text) == [self.classes[variable]]:
                    break  # it needs no other object
            return _case([*lines, self._line(form, arguments, lines)])

        name = forms[0].name
        definition = self.index.definitions.get(name.partition(".")[0], self.index.tree)
        code = [node for node in ast.walk(definition) if isinstance(node, ast.Compare)]
        compared = [part for node in code for part in ast.walk(node)]
        examples = [example for form in forms for example in form.examples]
        return Domain(name, forms[0].signature, examples, compared, as_case)

    def _random_case(self) -> GeneratedCase:
        """Return steps that make the objects, act on them at random, and then query each."""
        chance = self.survey.chance
        lines: list[str] = []
        # What was added should often be what is looked for, and the examples' texts suit each form.
        used = [value for form in self.forms.values() for value in form.examples[0].values()]
        used = [value for value in used if isinstance(value, str)]

        def add(form: Form, variable: str = "") -> None:
            choices = form.inputs
            for name in form.examples[0]:
                related = [each for each in choices if each[name] in used]
                if related and chance.random() < 0.7:
                    choices = related
            if form.edge_cases and chance.random() < 0.5:
                arguments = form.edge_cases.pop(0)
            else:
                arguments = chance.choice(choices)
            used.extend(arguments.values())
            lines.append(self._line(form, arguments, lines, variable))

        for variable, first in self.constructions.items():
            alike = [form for form in self.forms.values() if form.makes == first.makes]
            from_plain_values = [form for form in alike if not OBJECT.search(form.text)]
            add(chance.choice(from_plain_values or [first]), variable)
        actions = [form for form in self.forms.values() if not form.makes]
        for _ in range(chance.choice(LENGTHS)):
            if actions:
                add(chance.choice(actions))
        queries = [form for form in actions if form.has_result]
        for form in [each for each in queries if not each.examples[0]] or queries[-1:]:
            for variable, kind in self.classes.items():
                if OBJECT.findall(form.text) == [kind]:
                    add(replace(form, text=OBJECT.sub(variable, form.text)))
        return _case(lines)

    def _line(self, form: Form, arguments: Arguments, before: list[str], variable: str = "") -> str:
        """Return a step of this form, on objects that the lines `before` have made."""
        made = [
            name for name in self.classes if any(each.startswith(f"{name} =") for each in before)
        ]
        taken: list[str] = []

        def an_object(slot: re.Match[str]) -> str:
            alike = [name for name in made if self.classes[name] == slot[1]]
            # Passing an object to its own method is seldom part of the task.
            taken.append(self.survey.chance.choice([n for n in alike if n not in taken] or alike))
            return taken[-1]

        text = OBJECT.sub(an_object, form.text)
        text = VALUE.sub(lambda slot: text_of(arguments[slot[1]]), text)
        return f"{variable} = {text}" if variable else text


def _case(lines: list[str]) -> GeneratedCase:
    return GeneratedCase(steps=[Step(line) for line in lines])


def _traits(case: GeneratedCase) -> set[str]:
    """Return which methods a sequence calls one after another, and how each call ends."""
    traits = set()
    latest: dict[str, str] = {}  # the last method called on each object
    for step in case.steps:
        called = re.match(r"(\w+)\.(\w+)\(", step.do)
        if not called:
            continue
        variable, method = called.groups()
        if variable in latest:
            traits.add(f"{method} comes after {latest[variable]}")
        else:
            traits.add(f"{method} is called on a new object")
        if step.raises or step.returns in ("True", "False"):
            traits.add(f"{method} gives {step.raises or step.returns}")
        latest[variable] = method
    return traits
