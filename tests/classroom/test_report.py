"""The class report and the tournament's in a browser, made from made-up results."""

import re
from dataclasses import replace

import pytest
from helpers import assignment

from autograder.classroom.common_mistakes import lessons_of
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.final_scores import Rules
from autograder.classroom.marks import read_marks
from autograder.classroom.rows import AFTER_DUE, Part, row_of
from autograder.classroom.summary import ClassSummary
from autograder.classroom.tournament import standings
from autograder.classroom.tournament.round_robin import Shown, Totals, Tournament
from autograder.course.staff_marks import StaffPart
from autograder.results.explanation import Explanation
from autograder.results.sheet import Aspect, Mismatch, Place, Result, ScoreSheet
from autograder.student.match.games import Step
from autograder.student.match.tally import Tally
from autograder.submission.submission import Submission

A = assignment("checkpoint-a")
PARTS = [StaffPart("Why", 5), StaffPart("Style", 10)]
CODE = f"def top(pile):\n    return pile[0]  # {'long ' * 40}\n"
NAMES = [
    "Søren Kjær",
    "Siobhán O\u2019Brien",
    "=" + "Long" * 30,
    *(f"Student {n}" for n in (1, 12, 120)),
]
PHONE, PAPER = {"width": 390, "height": 800}, {"width": 700, "height": 1000}  # A4, less margins


def student(number, name, code=CODE, message=f"Student 12 wrote\n  {'x' * 200}", **failure):
    """Loses 10 points for each of their `number`, in two tests that share a cause."""
    files = {"racko.py": code.encode(), "cards.py": b"SIZE = 10"}
    person = Person(name, f"90{number}00", f"s{number}@example.edu")
    entry = Entry(f"s{number}", [person], label=name, submission=Submission("racko.py", files))
    first = Result(
        "a",
        "1",
        "A",
        50,
        score=50 - 4 * number,
        passed=not number,
        explanation=Explanation(message),
    )
    first.subject, first.mismatch = "top", Mismatch(Aspect.RETURNED, 1, 2)
    first.places = [Place("racko.py", 2, proven=True)] * (number != 2)
    second = Result("b", "2", "B", 50, score=50 - 6 * number, passed=not number, follows="a")
    sheet = ScoreSheet(
        "a", "A", [replace(first, **failure), second], answers={"Why": f"As {number}"}
    )
    return entry, row_of(entry.id, sheet, "")


ROWS = [student(number, name) for number, name in enumerate(NAMES)]
ROWS[-1][1].ran = False


@pytest.fixture
def report(tmp_path, visit):
    def made(marks=None):
        given = read_marks(marks, [entry for entry, _ in ROWS], PARTS, 115)
        book = ClassSummary("A", [Part("a", "A", "A", 100)], ROWS, Rules(PARTS), given)
        (tmp_path / "report.html").write_text(book.as_page(["/long" * 50]), encoding="utf-8")
        return visit(tmp_path / "report.html")

    return made


def listed(page):
    return page.locator(".student bdi").all_inner_texts()


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def brightness(page):
    colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    return int(re.findall(r"\d+", colour)[0])


@pytest.mark.once
def test_search_sort_filter_and_emails(report):
    page = report()
    for words, names in [
        ("soren kjaer", NAMES[:1]),
        ("o'brien", NAMES[1:2]),
        ("Student 12", ["Student 12"]),
        ("s3@example", ["Student 1"]),
        ("pile[0]", NAMES),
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


@pytest.mark.once
def test_losses_add_up_beside_the_marked_line(report):
    page = report()
    page.click("#open")
    page.wait_for_function("document.querySelectorAll('.sum').length === 6")
    for number, box in enumerate(page.locator(".student").all()):
        lost = box.locator("[data-lost]").evaluate_all("all => all.map(e => +e.dataset.lost)")
        assert (sum(lost), box.locator(".sum > b").inner_text()) == (
            15 + 10 * number,
            str(100 - 10 * number),
        )
        marked = box.locator(".proven").all_inner_texts()
        assert ["return pile[0]" in line for line in marked] == [True] * (number not in (0, 2))
        assert "SIZE = 10" in box.inner_text()


@pytest.mark.once
def test_marks_survive_a_reload_and_save_as_the_marks_file(report, tmp_path, write):
    marks = write(tmp_path, {"m": "Name,Why,Mine\nStudent 1,1,kept\nGone,2,"}) / "m"
    page = report(marks)
    assert page.locator(".reply .answer").all_inner_texts()[:2] == ["As 0", "As 1"]
    page.fill(".reply input >> nth=0", "4,5")
    page.keyboard.press("Enter")
    page.keyboard.type("9")
    assert page.locator(".reply :invalid").count() == 1
    page.fill(".reply input >> nth=1", "3/4")
    assert page.locator(".reply :invalid").count() == 1
    page.fill(".reply input >> nth=1", "3")
    assert page.evaluate("[complaint('80%', {points: 0}), complaint('-2', {points: 0})]") == [
        "Give a number.",
        "",
    ], "a part without points has nothing to take a percentage of"
    page.click(".student >> nth=2")
    page.fill(".student [name=Comment]", '- Say "why",\nplease')
    page.reload()
    assert page.inner_text("#progress") == "3 of 6 marked"
    with page.expect_download() as saving:
        page.click("#save")
    saving.value.save_as(marks)
    saved = read_marks(marks, [entry for entry, _ in ROWS], PARTS, 115)
    assert [each.parts.get("Why") for each in saved.students] == [4.5, 3, None, 1, None, None]
    assert saved.students[2].comment == '- Say "why",\nplease'
    assert ("kept" in saved.rows[3], saved.rows[-1][0]) == (True, "Gone")
    assert '"=' not in marks.read_text(encoding="utf-8")

    marks.write_text("Name,Why\nSøren Kjær,2", encoding="utf-8")
    page = report(marks)
    values = page.locator(".reply input").evaluate_all("all => all.map(box => box.value)")
    assert values[:2] == ["2", "3"], "a cell that changed in the file since is the newer"


@pytest.mark.once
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


@pytest.mark.once
def test_the_tournament_on_a_phone_in_the_dark_and_on_paper(tmp_path, visit):
    entries = [Entry(f"{n:02}", [], label=f"Somebody Withalongname {n}") for n in range(60)]
    totals = {entry.id: Totals(Tally(games=2360, wins=1180)) for entry in entries}
    for own in totals.values():
        own.against, own.margins = dict.fromkeys(totals, 1), dict.fromkeys(totals, 1)
    tournament = Tournament(assignment("checkpoint-c"), 0, 20, 1)
    places = standings.ranked(entries, totals, {e.id: e.label for e in entries}, tournament)
    game = Shown(["A", "B"], [Step("Dealt.", {entries[0].label: ["10♠"] * 11})] * 3, "A wins.")
    text = standings.standings_page(places, tournament, game, False, 0)
    (tmp_path / "report.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "report.html")
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.click("#next")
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


@pytest.mark.parametrize("name", ["Zoë Quill", "quillzoe", "anon_aB3xZ"])
def test_an_example_names_nobody(name):
    code = (
        '"""By Zoë Quill, with Bartholomew."""\n'
        "def top(pile):  # bartholomew helped\n"
        "    '''Quill wrote this'''\n"
        '    print("Zoë\'s top # card\\nQuill", max(pile), "z.q@example.edu 20301234")\n'
        "    return quill_tools.first(pile)\n"
    )
    message = 'quill_tools.py, line 2:\n    def top(pile):  # bartholomew helped\nIt printed "Zoë"'
    entry, row = student(1, name, code, message)
    [lesson] = lessons_of([(entry, row)], A, AFTER_DUE)
    shown = lesson.explanation + "".join(text for _, text in lesson.lines)
    assert not re.search("zo|quill|barth|z\\.q|2030", shown, re.I)
    assert [number for number, _ in lesson.lines] == [2, 4, 5]
    assert "top # card" in shown
    assert "max(pile)" in shown


def test_a_test_that_stays_hidden_is_not_projected():
    [lesson] = lessons_of([student(1, "Ann", message="Secret", visibility="hidden")], A, AFTER_DUE)
    assert (lesson.points, "Secret" in lesson.explanation, lesson.lines) == (10, False, [])
