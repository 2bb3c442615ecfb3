"""The one rule about which of an assignment's tests, files and transcripts are private.

A test is *hidden* if students don't see its result when they submit. A file is *private* if they
never get it: its name says so, the settings list it, or only hidden tests use it.

A name says so if it contains "hidden" or "secret". *Ordinary* tests are an instructor's own
unittest, pytest or doctest files, which `settings.tests` lists. A *stage* is the sandbox that runs
those of one visibility (ordinary/baseline.py).
"""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.course.file_patterns import PRIVATE_WORD
from autograder.course.settings import Settings
from autograder.course.usage import Files, UsageGraph


def has_private_name(name: str) -> bool:
    """Return whether the name of a file or a transcript says to keep it from students."""
    return bool(PRIVATE_WORD.search(name))


def is_private(name: str, settings: Settings) -> bool:
    """Return whether a file of the assignment's folder is private, whichever tests use it."""
    return name in settings.private or has_private_name(_own_part(name, settings))


def visibility(stated: str | None, file: str, settings: Settings, is_ordinary: bool = True) -> str:
    """Return when students see a test's result, given its @visibility (if any) and its file.

    On an ordinary test, "hidden" means never, as in gradescope-utils. On one that was written for
    the kit's `student` fixture, it means whatever `show_hidden` says.
    """
    if stated is None:
        is_hidden = "hidden" in _own_part(file, settings).lower()
        return settings.show_hidden if is_hidden else "visible"
    if stated == "hidden" and not is_ordinary:
        return settings.show_hidden
    return stated


def files_for_stage(
    files: Files,
    settings: Settings,
    later: Collection[str],
    shown: Collection[str],
    unused: set[str],
) -> Files:
    """Return the files for a sandbox whose output students see, at once or after a date.

    `shown` are the visibilities that it runs, `later` has pytest's ids of all other tests, and
    `unused` are test files that never run there. Every line keeps its number.
    """
    if list(shown) == ["visible"]:
        return files_for_students(files, settings, later)
    graph = _graph(files, settings)
    graph.shown = shown
    private = {name for name in files if is_private(name, settings)}
    return graph.without(later, unused, on_demand=private - graph.test_files)


def files_for_students(files: Files, settings: Settings, hidden: Collection[str]) -> Files:
    """Return the part of an assignment's files that may go into the handout.

    It lacks the hidden tests, the private files, the test files that can't run without one of
    those, and whatever only they use.
    """
    graph = _graph(files, settings)
    withheld = {name for name in files if is_private(name, settings)}
    # Tests that were written for the kit may name a private file that they can do without.
    was_brought_in = bool(settings.tests)
    if was_brought_in:
        while dependants := graph.files_that_need(hidden, withheld):
            withheld |= dependants
    return graph.without(hidden, withheld)


def data_shared_with_hidden(files: Files, settings: Settings, hidden: Collection[str]) -> list[str]:
    """Return the tables and data files that students get, although hidden tests use them too."""
    withheld = files.keys() - files_for_students(files, settings, hidden).keys()
    return _graph(files, settings).shared_data(hidden, withheld)


def _graph(files: Files, settings: Settings) -> UsageGraph:
    tests = settings.tests or [name for name in files if re.fullmatch(r"test_[^/]*\.py", name)]
    return UsageGraph(files, set(tests) & set(files), always_used=settings.provided)


def _own_part(name: str, settings: Settings) -> str:
    """Return a file's name less the part that it takes from the program that it tests.

    test_hidden_word.py is an ordinary name for the tests of hidden_word.py.
    """
    for file in settings.files:
        module = file.removesuffix(".py").replace("/", ".")
        if name.startswith(f"examples/{module}.") and name in settings.tests:
            return ""  # made from a docstring, and named after its function
        stem = PurePosixPath(file).stem
        is_test = name in settings.tests or name.startswith("test_")
        if is_test and not PRIVATE_WORD.fullmatch(stem):
            # Only as a whole word, with no letter or digit on either side.
            name = re.sub(rf"(?<![^\W_]){re.escape(stem)}(?![^\W_])", "", name, count=1)
    return name
