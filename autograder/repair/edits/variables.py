"""Edits that mend one mistake with a variable, in all the places where it was made."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from autograder.repair.advice import Advice
from autograder.repair.edits.kinds import of_site
from autograder.repair.edits.site import Site, is_stored
from autograder.repair.program import Edit


@of_site
def rename_unknown_name(site: Site) -> Iterator[Edit]:
    """Yield edits that replace every use of a name that has no value here."""
    for name, uses in _unknown_names(site).items():
        if len(uses) == 1:
            continue  # expressions.py has those
        spans = sorted(map(site.source.span, uses))
        start = spans[0][0]
        end = spans[-1][1]
        line = min(use.lineno for use in uses)
        for other in [*site.spelt_like(name), *site.variables]:
            text = re.sub(rf"(?<![\w.'\"]){name}\b", other, site.source.text[start:end])
            yield Edit(0, start, end, text, 1.25, line, site.body[0].lineno, Advice.NAME)


@of_site
def rename_parameter(site: Site) -> Iterator[Edit]:
    """Yield edits that give a parameter a name which is used but has no value."""
    if not (site.is_function and site.body):
        return
    needs = site.body[0].lineno
    for name in _unknown_names(site):
        for parameter in site.scope.args.args:
            start, _ = site.source.span(parameter)
            end = start + len(parameter.arg)
            yield Edit(0, start, end, name, 2.25, parameter.lineno, needs, Advice.NAME)


@of_site
def replace_leftover_loop_variable(site: Site) -> Iterator[Edit]:
    """Yield edits that replace a loop's variable, used after its loop, by one that it assigns."""
    for loop in site.statements:
        if not (isinstance(loop, ast.For) and isinstance(loop.target, ast.Name)):
            continue
        same = [name for name in site.names if name.id == loop.target.id]
        later = [name for name in same if name.lineno > (loop.end_lineno or 0)]
        uses = list(takewhile(lambda name: not is_stored(name), later))
        if len(uses) < 2:
            continue  # expressions.py has those
        spans = sorted(map(site.source.span, uses))
        between = [site.source.text[end:start] for (_, end), (start, _) in pairwise(spans)]
        stored = [name for name in site.names if is_stored(name) and loop in site.ancestors(name)]
        start = spans[0][0]
        end = spans[-1][1]
        for other in dict.fromkeys(name.id for name in stored):
            text = other.join(["", *between, ""])
            yield Edit(0, start, end, text, 2.25, uses[0].lineno, loop.lineno, Advice.AFTER_LOOP)


@of_site
def unshare_default(site: Site) -> Iterator[Edit]:
    """Yield edits that make a default list or the like afresh in each call."""
    if not (site.is_function and site.body):
        return
    signature = site.scope.args
    first = site.body[0]
    positional = zip(reversed(signature.args), reversed(signature.defaults), strict=False)
    by_keyword = zip(signature.kwonlyargs, signature.kw_defaults, strict=True)
    for parameter, default in [*positional, *by_keyword]:
        if isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call):
            start, default_end = site.source.span(default)
            end, _ = site.source.span(first)
            name = parameter.arg
            fresh = f"{name} = {site.text(default)} if {name} is None else {name}"
            text = "None" + site.source.text[default_end:end] + fresh + site.separator_at(first)
            yield Edit(0, start, end, text, 0.5, default.lineno, first.lineno, Advice.DEFAULT)


def _unknown_names(site: Site) -> dict[str, list[ast.Name]]:
    """Return the uses of each name that has no value here."""
    uses: dict[str, list[ast.Name]] = {}
    for name in site.names:
        if site.is_unknown(name):
            uses.setdefault(name.id, []).append(name)
    return uses
