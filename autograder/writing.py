"""Write a file whole or not at all."""

import os
from pathlib import Path

from autograder.errors import KitError


def write_whole(path: Path, content: str | bytes) -> None:
    """A reader, or an interrupted run, sees either the old file or the complete new one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise KitError(f"Can't write {path}: {error.strerror}. Choose another place.") from None
