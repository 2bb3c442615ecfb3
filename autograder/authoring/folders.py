"""Read and write a folder as a table of files."""

import re
from collections.abc import Collection
from pathlib import Path

from autograder.course.usage import Files
from autograder.writing import is_kept_copy

LITTER = re.compile(r"\.|#|~\$|(__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|.*(~|\.bak|\.orig))$")


def names_under(root: Path, without: Collection[str] = ()) -> list[str]:
    """Return the names of a folder's files, less what Python and editors leave lying about.

    `without` names files and folders at the top to leave out too.
    """
    names = []
    for path in sorted(root.iterdir()):
        if LITTER.match(path.name) or is_kept_copy(path) or path.name in without:
            continue
        if path.is_file():
            names.append(path.name)
        elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            names += [f"{path.name}/{name}" for name in names_under(path)]
    return names


def files_in(root: Path, without: Collection[str] = ()) -> Files:
    """Return the content of each of `names_under`."""
    return {name: (root / name).read_bytes() for name in names_under(root, without)}


def under(folder: str, files: Files) -> Files:
    """Return the same files, moved into a folder."""
    return {f"{folder}/{name}": content for name, content in files.items()}


def fill_folder(root: Path, files: Files) -> None:
    """Write files into a temporary folder. For a user's own, see `writing.replace_files`."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
