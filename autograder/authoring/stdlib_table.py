"""Derive for the zips a table of the standard library's names that some Pythons lack."""

import contextlib
import importlib.metadata
import json
from functools import cache
from pathlib import Path

from autograder import __version__
from autograder.errors import KitError
from autograder.feedback.stdlib_versions import TABLE, TABLE_VERSION, table_of
from autograder.feedback.typeshed import public_modules
from autograder.writing import write_whole

NOTICE = """\
autograder/feedback/library.json lists which versions of Python, on which platforms, have certain
names of the standard library. It holds those facts alone. racko-kit derived them from the stubs of
typeshed (https://github.com/python/typeshed), as published in {source}.

typeshed is by its contributors, under the Apache License 2.0 with parts under the MIT License.
The text of the former is in ../packaging/LICENSE.APACHE.
"""


@cache
def library_files() -> dict[str, bytes]:
    """Return the table and its credit, by their paths in a zip's copy of the kit."""
    source = f"typeshed-client {importlib.metadata.version('typeshed_client')}"
    return {
        f"autograder/feedback/{TABLE.name}": _table(source),
        "licences/typeshed/NOTICE": NOTICE.format(source=source).encode(),
    }


def _table(source: str) -> bytes:
    """Return the table as JSON. Parsing typeshed takes seconds, so it is kept like bytecode."""
    kept = Path(__file__).with_name("__pycache__") / f"{source} for {__version__}.json"
    with contextlib.suppress(OSError):
        return kept.read_bytes()
    modules = {module: table_of(module) for module in public_modules() if table_of(module)}
    table = {"version": TABLE_VERSION, "source": source, "modules": modules}
    content = json.dumps(table, sort_keys=True).encode()
    with contextlib.suppress(KitError):  # the kit may be installed where it can't write
        write_whole(kept, content)
    return content
