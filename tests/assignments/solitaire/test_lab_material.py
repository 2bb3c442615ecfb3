"""The extra challenges, the worked example, and what the handouts hold."""

import io
import random
import runpy
import sys
import zipfile
from unittest import mock

import pytest
from helpers import ROOT, assignment, kit, reference, run

from autograder.authoring.derived import derive
from autograder.authoring.zips import handout_zip
from autograder.grading.grade import list_tests

FOLDER = ROOT / "reference/solitaire"


@pytest.fixture
def extra(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(FOLDER)
    with mock.patch.dict(sys.modules):
        sys.modules.pop("racko", None)
        return runpy.run_path(str(FOLDER / "racko_extra.py"))


@pytest.mark.parametrize("content", [None, b"", b"lots", b"\xff\xfe\x00", b"-3", b"12.5", b"99\n"])
def test_a_damaged_missing_or_worse_best_score_is_replaced(extra, tmp_path, content):
    if content is not None:
        (tmp_path / "best_score.txt").write_bytes(content)
    extra["record_win"](20)
    extra["record_win"](30)
    assert (tmp_path / "best_score.txt").read_text().strip() == "20"


def test_a_best_score_that_cannot_be_saved(extra, tmp_path, capsys):
    (tmp_path / "best_score.txt").mkdir()
    extra["record_win"](20)
    assert "could not be saved" in capsys.readouterr().out


@pytest.mark.parametrize("players", [1, 2, 3])
def test_computers_finish_their_games(extra, players):
    for seed in range(30):
        random.seed(seed)
        deck = extra["make_deck"]()
        racks = [extra["deal_rack"](deck) for _ in range(players)]
        extra["play"](racks, 0, deck)
        assert sum(rack == sorted(rack) for rack in racks) == 1
        assert len(set(deck).union(*racks)) == len(deck) + 10 * players


def test_with_several_players_the_pile_waits_for_an_empty_deck(extra, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("2\n0\n" * 3 + "0\n"))
    deck = [21, 22, 23, 24]
    turns = extra["play"]([list(range(10, 0, -1)), list(range(20, 10, -1))], 2, deck)
    shown = [line[-2:] for line in capsys.readouterr().out.split("\n") if line[:8] == "Discard:"]
    assert (shown[:3], turns) == (["24", "23", "22"], [2, 1])
    assert sorted([*deck, int(shown[3])]) == [21, 22, 23, 24]


def test_a_persons_win_is_the_best_score(extra, monkeypatch, tmp_path):
    deck = [1, *range(10, 1, -1), 40]  # deals 40, 2, ... 10, and turns up the 1
    monkeypatch.setitem(extra["main"].__globals__, "make_deck", lambda: deck)
    monkeypatch.setattr(sys, "stdin", io.StringIO("4\n1\n2\n0\n1\n1\n"))
    extra["main"]()
    assert (tmp_path / "best_score.txt").read_text().strip() == "1"


def test_the_guessing_game_can_be_won():
    typed = "".join(f"{guess}\n" for guess in [-1, *range(1, 101)])
    game = run(sys.executable, ROOT / "template/solitaire/guess.py", typed=typed)
    secret = game.stdout.count("Too low.") + 1
    assert f"was {secret}.\nYou found it with guess number {secret}." in game.stdout


def test_the_example_games_are_current():
    assert derive(assignment("solitaire")).stale() == []


@pytest.mark.parametrize("name", ["solitaire-design", "solitaire"])
def test_a_handout_has_the_worked_example_and_no_solution(name):
    lab = assignment(name)
    with zipfile.ZipFile(io.BytesIO(handout_zip(lab, list_tests(lab)))) as handout:
        files = {file: handout.read(file) for file in handout.namelist()}
    top = {file for file in files if "/" not in file}
    assert top == {lab.settings.file, "README.md", "check.py", "design-guess.py", "guess.py"}
    own = b"".join(data for file, data in files.items() if "solitaire" in file or file in top)
    solutions = (reference("solitaire") + reference("solitaire-design")).split("\n")
    headers = {line.partition("(")[0] + "(" for line in solutions if line.startswith("def ")}
    for giveaway in headers - {"def main("} | {"random.shuffle(deck"}:
        assert giveaway.encode() not in own


@pytest.mark.once
@pytest.mark.parametrize("name", ["solitaire-design", "solitaire"])
def test_both_zips_pass_the_checks_of_build(name, tmp_path):
    assert kit("build", name, "--out", tmp_path).returncode == 0
