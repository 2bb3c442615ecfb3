"""Derive for the zips a list of the standard library's names that some Pythons lack."""

import importlib.metadata
import json
from functools import cache

from autograder.errors import KitError
from autograder.feedback import stdlib_versions as library
from autograder.feedback import typeshed as stubs

NOTICE = """\
autograder/feedback/library.json lists which versions of Python, on which platforms, have certain
names of the standard library. It holds those facts alone. racko-kit derived them from the stubs of
typeshed (https://github.com/python/typeshed), as published in {source}.

typeshed is by its contributors, under the Apache License 2.0 with parts under the MIT License.
The text of the former is in ../packaging/LICENSE.APACHE.
"""


@cache
def library_files() -> dict[str, bytes]:
    """The list and its credit, by their paths in a zip's copy of the kit."""
    if stubs.folder() is None:
        raise KitError("Building needs typeshed-client. Run: pip install typeshed-client")
    source = f"typeshed-client {importlib.metadata.version('typeshed_client')}"
    modules = {
        name: found for name in stubs.public_modules() if (found := stubs.uneven_names(name))
    }
    data = {"version": library.VERSION, "source": source, "modules": modules}
    return {
        f"autograder/feedback/{library.DATA.name}": json.dumps(data, sort_keys=True).encode(),
        "licences/typeshed/NOTICE": NOTICE.format(source=source).encode(),
    }
