"""The trace page, in Chromium."""

import pytest
from helpers import student_of

from autograder.api import Dialogue, Failure
from autograder.tracing.annotate import add_evidence
from autograder.tracing.page import write_trace

pytestmark = pytest.mark.once  # starting the browser takes seconds

SORTS = """\
def tidy(cards):
    cards.sort()
def check_racko(rack):
    copy = rack[:]
    print_later = "no"
    tidy(rack)
    return copy == rack
"""
ENDLESS = """\
def check_racko(rack):
    for card in range(2000):
        total = card
    slot = 0
    while slot < len(rack):
        total += rack[slot]
"""
MARKUP = "</script><img src=x onerror=alert(1)><!--$data"


@pytest.fixture
def trace(visit, tmp_path):
    def trace(source, check, name="checkpoint-a"):
        with student_of(source, name) as student:
            with pytest.raises(Failure) as raised:
                check(student)
            add_evidence(raised.value)
            write_trace(raised.value.attempt, raised.value, tmp_path / "trace.html")
        assert (tmp_path / "trace.html").stat().st_size < 1_000_000
        return visit(tmp_path / "trace.html")

    return trace


def leaves_it(student):
    student.call("check_racko", [5, 1, 7]).expect_unchanged("rack")


def line(page):
    return page.inner_text("[aria-current] > :last-child").strip()


def lists(page):
    """By the names above each list, what is in its boxes."""
    things = page.locator(".thing").all()
    return {
        thing.locator("h3").inner_text().split(" ", 2)[2]: thing.locator(
            ".box > div"
        ).all_inner_texts()
        for thing in things
    }


def test_it_opens_at_the_fault_and_steps_by_keyboard(trace):
    page = trace(SORTS, leaves_it)
    assert line(page) == "cards.sort()"
    assert lists(page) == {
        "cards, rack one list, 2 names": ["5", "1", "7"],
        "copy": ["5", "1", "7"],
    }
    page.keyboard.press("ArrowRight")
    assert lists(page)["cards, rack one list, 2 names"] == ["1", "5", "7"]
    assert page.locator(".box > .new").all_inner_texts() == ["1", "5"]
    page.keyboard.press("End")
    assert "return value = False" in page.inner_text("#variables")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    assert (line(page), lists(page)) == ("copy = rack[:]", {"rack": ["5", "1", "7"]})
    page.keyboard.press("w")
    assert line(page) == "cards.sort()"
    while page.evaluate("document.activeElement.id") != "back":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert line(page) == "tidy(rack)"


def test_an_endless_loop_opens_where_it_begins(trace):
    page = trace(ENDLESS, leaves_it)
    assert line(page) == "while slot < len(rack):"
    assert "total = 1999" in page.inner_text("#variables")
    assert "had to be stopped" in page.inner_text("#notes")
    page.keyboard.press("End")
    assert "slot = 0" in page.inner_text("#variables")


def test_endless_recursion_and_a_list_inside_itself(trace):
    page = trace(
        "def check_racko(rack):\n    rack.append(rack)\n    check_racko(rack)\n", leaves_it
    )
    page.keyboard.press("End")
    assert "outer calls are not shown" in page.inner_text("#variables")
    assert lists(page)["rack"][:4] == ["5", "1", "7", "list #1"]


def test_the_fault_is_on_the_page_however_large_the_values(trace):
    source = """\
def check_racko(rack):
    for turn in range(900):
        grid = [[f"{turn} {row} {n}" for n in range(20)] for row in range(1)] * 1
        wide = list(map(str, range(turn * 60, turn * 60 + 60)))
    return rack[turn]
"""
    page = trace(source, leaves_it)
    assert "raises IndexError" in page.inner_text("#status")
    assert "turn = 899" in page.inner_text("#variables")


def test_a_run_too_long_to_follow_opens_at_its_end(trace):
    source = "def check_racko(rack):\n    for n in range(40_000):\n        pass\n    return n\n"
    page = trace(source, lambda student: student.call("check_racko", [1]).expect_returned(True))
    assert line(page) == "return n"
    assert "n = 39999" in page.inner_text("#variables")


def test_a_game_shows_the_screen_so_far(trace):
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
    page.set_viewport_size({"width": 390, "height": 700})
    page.click("summary")
    for pane in ("#code", "#variables", "#screen", "#verdict"):
        assert MARKUP in page.text_content(pane)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for button in page.locator("button").all():
        box = button.bounding_box()
        assert 0 <= box["x"] <= 390 - box["width"]
        assert 0 <= box["y"] <= 700 - box["height"]
        assert box["height"] >= 44
    page.click("#first", timeout=20_000)  # nothing lies over the buttons
    assert page.inner_text("#status").startswith("Step 1 of")
