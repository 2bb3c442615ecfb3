"""Make many fair cases for a function or for the whole program, from which a few will be chosen."""

import ast
from dataclasses import replace

from autograder.authoring.generation.data_files import file_traits, renamed, varied
from autograder.authoring.generation.domain import Domain, Signature
from autograder.authoring.generation.odd_answers import odd_runs
from autograder.authoring.generation.oracle import Observation
from autograder.authoring.generation.properties import Arguments
from autograder.authoring.generation.survey import Survey
from autograder.authoring.generation.typed_input import Typist
from autograder.authoring.generation.values import spread
from autograder.course.generated import PROGRAM, GeneratedCase, parse_call
from autograder.course.random_calls import random_calls
from autograder.course.source_index import index_of, names_bound, names_read
from autograder.course.text import decode
from autograder.pictures.picture import read_picture
from autograder.pictures.raster import box_around

RUNS = 150
MOST_PICTURES = 40  # inputs for a subject that draws, since each is slow to try
NARROWEST_DRAWING = 20  # steps. In a smaller one, most mistakes are within the tolerance
MOST_GROWTH = 5  # times as wide, or as many strokes, as an example draws
LARGEST_VARIED_FILE = 100_000


def function_candidates(
    survey: Survey, name: str, examples: list[Observation]
) -> list[Observation]:
    """Return calls of a function on fair inputs."""
    signature = Signature(survey.oracle.function(name))
    model = examples[0].case

    def arguments_of(case: GeneratedCase) -> Arguments:
        _, args, keywords = parse_call(case.call)
        return signature.bind(args, keywords)

    def as_case(arguments: Arguments) -> GeneratedCase:
        call = f"{name}({signature.text(arguments)})"
        return GeneratedCase(call=call, typed=model.typed, files=model.files)

    given = [arguments_of(each.case) for each in examples]
    code = _code_behind(survey, name)
    draws = any(each.case.picture for each in examples)
    typist = Typist(survey, name, examples)
    domain = Domain(name, signature, given, code, as_case, typist.file_names, draws)
    cases = [as_case(arguments) for arguments in domain.fair_inputs(survey)]
    if len(cases) < RUNS and _has_other_input(survey, name, examples):
        cases = [survey.chance.choice(cases) for _ in range(RUNS)]
    found = []
    for seen in [*examples, *_explored(survey, typist, examples, cases)]:
        traits = domain.traits(arguments_of(seen.case)) | typist.traits(seen)
        traits |= file_traits(seen.case)
        if seen.case.returns in ("True", "False", "None"):  # so that each trait meets each answer
            traits |= {f"{trait}, for {seen.case.returns}" for trait in traits}
        found.append(replace(seen, traits=frozenset(traits)))
    return found


def program_candidates(survey: Survey, samples: list[Observation]) -> list[Observation]:
    """Return runs of the program, with fair answers and arguments."""
    typist = Typist(survey, PROGRAM, samples)
    cases = []
    for _ in range(RUNS):
        args = survey.chance.choice(samples).case.args
        cases.append(GeneratedCase(args=typist.other_words(args)))
    runs = [*samples, *_explored(survey, typist, samples, cases)]
    return [
        replace(seen, traits=frozenset(typist.traits(seen) | file_traits(seen.case)))
        for seen in runs
    ]


def _code_behind(survey: Survey, name: str) -> list[ast.AST]:
    """Return the nodes of a function, of those that it calls, and of the constants they use."""
    index = index_of(survey.oracle.tree(name))
    nodes: list[ast.AST] = []
    for reached in index.reachable(name.rpartition(".")[2]):
        function = index.functions[reached]
        body = function.body[1:] if ast.get_docstring(function) else function.body
        nodes += [node for statement in body for node in _without_messages(statement)]
    used = {node.id for node in names_read(nodes)}
    for statement in index.tree.body:
        if isinstance(statement, ast.Assign) and used & names_bound(statement.targets):
            nodes += ast.walk(statement)
    return nodes


def _without_messages(root: ast.AST) -> list[ast.AST]:
    """Return a node and those in it, less any that only word a message or a result."""
    match root:
        case ast.Raise() | ast.JoinedStr() | ast.Call(func=ast.Name("print" | "input")):
            return []
        case ast.Return(value=ast.Constant()):
            return []
    inner = [node for child in ast.iter_child_nodes(root) for node in _without_messages(child)]
    return [root, *inner]


def _explored(
    survey: Survey, typist: Typist, examples: list[Observation], cases: list[GeneratedCase]
) -> list[Observation]:
    """Give each case its files, its seed and its typed lines, and try it on the reference."""
    if any(each.case.picture for each in examples):
        cases = spread(cases, MOST_PICTURES)
    is_random = random_calls(survey.oracle.tree(typist.subject))
    files = _data_files(survey, examples)
    written = {name: text for each in examples for name, text in each.case.writes.items()}
    source = survey.oracle.source(typist.subject)
    renamable = {name for name in files | written if name not in source}
    starts = []
    for case in cases:
        seed = survey.chance.randrange(1000) if is_random else 0
        other_files = varied(files, typist.constants.numbers, survey.chance)
        if written and survey.chance.random() < 0.3:  # as an earlier run would have left them
            other_files = written | other_files
        start = replace(case, typed=[], files=other_files, seed=seed)
        if renamable and survey.chance.random() < 0.3:
            start = renamed(start, renamable)
        starts.append(start)
    if not any(each.sites for each in examples):  # no typing will tell equal ones apart
        starts = list({case.input_text: case for case in starts}.values())
    ordinary = typist.completed(starts)
    runs = ordinary + odd_runs(typist, [seen for seen in ordinary if seen.is_usable])
    return _of_fair_size(runs, examples)


def _of_fair_size(runs: list[Observation], examples: list[Observation]) -> list[Observation]:
    """Return the runs, less those whose drawing is tiny, or far larger than any example's."""
    drawn = [each for each in examples if _width(each)]
    if not drawn:
        return runs
    narrowest = min(NARROWEST_DRAWING, *map(_width, drawn))
    widest = MOST_GROWTH * max(map(_width, drawn))
    longest = MOST_GROWTH * max(len(each.case.picture) for each in drawn)
    fair = []
    for seen in runs:
        width = _width(seen)
        if not width or (narrowest <= width <= widest and len(seen.case.picture) <= longest):
            fair.append(seen)
    return fair


def _width(seen: Observation) -> float:
    """Return how many steps across a turtle's drawing is, or 0 if there is none."""
    return box_around(read_picture(seen.case.picture).drawing.shapes).size


def _has_other_input(survey: Survey, name: str, examples: list[Observation]) -> bool:
    """Return whether a call depends on more than its arguments."""
    if any(each.sites or each.case.writes for each in examples):
        return True
    return bool(_data_files(survey, examples) or random_calls(survey.oracle.tree(name)))


def _data_files(survey: Survey, examples: list[Observation]) -> dict[str, str]:
    """Return the text files that the examples come with, or that they and the reference name."""
    assignment = survey.oracle.assignment
    case = examples[0].case
    files = {name: text for each in examples for name, text in each.case.files.items()}
    mentions = survey.oracle.source(case.subject) + case.input_text
    for name in assignment.settings.provided:
        if name in mentions and "/" not in name and not name.endswith(".py"):
            content = assignment.handed_out(name)
            if len(content) < LARGEST_VARIED_FILE and b"\0" not in content:
                files.setdefault(name, decode(content))
    return files
