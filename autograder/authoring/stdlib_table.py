"""Derive for the zips a table of the standard library's names that some Pythons lack."""

import importlib.metadata
import json
from functools import cache

from autograder.feedback.stdlib_versions import TABLE, TABLE_VERSION, table_of
from autograder.feedback.typeshed import public_modules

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
    modules = {module: table_of(module) for module in public_modules() if table_of(module)}
    table = {"version": TABLE_VERSION, "source": source, "modules": modules}
    return {
        f"autograder/feedback/{TABLE.name}": json.dumps(table, sort_keys=True).encode(),
        "licences/typeshed/NOTICE": NOTICE.format(source=source).encode(),
    }
