"""Students often read a data file once, at the top of their own."""

from helpers import failures

LATE = "def words(): return open('data/words.txt').read().split()\n"
ASSIGNS = "WORDS = open('data/words.txt').read().split()\ndef words(): return WORDS\n"
LOOPS = """
    import pathlib
    WORDS = []
    for path in (pathlib.Path(__file__).parent / "data").iterdir():
        WORDS += path.read_text().split()
    def words(): return WORDS
    """
TESTS = "import calc\ndef test_words(): assert calc.words() == ['tea', 'jam']\n"


def test_it_is_there_by_then_unless_it_is_hidden(lab):
    data = {"data/words__txt": "tea jam", "data/hidden__txt": "tea jam"}
    peeks = ASSIGNS.replace("words.txt", "hidden.txt")
    *right, wrong = lab(LATE, TESTS, **data).grade(ASSIGNS, LOOPS, peeks, explain=False)
    assert [(failures(sheet), sheet.score, sheet.notes) for sheet in right] == [("", 1, [])] * 2
    assert wrong.score == 0
    assert "FileNotFoundError" in wrong.problem


def test_what_the_settings_keep_private_is_never_there(lab):
    course = lab(
        LATE, TESTS, settings={"private": ["data/words.txt"]}, **{"data/words__txt": "tea jam"}
    )
    for sheet in course.grade(LATE, ASSIGNS, explain=False):
        assert (sheet.score, "FileNotFoundError" in failures(sheet)) == (0, True)
