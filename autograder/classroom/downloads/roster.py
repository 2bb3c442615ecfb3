"""Read who handed in what from a Gradescope export's submission_metadata.yml."""

import base64
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from autograder.classroom.downloads.tree import Item
from autograder.errors import KitError, Ungradable
from autograder.results.views.words import printable

METADATA = "submission_metadata.yml"
BULKY_KEYS = {"history", "results"}
MAX_NAME_LENGTH = 200
JOINERS = "\u200c\u200d"  # invisible, but part of many Persian and Indian names


@dataclass(frozen=True)
class Person:
    """A student or group, as a download names them."""

    name: str
    id: str = ""
    email: str = ""


@dataclass(frozen=True)
class Listing:
    """Who made one submission, and when."""

    people: list[Person]
    submitted: str = ""


def read_roster(item: Item) -> dict[str, Listing]:
    """Return each submission's listing, by the name of its folder."""
    try:
        upload = next(item.as_file(METADATA))
    except Ungradable:
        raise KitError(f"The export's {METADATA} is a link. Put the file itself there.") from None
    try:
        with upload.open() as file:
            # Events, since a loader would hold every student's history at once, refuse Ruby's
            # tags, and read the id 0123 as octal.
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
    """Return text as one short line, with accents composed and control characters spelt out."""
    if not isinstance(text, str):
        return ""
    line = " ".join(unicodedata.normalize("NFC", text).split())[:MAX_NAME_LENGTH]
    return "".join(each if each in JOINERS else printable(each) for each in line)


def _listing(table: Any) -> Listing:
    if not isinstance(table, dict):
        return Listing([])
    people = []
    for submitter in table.get("submitters") or []:
        if not isinstance(submitter, dict):
            continue
        name = tidy(submitter.get("name"))
        school_id = tidy(submitter.get("sid"))
        email = tidy(submitter.get("email"))
        if name or school_id or email:
            people.append(Person(name or email or school_id, school_id, email))
    return Listing(people, tidy(table.get("created_at")))


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """Return the text, list or table that starts at `event`, taking the rest from `events`."""
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(str(event.anchor))
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = _text(event)
    elif isinstance(event, yaml.SequenceStartEvent):
        value = list(_members(events, anchors))
    else:
        value = _table(_members(events, anchors))
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _text(event: yaml.ScalarEvent) -> str:
    if (event.tag or "").endswith("binary"):
        return base64.b64decode(event.value).decode(errors="replace")
    if not event.style and event.value in ("~", "null"):
        return ""
    return str(event.value)


def _table(keys_and_values: Iterator[Any]) -> dict[str, Any]:
    table = {}
    for key in keys_and_values:
        value = next(keys_and_values)
        name = str(key).lstrip(":")  # Ruby writes its symbols as :name
        if name not in BULKY_KEYS:
            table[name] = value
    return table


def _members(events: Iterator[Any], anchors: dict[str, Any]) -> Iterator[Any]:
    """Yield the values of a list or table, up to its end."""
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            return
        yield _value(event, events, anchors)
