"""Tell a download's layout from its names. Stop where a guess could merge or invent students."""

import contextlib
from collections import Counter
from pathlib import Path

from autograder.classroom.downloads.layouts import CANVAS, LAYOUTS, PLAIN, Layout, Piece, layout_of
from autograder.classroom.downloads.roster import tidy
from autograder.classroom.downloads.tree import Item, OnDisk, opened
from autograder.errors import KitError


def recognise(items: list[Item], wanted: str, path: Path) -> tuple[str, list[str]]:
    """Return the name of the layout of the download at `path`, and any warning."""
    _check_is_class(items, wanted, path)
    layout, warnings = _likeliest_layout(items, wanted)
    if layout == PLAIN:
        _check_holds_no_download(items)
    return layout, warnings


def _likeliest_layout(items: list[Item], wanted: str) -> tuple[str, list[str]]:
    layouts = [layout_of(item) for item in items]
    counts = Counter(layout for layout in layouts if layout)
    if not counts:
        return PLAIN, []
    examples = {layout: item.name for layout, item in zip(layouts, items, strict=True)}
    [(layout, count), *rivals] = counts.most_common()
    unnamed = layouts.count(None)
    doubt = ""
    if rivals:
        rival, _ = rivals[0]
        doubt = f"{examples[rival]} is named as {rival.name.title()} would"
    elif unnamed >= count:
        doubt = f"{unnamed} of the {len(items)} names are not, such as {examples[None]}"
    elif layout.name == CANVAS:  # names such as CS_115_01_alice.py can pass for its own
        pieces = _pieces(layout, items)
        doubt = _unlike_canvas(pieces)
        stem = wanted.removesuffix(".py").lower()
        if not any(stem in piece.file.lower() for piece in pieces):
            if doubt:
                cure = "If they are from Canvas, add `--layout canvas`."
                return PLAIN, [f"The files' names look like Canvas's, but {doubt}. {cure}"]
            if _has_repeats([piece.user for piece in pieces if piece.file.endswith(".py")]):
                doubt = f"that would give one student several programs, and no file is {wanted}"
    if doubt:
        raise KitError(
            f"The layout is in doubt: {examples[layout]} is named as {layout.name.title()} would, "
            f"but {doubt}. Add `--layout {layout.name}`, or `--layout plain` for a student per "
            "file or folder."
        )
    return layout.name, []


def _pieces(layout: Layout, items: list[Item]) -> list[Piece]:
    return [piece for piece in map(layout.read, items) if piece]


def _has_repeats(values: list[str] | list[tuple[str, str]]) -> bool:
    return len(set(values)) < len(values)


def _unlike_canvas(pieces: list[Piece]) -> str:
    """Return what Canvas would never have done in these names, or ""."""
    files = [piece for piece in pieces if piece.file_id]
    if _has_repeats([(piece.user, piece.file_id) for piece in files]):
        return "two files have the same ids"
    students = {(piece.user, piece.name) for piece in pieces}
    if _has_repeats([user for user, _ in students]):
        return "two names have the same id"
    if any(piece.file_id.startswith("0") for piece in files):
        return "an id starts with 0"
    return ""


def _check_is_class(items: list[Item], wanted: str, path: Path) -> None:
    """Raise KitError for one program beside its helpers, which would pass for a small class."""
    if all(item.name != wanted for item in items) or any(map(layout_of, items)):
        return
    for item in items:
        if item.is_folder and any(child.name == wanted for child in item.children()):
            return
    cure = "Use `racko-kit grade` for one, or name each file after its student."
    raise KitError(f"{path} holds {wanted} itself, so it looks like one submission. {cure}")


def _check_holds_no_download(items: list[Item]) -> None:
    """Raise KitError for a folder or zip of one section, which would pass for one student."""
    for item in items:
        if _holds_download(item):
            raise KitError(
                f"{tidy(item.name)} looks like a whole download, not one student's work. Give it "
                "alone, or put the downloads' files in one folder, or add `--layout plain`."
            )


def _holds_download(item: Item) -> bool:
    if item.is_folder:
        return _is_download(item.children())
    if isinstance(item, OnDisk) and item.name.lower().endswith(".zip") and item.path.is_file():
        with contextlib.suppress(KitError), opened(item.path) as archive:
            return _is_download(archive.children())
    return False


def _is_download(items: list[Item]) -> bool:
    """Return whether most of these are named by one system, for more than one student."""
    for layout in LAYOUTS:
        pieces = _pieces(layout, items)
        students = {(piece.user, piece.name) for piece in pieces}
        if len(pieces) <= len(items) / 2 or len(students) < 2:
            continue
        if layout.name != CANVAS:
            return True
        # One student's lab_1_2_a.py and lab_2_2_b.py would both have the name "lab".
        return len({piece.name for piece in pieces}) > 1 and not _unlike_canvas(pieces)
    return False
