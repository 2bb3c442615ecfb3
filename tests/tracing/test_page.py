"""The trace page, in Chromium."""

import json
from itertools import pairwise

import pytest
from accessibility import serious_faults
from helpers import assignment, edited, failure_of, reference

from autograder.api import Dialogue, Failure
from autograder.results.sheet import Result
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.tracing.annotate import add_evidence
from autograder.tracing.page import write_trace

pytestmark = pytest.mark.once  # starting the browser takes seconds

LAPTOP = {"width": 1366, "height": 650}
PHONE = {"width": 390, "height": 664}
SORTS = """\
def tidy(cards):
    cards.sort()
def check_racko(rack):
    copy = rack[:]
    tidy(rack)
    rack = copy
    return copy == rack
"""
LINKED = """\
from dataclasses import dataclass
class Node:
    __slots__ = ("value", "next")
    def __init__(self, value, next):
        self.value, self.next = value, next
@dataclass
class Tree:
    key: int
    left: object = None
    right: object = None
def check_racko(rack):
    head = None
    for value in range(6):
        head = Node(value, head)
    node = head.next.next.next.next
    root = Tree(50, Tree(30, None, Tree(40)), Tree(70))
    rack.append(rack)
    return rack[9]
"""
MARKUP = "</script><img src=x onerror=alert(1)><!--$data"


@pytest.fixture
def trace(visit, tmp_path):
    def trace(source, check, name="checkpoint-a", file="racko.py"):
        (tmp_path / file).write_text(source, encoding="utf-8")
        with Session(assignment(name), tmp_path / file) as session:
            assert session.load()
            failure = failure_of(check, Student(session))
            add_evidence(failure)
            result = Result("", "1", "A test", 1, explanation=failure, places=failure.places)
            write_trace(result, failure.attempt, failure, tmp_path / "trace.html")
        assert (tmp_path / "trace.html").stat().st_size < 1_000_000
        page = visit(tmp_path / "trace.html")
        page.set_viewport_size(LAPTOP)
        return page

    return trace


def leaves_it(student):
    student.call("check_racko", [5, 1, 7]).expect_unchanged("rack")


def line(page):
    return page.inner_text("[aria-current] > :last-child").strip()


def drawn(page):
    """For each list or object: its names, what is in its boxes, and where it is."""
    return page.evaluate(
        """[...document.querySelectorAll(".thing")].map((thing) => ({
            names: [...thing.querySelectorAll(".name")].map((name) => name.textContent).join(", "),
            items: [...thing.querySelectorAll(".box")].map((box) => box.textContent),
            ...thing.lastChild.getBoundingClientRect().toJSON(),
        }))"""
    )


def lists(page):
    return {thing["names"]: thing["items"] for thing in drawn(page)}


def is_in_view(page, selector):
    """Whether all of it can be seen without scrolling anything."""
    return page.locator(selector).first.evaluate(
        """(element) => {
            const { left, right, top, bottom } = element.getBoundingClientRect();
            const corners = [[left + 2, top + 2], [right - 2, bottom - 2]];
            return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
        }"""
    )


def test_it_opens_at_the_fault_and_steps_by_keyboard(trace):
    page = trace(SORTS, leaves_it)
    assert line(page) == "cards.sort()"
    assert lists(page)["cards, rack in check_racko"] == ["1", "5", "7"]
    assert page.locator(".box.new").all_inner_texts() == ["1", "5"]

    # What a screen reader hears.
    assert "cards.sort()" in page.text_content("#status")
    assert "cards is now a list of 3: 1, 5, 7." in page.text_content("#status")
    heard = page.locator(".thing ol").first.aria_snapshot()
    assert heard == '- list:\n  - listitem: "1"\n  - listitem: "5"\n  - listitem: "7"'

    page.keyboard.press("End")
    assert lists(page) == {"rack, copy": ["5", "1", "7"], "the caller's rack": ["1", "5", "7"]}
    assert "return value = True" in page.inner_text("#variables")
    assert serious_faults(page) == []
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    assert (line(page), lists(page)) == ("copy = rack[:]", {"rack": ["5", "1", "7"]})
    page.keyboard.press("w")
    while page.evaluate("document.activeElement.id") != "back":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert lists(page)["cards, rack in check_racko"] == ["5", "1", "7"]


def test_a_linked_list_and_a_tree_look_like_them(trace):
    page = trace(LINKED, leaves_it)
    by_value = {thing["items"][0]: thing for thing in drawn(page) if thing["names"] != "rack"}
    chain = [by_value[value] for value in "543210"]
    assert [node["names"] for node in chain] == ["head", "", "", "", "node", ""]
    assert all(one["right"] < other["left"] for one, other in pairwise(chain))
    root, left, right, grandchild = (by_value[key] for key in ("50", "30", "70", "40"))
    assert root["bottom"] < left["top"] == right["top"] < grandchild["top"]
    assert left["x"] < root["x"] < right["x"]
    assert left["x"] < grandchild["x"]
    assert page.locator("#arrow-lines path").count() == 5 + 3 + 1  # and the list inside itself
    assert serious_faults(page) == []


def test_what_matters_in_a_game_is_in_view_on_a_laptop_and_a_phone(trace):
    source = edited(reference("checkpoint-a"), "add_card_to_discard(card, discard)", "pass")
    [game] = [each for each in assignment("checkpoint-a").transcripts if each.name == "full-game"]
    page = trace(source, lambda student: student.replay(game))
    assert "line 80 of the output" in page.inner_text("#summary")
    assert page.inner_text("#yours") == "Discard pile: [42, 51, 45]"
    assert page.inner_text("#expected mark") == ", 52"
    assert is_in_view(page, ".thing:has-text('discard')")
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        page.reload()
        for part in ("#summary", "#status", "[aria-current]", "#yours", "#expected", "#running"):
            assert is_in_view(page, part), (size, part)
    assert serious_faults(page) == []
    page.click("#printed")
    assert page.inner_text("#screen mark") == "Discard pile: [42, 51, 45]\n"
    assert page.inner_text("#variables h3 >> nth=0") == "show_table"


def test_a_notebook_is_shown_by_its_cells(trace):
    code = ["SIZE = 10\n", "def check_racko(rack):\n    return rack[SIZE]"]
    cells = [{"cell_type": "markdown", "source": "# Rack-O"}]
    cells += [{"cell_type": "code", "source": source} for source in code]
    page = trace(json.dumps({"cells": cells}), leaves_it, file="racko.ipynb")
    assert "racko.ipynb, cell 3, line 2" in page.inner_text("#summary")
    assert page.inner_text("#file") == "racko.ipynb, cell 3"
    assert "line 2 of cell 3 raises IndexError" in page.inner_text("#status")
    assert "In[" not in page.inner_text("#code")
    assert (page.inner_text("[aria-current] .at"), line(page)) == ("2", "return rack[SIZE]")


def test_endless_recursion_shows_the_innermost_calls(trace):
    page = trace("def check_racko(rack):\n    check_racko(rack)\n", leaves_it)
    page.keyboard.press("End")
    assert page.locator(".frame").count() == 6
    assert "outer calls are not shown" in page.inner_text("#variables")


def test_a_conversation_shows_the_screen_so_far(trace):
    def check(student):
        talk = student.converse()
        for number in range(100):
            talk.type(str(number))
        raise talk.blame(Failure("The total is wrong."), "total:")

    source = 'total = 0\nwhile True:\n    print("Total:", total)\n    total += int(input("? "))\n'
    page = trace(source, check, "solitaire")
    assert page.inner_text("#screen").startswith("Total: 0\n? 0\nTotal: 0\n? 1\n")
    assert page.inner_text("#screen").endswith("Total: 4851\n? 99\nTotal: 4950\n")
    assert page.inner_text("#screen mark") == "Total: 4950\n"
    for _ in range(2):
        page.keyboard.press("ArrowLeft")
    assert "4950" not in page.inner_text("#screen")


def test_student_text_stays_text_and_fits_a_phone(trace):
    source = (
        f"# {MARKUP}\ntext = {{{MARKUP!r}: [{MARKUP!r}] * 50}}\nprint({MARKUP!r} + 'x' * 300, 1)\n"
    )
    page = trace(source, lambda s: s.run().expect_dialogue(Dialogue.parse("2\n")), "solitaire")
    page.set_viewport_size(PHONE)
    page.click("summary")
    for pane in ("#code", "#variables", "#screen", "#verdict", "#yours"):
        assert MARKUP in page.text_content(pane)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for button in ("#first", "#back", "#next", "#last", "#wrong"):
        assert is_in_view(page, button)
        assert page.locator(button).bounding_box()["height"] >= 44
