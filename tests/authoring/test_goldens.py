"""cases.toml is brought up to date with all that a person wrote in it."""

import pytest
import tomli

from autograder.authoring.goldens import cases_toml
from autograder.course.transcripts import Entry


def test_comments_and_layout_stay_where_they_were():
    text = "[a]\ntitle = 'A'  # mine\n{}\n# About b.\n[b]\ntitle = 'B'\n{}"
    entries = {"a": Entry("A", status=2, asks_at=[8]), "b": Entry("B")}
    updated = cases_toml(entries, text.format("", "status = 1\n"))
    assert updated == text.format("status = 2\nasks_at = [8]\n", "")
    assert cases_toml(entries, updated) == updated


@pytest.mark.parametrize("text", ["", "[a]\ntitle = 'A'", "a = {title = 'A'}", "a.title = 'A'"])
def test_any_way_to_write_a_table_is_updated(text):
    entries = {"a": Entry("A", asks_at=[8]), "b": Entry("B", ["-n"], hidden=True)}
    assert tomli.loads(cases_toml(entries, text)) == {
        "a": {"title": "A", "asks_at": [8]},
        "b": {"title": "B", "args": ["-n"], "hidden": True},
    }
