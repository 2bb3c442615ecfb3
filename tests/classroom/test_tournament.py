"""`racko-kit tournament`, and its report in a browser."""

import contextlib
import os
import re
import shutil
import signal
import sys
from itertools import combinations

import pytest
from helpers import assignment, kit, kit_here

from autograder.classroom.downloads.export import Entry
from autograder.classroom.tournament import round_robin, standings
from autograder.classroom.tournament.round_robin import HOSTS, Totals, Tournament, pairings
from autograder.cli import main
from autograder.errors import MachineFault, Ungradable
from autograder.student import session
from autograder.student.match.tally import Tally

MARKUP = "<b id=mine>=Annika"
CRASH = "class CyrilError(Exception): pass\ndef pick():\n    raise CyrilError('by Cyril')"
ENTRIES = {
    f"{MARKUP}.py": "def pick():\n    return 20",
    "=Bodhi.py": "import random\ndef pick():\n    return random.randint(1, 9)",
    "Cyril.py": CRASH,
    "Delphine.py": "def pick(:  # Delphine",
    "Evander/Evander.pdf": "%PDF",
}


@pytest.fixture(scope="module")
def play(tmp_path_factory, course, write):
    def played(*flags, entries=ENTRIES, name="class", cwd=course, status=0):
        folder = tmp_path_factory.mktemp("tournament")
        export, out = write(folder / name, entries), folder / "out"
        done = kit("tournament", "tiny", export, "--out", out, "--deals", 4, *flags, cwd=cwd)
        assert done.returncode == status, done.stderr
        return out

    return played


@pytest.fixture(scope="module")
def out(play):
    return play("--jobs", 3)


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("[!.]*")}


def test_standings_and_forfeits(out, rows):
    table = rows(out / "standings.csv")
    assert [(r["Rank"], r["Name"], r["Games"], r["Wins"], r["Forfeits"]) for r in table] == [
        ("1", MARKUP, "32", "32", "0"),
        ("2", "'=Bodhi", "32", "24", "0"),
        ("3", "Cyril", "32", "16", "16"),
        ("4", "Delphine", "32", "0", "32"),
        ("4", "Evander", "32", "0", "32"),
    ]
    assert [row["Points per game"] for row in table[2:]] == ["0", "-50", "-50"]
    assert float(table[0]["95% low"]) < float(table[0]["Points per game"])
    assert (table[2]["95% low"], table[2]["95% high"]) == ("0", "0"), "forfeits involve no luck"
    for row, reason in zip(table[2:], ["by Cyril", "line 1", "a PDF"], strict=True):
        assert reason in row["Reason"]


def test_the_points_interval_is_from_the_luck_within_pairings():
    totals = Totals()
    totals.add("a", Tally(games=4, deals=2, points=1 + 3, squares=1 + 9), False)
    totals.add("b", Tally(games=4, deals=2, points=100 + 100, squares=2 * 100**2), False)
    # The first pairing's deals have variance 2, so its total has variance 4. The second has none.
    assert totals.points_interval(2) == pytest.approx(((204 - 1.96 * 2) / 8, (204 + 1.96 * 2) / 8))


@pytest.mark.once
def test_the_files_depend_on_neither_cores_nor_zipping(out, play):
    assert contents(play("--jobs", 1, name="class.zip")) == contents(out)


@pytest.mark.once
def test_the_deals_depend_on_seed_and_secret(play, course, tmp_path):
    def table(*flags, **options):
        pair = dict(list(ENTRIES.items())[:2])
        return contents(play(*flags, entries=pair, **options))["standings.csv"]

    other = shutil.copytree(course, tmp_path / "course")
    (other / "autograder/assignments/tiny/secret.txt").write_text("another phrase")
    assert len({table(), table("--seed", 1), table(cwd=other)}) == 3


@pytest.mark.once
def test_pseudonyms_leave_real_names_to_the_key(out, play, rows):
    disguised = play("--pseudonyms")
    files = contents(disguised)
    for name in ("Annika", "Bodhi", "Cyril", "Delphine", "Evander"):
        assert [file for file, text in files.items() if name in text] == ["key.csv"]
    real = {row["Pseudonym"]: row["Name"] for row in rows(disguised / "key.csv")}
    assert all(pseudonym in files["report.html"] for pseudonym in real)
    points = {real[r["Name"]]: r["Points per game"] for r in rows(disguised / "standings.csv")}
    assert points == {r["Name"]: r["Points per game"] for r in rows(out / "standings.csv")}


@pytest.mark.once
def test_each_forfeit_has_its_own_reason(play, visit):
    moody = (
        "import random\ndef pick():\n    return [1 // random.randint(0, 1)][random.randint(0, 1)]"
    )
    entries = {"moody.py": moody, "same.py": "def pick():\n    return 1"}
    page = visit(play("--deals", 8, entries=entries) / "report.html")
    forfeited = int(re.search(r"forfeited (\d+)", page.inner_text(".forfeits"))[1])
    reasons = dict(re.findall(r"(.+) in (\d+) game", page.inner_text(".forfeits")))
    assert {"Crash with ZeroDivisionError", "Crash with IndexError"} <= set(reasons)
    assert sum(map(int, reasons.values())) == forfeited


def test_a_draw_is_not_coloured_as_a_defeat():
    entries = [Entry(id, []) for id in "ab"]
    totals = {a: Totals(Tally(2, draws=2), {b: 0}, margins={b: 0}) for a, b in ("ab", "ba")}
    tournament = Tournament(assignment("checkpoint-c"), 0, 1, 1)
    places = standings.ranked(entries, totals, {"a": "a", "b": "b"}, tournament)
    page = standings.standings_page(places, tournament, None, False, 0)
    assert re.findall(r'<td class="(\w+)" style="--lead', page) == ["level", "level"]


@pytest.mark.parametrize(
    ("failing", "error", "status"),
    [
        ([1], Ungradable("Killed.", "Python stopped"), 0),
        ([1], MachineFault("No worker."), 0),
        (range(1, 99), MachineFault("No worker."), 2),
        (range(2, 99), Ungradable("Killed.", "Python stopped"), 2),
    ],
    ids=["killed once", "slow once", "never starts", "killed after admission"],
)
@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in reaches others only by a fork")
def test_nobody_forfeits_for_the_machine(
    tmp_path, course, write, rows, monkeypatch, failing, error, status
):
    def load(worker):
        if "unlucky" in worker.submission.source():
            with (tmp_path / "loads").open("a") as file:
                file.write("x")
            if (tmp_path / "loads").stat().st_size in failing:
                raise error
        return real(worker)

    real = session.load
    monkeypatch.setattr(session, "load", load)
    monkeypatch.chdir(course)
    files = {f"{name}.py": f"def pick():\n    return 1  # {name}" for name in ("a", "b", "unlucky")}
    export = write(tmp_path / "class", files)
    assert (
        main(["tournament", "tiny", str(export), "--out", str(tmp_path), "--deals", "1"]) == status
    )
    table = {row["Name"]: row for row in rows(tmp_path / "standings.csv")}
    assert (table["unlucky"]["Forfeits"], table["unlucky"]["Games"]) == (
        "0",
        "0" if status else "4",
    )
    assert table["a"]["Games"] == ("2" if status else "4")
    assert (table["a"]["Rank"] == "") == (status == 2)


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in reaches others only by a fork")
def test_a_killed_game_is_played_again(tmp_path, course, write, rows, monkeypatch):
    def play_deals(*args):
        with contextlib.suppress(FileExistsError):
            (tmp_path / "killed").touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*args)

    real = round_robin.play_deals
    monkeypatch.setattr(round_robin, "play_deals", play_deals)
    export = write(tmp_path / "class", dict(list(ENTRIES.items())[:2]))
    done = kit_here("tournament", "tiny", export, "--out", tmp_path, "--deals", 1, cwd=course)
    assert (done.returncode, (tmp_path / "killed").exists()) == (0, True)
    table = rows(tmp_path / "standings.csv")
    assert [(row["Games"], row["Forfeits"]) for row in table] == [("2", "0")] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in reaches others only by a fork")
def test_a_forfeit_after_the_guard_refused_something_is_held(
    tmp_path, course, write, rows, monkeypatch
):
    monkeypatch.setattr(session.Session, "refusals", lambda self: ["It was refused."])
    export = write(tmp_path / "class", {"a.py": CRASH, "b.py": "def pick():\n    return 1"})
    done = kit_here("tournament", "tiny", export, "--out", tmp_path, "--deals", 1, cwd=course)
    assert (done.returncode, "a.py is held" in done.stderr) == (2, True)
    assert {(row["Rank"], row["Forfeits"]) for row in rows(tmp_path / "standings.csv")} == {
        ("", "0")
    }


@pytest.mark.once
def test_a_broken_referee_is_loud(play, rows):
    entries = {**dict(list(ENTRIES.items())[:2]), "text.py": "def pick():\n    return 'one'"}
    broken = play(entries=entries, status=2)
    assert sorted(row["Games"] for row in rows(broken / "standings.csv")) == ["0", "8", "8"]
    assert "not final" in contents(broken)["report.html"]


@pytest.mark.once
def test_the_report(out, visit):
    page = visit(out / "report.html")
    assert page.locator("#standings bdi").all_inner_texts()[:2] == [MARKUP, "=Bodhi"]
    assert page.locator("#mine").count() == 0
    grid = [row.locator("td").all_inner_texts() for row in page.locator("#grid tbody tr").all()]
    assert grid[2] == ["-50", "-50", "", "+50", "+50"]
    assert grid[3] == ["-50", "-50", "-50", "", "-50"]
    page.click(".forfeit summary")
    assert "by Cyril" in page.inner_text(".forfeit pre:visible")


@pytest.mark.once
def test_a_racko_game_can_be_stepped_through(tmp_path, write, rows, visit):
    package = assignment("checkpoint-c").package
    entries = {name: (package / name).read_bytes() for name in ("slot_rule.py", "random_player.py")}
    export = write(tmp_path / "class", entries)
    assert (
        kit("tournament", "checkpoint-c", export, "--out", tmp_path, "--deals", 2).returncode == 0
    )
    first = rows(tmp_path / "standings.csv")[0]
    # Wilson's interval for 4 wins in 4 games.
    assert (first["Name"], first["Win rate"], first["95% low"]) == ("slot_rule", "1", "0.5101")
    page = visit(tmp_path / "report.html")
    page.click("#back")
    assert "dealt" in page.inner_text(".step:visible")
    page.click("#next")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert "Turn 2" in page.inner_text(".step:visible")
    page.press("#move", "End")
    page.click("#next")
    assert "slot_rule wins." in page.inner_text(".step:visible")
    rack = page.locator(".step:visible .row:has-text('slot_rule') .card").all_inner_texts()
    assert len(rack) == 10
    assert rack == sorted(rack, key=int)


@pytest.mark.parametrize(
    ("name", "said"), [("checkpoint-a", "has no game.py"), ("checkpoint-c", "two entries or more")]
)
def test_a_wrong_call_gets_one_line(tmp_path, write, name, said):
    done = kit("tournament", name, write(tmp_path, {"a.py": "x = 1"}), "--out", tmp_path / "out")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert said in done.stderr


@pytest.mark.parametrize("size", [2, 6, 7, 13, 40])
def test_every_pair_meets_once_with_few_workers_warm(size):
    ids = [f"{number:02}" for number in range(size)]
    pairs = [(one.id, other.id) for one, other in pairings([Entry(id, []) for id in ids[::-1]])]
    assert sorted(pairs) == list(combinations(ids, 2))
    for start in range(0, len(pairs), 5):  # a batch may begin anywhere
        batch = pairs[start : start + 100]
        for now in range(len(batch)):
            warm = set().union(*batch[: now + 1]) & set().union(*batch[now:])
            assert len(warm) <= 3 * HOSTS
