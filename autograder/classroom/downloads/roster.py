"""Who handed in what, from a Gradescope export's submission_metadata.yml."""

import base64
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from autograder.errors import KitError
from autograder.results.views.words import printable
from autograder.submission.uploads import Upload

METADATA = "submission_metadata.yml"
BULKY = {"history", "results"}
JOINERS = "\u200c\u200d"  # invisible, but part of many Persian and Indian names


@dataclass(frozen=True)
class Person:
    name: str
    id: str = ""
    email: str = ""


@dataclass(frozen=True)
class Listing:
    people: list[Person]
    submitted: str = ""


def read_roster(upload: Upload) -> dict[str, Listing]:
    """Each submission's folder name, with its listing."""
    try:
        with upload.open() as file:
            events = yaml.parse(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            top = next(event for event in events if isinstance(event, yaml.NodeEvent))
            folders = _value(top, events, {})
        return {folder: _listing(table) for folder, table in folders.items()}
    except Exception as error:  # from the zip, from the YAML, or from its shape
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        cure = "Download the export again, or delete that file to go by folder names."
        raise KitError(f"The export's {METADATA} is damaged{where}. {cure}") from None


def tidy(text: object) -> str:
    """One line, with accents composed and control characters spelt out."""
    line = " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else ""
    return "".join(c if c in JOINERS else printable(c) for c in line[:200])


def _listing(table: Any) -> Listing:
    table = table if isinstance(table, dict) else {}
    people = []
    for who in table.get("submitters") or []:
        if isinstance(who, dict):
            name, sid, email = (tidy(who.get(key)) for key in ("name", "sid", "email"))
            if name or sid or email:
                people.append(Person(name or email or sid, sid, email))
    return Listing(people, tidy(table.get("created_at")))


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """Plain text, lists and tables, whatever their Ruby tags say.

    A loader would hold every student's history at once, and read the id 0123 as octal.
    """
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(str(event.anchor))
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = "" if not event.style and event.value in ("~", "null") else event.value
        if (event.tag or "").endswith("binary"):
            value = base64.b64decode(value).decode(errors="replace")
    elif isinstance(event, yaml.SequenceStartEvent):
        value = list(_members(events, anchors))
    else:
        members = _members(events, anchors)
        pairs = ((str(key).lstrip(":"), next(members)) for key in members)
        value = {key: member for key, member in pairs if key not in BULKY}
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _members(events: Iterator[Any], anchors: dict[str, Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield _value(event, events, anchors)
