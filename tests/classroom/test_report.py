"""The class report and the tournament's in a browser, made from made-up results."""

import json
import re

import pytest
from accessibility import serious_faults
from classroom.made_up import A, student
from helpers import assignment

from autograder.classroom.applied_marks import APPLIED_MARKS, AppliedMarks
from autograder.classroom.common_mistakes import common_mistakes
from autograder.classroom.downloads.export import Entry
from autograder.classroom.final_scores import ScoringRules
from autograder.classroom.grades import GradedTest
from autograder.classroom.marks import columns_for
from autograder.classroom.report import report_page
from autograder.classroom.summary import ClassSummary
from autograder.classroom.tournament import standings
from autograder.classroom.tournament.round_robin import SampleGame, Totals, Tournament
from autograder.course.settings import StaffPart
from autograder.errors import KitError
from autograder.student.match.games import Step
from autograder.student.match.tally import Tally

pytestmark = pytest.mark.once

PARTS = [StaffPart("Why", 5), StaffPart("Style", 10)]
NAMES = [
    "Søren Kjær",
    "Siobhán O\u2019Brien",
    "=" + "Long" * 30,
    *(f"Student {n}" for n in (1, 12, 120)),
]
PHONE, PAPER = {"width": 390, "height": 800}, {"width": 700, "height": 1000}  # A4, less margins


GRADES = [student(number, name) for number, name in enumerate(NAMES)]
GRADES[-1][1].ran = False


def publish(folder, *marks):
    """Do what a run of `class` does with these marks files, and return each student's marks."""
    applied = AppliedMarks(folder, "lab", [entry for entry, _ in GRADES], PARTS, 115)
    applied.merge(marks)
    students = applied.students(None)
    finals = ScoringRules(PARTS).finals(GRADES, students)
    summary = ClassSummary(
        "A", [GradedTest("a", "A", "A", 100)], GRADES, ScoringRules(PARTS), finals
    )
    notes = {"Warnings": ["/long" * 50]}
    text = report_page(summary, applied, common_mistakes(finals, A), [], notes)
    (folder / "report.html").write_text(text, encoding="utf-8")
    (folder / APPLIED_MARKS).write_text(applied.as_json())
    return students


@pytest.fixture
def report(tmp_path, visit):
    def made(*marks):
        publish(tmp_path, *marks)
        return visit(tmp_path / "report.html")

    return made


@pytest.fixture
def new_tab(browser, tmp_path):
    """Opens the report in one more tab of the same browser."""
    context = browser.new_context(offline=True)
    errors = []

    def opened():
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    context.close()
    assert not errors


def save(page, path):
    with page.expect_download() as saving:
        page.click("#save")
    assert saving.value.suggested_filename == "lab-marks.csv"
    saving.value.save_as(path)
    return path


def mark(page, number, text):
    page.fill(f".reply input >> nth={number}", text)


def wait_for_marks(page, *values):
    """Another tab's typing takes a moment to arrive."""
    shown = "[...document.querySelectorAll('.reply input')].map(box => box.value)"
    page.wait_for_function(f"want => want.every((value, n) => {shown}[n] === value)", arg=values)


def whys(students):
    return [each.parts.get("Why") for each in students[:3]]


def listed(page):
    return page.locator(".student bdi").all_inner_texts()


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def brightness(page):
    colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    return int(re.findall(r"\d+", colour)[0])


def test_search_sort_filter_and_emails(report):
    page = report()
    for words, names in [
        ("soren kjaer", NAMES[:1]),
        ("o'brien", NAMES[1:2]),
        ("Student 12", ["Student 12"]),
        ("s3@example", ["Student 1"]),
        ("pile[0]", [NAMES[2], NAMES[1], NAMES[0], *NAMES[3:]]),
        ("nowhere", []),
    ]:
        page.fill("#search", words)
        assert listed(page) == names
    page.fill("#search", "student 12")
    page.click("#more")
    assert (listed(page)[0], len(listed(page))) == ("Student 12", 6)
    page.fill("#search", "")
    page.select_option("#filter", "broken")
    assert listed(page) == ["Student 120"]
    page.select_option("#filter", "all")
    page.select_option("#sort", "lowest")
    page.fill("#low", "60")
    page.fill("#high", "70")
    assert listed(page) == ["Student 12", "Student 1"]
    page.evaluate("() => { navigator.clipboard.writeText = text => { window.copy = text; }; }")
    page.click("#copy")
    assert page.evaluate("window.copy") == "s4@example.edu, s3@example.edu"


def test_losses_add_up_beside_the_marked_line(report):
    page = report()
    page.click("#open")
    page.wait_for_function("document.querySelectorAll('.sum').length === 6")
    for number in range(len(NAMES)):
        box = page.locator(f".student:has(#student-{number + 1})")
        lost = box.locator("[data-lost]").evaluate_all("all => all.map(e => +e.dataset.lost)")
        assert (sum(lost), box.locator(".sum > b").inner_text()) == (
            15 + 10 * number,
            str(100 - 10 * number),
        )
        marked = box.locator(".proven").all_inner_texts()
        assert ["return pile[0]" in line for line in marked] == [True] * (number not in (0, 2))
        assert "SIZE = 10" in box.inner_text()


def test_the_class_report_on_a_phone_in_the_dark_and_on_paper(report):
    page = report()
    page.set_viewport_size(PHONE)
    page.click("#open")
    page.wait_for_selector(".sum")
    assert (overflow(page), brightness(page)) == (0, 255)
    page.click("#present")
    assert page.evaluate("slides.scrollWidth") <= PHONE["width"]
    assert "5 students lost 150 points" in page.inner_text("#slide")
    page.keyboard.press("Escape")
    page.emulate_media(color_scheme="dark")
    assert brightness(page) < 40
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert (overflow(page), brightness(page)) == (0, 255)
    assert page.locator(".failed").is_visible()
    assert page.evaluate(
        "[...document.querySelectorAll('.code')].every(e => e.scrollHeight <= e.offsetHeight)"
    )


def test_axe_finds_nothing_serious_in_the_class_report(report):
    page = report()
    mark(page, 0, "99")  # which is flagged
    assert serious_faults(page) == []
    page.click("#open")
    page.wait_for_selector(".sum")
    assert serious_faults(page) == []
    page.click("#present")
    assert serious_faults(page) == []


def test_marking_is_one_pass(report, tmp_path):
    page = report()
    assert page.locator(".reply .answer").all_inner_texts()[:2] == ["As 0", "As 1"]
    mark(page, 0, "4,5")
    page.keyboard.press("Tab")
    page.keyboard.type('- Say "why";\n=please')
    page.press(".reply input >> nth=0", "Enter")
    for wrong in ("ok", "500", "3/4"):
        page.keyboard.press("Control+a")
        page.keyboard.type(wrong)
        assert page.inner_text(".reply .problem:visible") == "Give a number from 0 to 5."
        assert page.inner_text("#progress") == "1 of 6 marked"
    save(page, tmp_path / "wrong.csv")
    assert "Why (5) for Siobhán" in page.inner_text("#status")
    mark(page, 1, "60%")

    page.fill("#search", "nowhere")
    page.click(".reply a >> nth=2")
    assert page.evaluate("document.activeElement.id") == "student-3"
    page.fill(".student [name=comment]", "Well done")
    page.reload()
    assert (page.inner_text("#progress"), page.inner_text("#save")) == (
        "2 of 6 marked",
        "Save marks (2)",
    )
    page.locator(".reply").last.scroll_into_view_if_needed()
    saved = save(page, tmp_path / "saved.csv")
    assert page.get_attribute("#save", "class") == ""
    assert "--marks" in page.inner_text("#status")
    assert 0 <= page.locator("#status").bounding_box()["y"] < 100
    assert '"=' not in saved.read_text(encoding="utf-8")

    students = publish(tmp_path, saved)
    assert whys(students) == [4.5, 3, None]
    assert students[0].part_comments == {"Why": '- Say "why";\n=please'}
    assert students[2].comment == "Well done"
    page.reload()
    assert (page.inner_text("#save"), page.inner_text("#status")) == ("Save marks", "")


def test_the_page_and_the_command_read_a_cell_alike(report):
    cells = [
        "7,5",
        " 7.50 ",
        "4/5",
        "4/10",
        "80%",
        "80 %",
        "-0",
        "+2",
        "\u22122",
        "\uff18",
        "1/2/3",
    ]
    cells += ["", "Clear", "pending", "-", "ok", ".5", "5.", "500", "a\r\nb"]
    page = report()
    for column in columns_for([*PARTS, StaffPart("Extra")], 115):
        same = {"limits": column.limits and list(column.limits), "outOf": column.out_of}
        found = page.evaluate(
            "([cells, kind]) => cells.map(c => [tidy(c, kind), advice(tidy(c, kind), kind)])",
            [cells, same],
        )
        assert found == [[column.tidy(c), column.advice(column.tidy(c))] for c in cells]


def test_two_tabs_never_undo_each_other(new_tab, tmp_path):
    publish(tmp_path)
    one, two = new_tab(), new_tab()
    mark(one, 0, "1")
    mark(two, 1, "2")
    wait_for_marks(two, "1", "2")
    mark(two, 0, "3")
    wait_for_marks(one, "3", "2")
    assert whys(publish(tmp_path, save(one, tmp_path / "one.csv"))) == [3, 2, None]


def test_an_old_report_and_a_new_one_never_undo_each_other(new_tab, tmp_path):
    publish(tmp_path)
    old = new_tab()
    mark(old, 0, "1")
    mark(old, 1, "2")
    first = save(old, tmp_path / "first.csv")
    (tmp_path / "other.csv").write_text("ID,Why\n90200,5")
    publish(tmp_path, first, tmp_path / "other.csv")

    new = new_tab()
    wait_for_marks(new, "1", "2", "5")
    mark(new, 0, "4")
    mark(new, 1, "")
    wait_for_marks(old, "4", "", "")
    wait_for_marks(new, "4", "", "5")
    assert whys(publish(tmp_path, save(old, tmp_path / "old.csv"))) == [4, None, 5]
    assert whys(publish(tmp_path, save(new, tmp_path / "new.csv"), first)) == [4, None, 5]

    mark(old, 2, "3")  # where the old report shows nothing of the other marker's 5
    with pytest.raises(KitError, match="'5' in .*other.csv, row 2, but '3'"):
        publish(tmp_path, save(old, tmp_path / "old.csv"))
    new.click("button:text('Use mine')")
    assert whys(publish(tmp_path, save(new, tmp_path / "new.csv"))) == [4, None, 3]


def test_marks_that_the_last_release_kept_in_the_browser_still_open(report, tmp_path):
    (tmp_path / "marks.csv").write_text("ID,Why\n90100,1\n90200,2")
    page = report(tmp_path / "marks.csv")
    kept = {}
    for number, (over, value) in enumerate([("", "4,5"), ("1", "3"), ("", "5")]):
        key = json.dumps([f"90{number}00", NAMES[number], "Why (5)"], ensure_ascii=False)
        kept[key.replace('", "', '","')] = {"value": value, "over": over}
    name = f"racko-kit marks 1 A: Class report {tmp_path / 'report.html'}"
    page.evaluate("([name, text]) => localStorage.setItem(name, text)", [name, json.dumps(kept)])
    page.reload()
    wait_for_marks(page, "4.5", "3", "2")
    assert "5" in page.inner_text(".problem:has(button)")
    page.click("button:text('Keep this')")
    assert page.locator(".problem button").count() == 0
    assert whys(publish(tmp_path, save(page, tmp_path / "saved.csv"))) == [4.5, 3, 2]


def test_the_keyboard_the_printer_and_extra_credit(report, tmp_path):
    lines = "\n".join(f"Line {number}" for number in range(9))
    (tmp_path / "m.csv").write_text(f'ID,Override,Comment\n90100,120,"{lines}"')
    page = report(tmp_path / "m.csv")
    page.press("button:text('List these students')", "Enter")
    focused = page.locator(".student > summary:focus").bounding_box()
    bar = page.locator("nav").bounding_box()
    assert bar["y"] + bar["height"] <= focused["y"] < page.viewport_size["height"]
    page.click("#student-2")
    assert page.inner_text(".sum .soft") == "5 more than the full 115"
    page.emulate_media(media="print")
    assert lines in page.locator(".student .paper:visible").all_inner_texts()


def test_the_tournament_on_a_phone_in_the_dark_and_on_paper(tmp_path, visit):
    entries = [Entry(f"{n:02}", [], label=f"Somebody Withalongname {n}") for n in range(60)]
    totals = {entry.id: Totals(Tally(games=2360, wins=1180)) for entry in entries}
    for own in totals.values():
        own.against, own.margins = dict.fromkeys(totals, 1), dict.fromkeys(totals, 1)
    tournament = Tournament(assignment("checkpoint-c"), 0, 20, 1)
    places = standings.ranked(entries, totals, {e.id: e.label for e in entries}, tournament)
    game = SampleGame(["A", "B"], [Step("Dealt.", {entries[0].label: ["10♠"] * 11})] * 3, "A wins.")
    text = standings.standings_page(places, tournament, game, False, 0)
    (tmp_path / "report.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "report.html")
    page.set_viewport_size(PHONE)
    page.click("#next")
    assert serious_faults(page) == []
    page.emulate_media(color_scheme="dark")
    assert (overflow(page), page.inner_text("#at")) == (0, "Move 1 of 2")
    assert brightness(page) < 40
    cards = [card.bounding_box() for card in page.locator(".card:visible").all()]
    assert len({card["y"] for card in cards}) == 1
    assert cards[0]["height"] < 45, "no card's text is broken over two lines"
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    last = page.locator("#grid td").last.bounding_box()
    assert (overflow(page), brightness(page)) == (0, 255)
    assert last["x"] + last["width"] <= PAPER["width"]
