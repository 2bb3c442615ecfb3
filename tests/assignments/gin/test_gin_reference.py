"""The reference answers, the handout's five suggestions, and the handout's examples."""

import doctest
import os
import runpy
import subprocess
import sys
from pathlib import Path

import gin
import pytest

ROOT = Path(__file__).resolve().parents[3]
REFERENCE = ROOT / "reference" / "gin" / "my_gin.py"
SUGGESTIONS = sorted((ROOT / "tests" / "data" / "gin" / "suggestions").glob("*.py"))
ANSWERS = runpy.run_path(str(REFERENCE))


def test_build_game_can_be_played_twice():
    game = ANSWERS["build_game"]()
    wins = [game.play(), game.play()]
    assert game.scorecard.wins == wins


@pytest.mark.parametrize(("names", "second"), [(("A", "B"), "B"), (("A", "A"), "A (2)")])
def test_play_match_on_scripted_hands(monkeypatch, capsys, names, second):
    one, two = (gin.Player(name, gin.Strategy()) for name in names)
    win = gin.Win
    script = [win(one, 99), None, win(two, 100), win(two, 60), win(one, 101), win(one, 100)]
    monkeypatch.setattr(gin.Game, "_play_hand", lambda game: script.pop(0))
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert ANSWERS["play_match"](one, two, set_points=2) == {"A": 2, second: 1}
    assert script == []
    printed = capsys.readouterr().out
    for a, b in [(99, 100), (101, 60), (100, 0), (2, 1)]:
        assert f"A: {a}\n{second}: {b}\n" in printed


def test_the_sample_match_repeats_with_its_seed():
    def match(seed, hash_seed):
        paths = {"PYTHONPATH": str(ROOT / "template" / "gin"), "PYTHONHASHSEED": hash_seed}
        command = [sys.executable, REFERENCE, "--seed", seed]
        return subprocess.check_output(command, stdin=subprocess.DEVNULL, env=os.environ | paths)

    assert match("1", "1") == match("1", "2") != match("2", "1")


def lead(new_game, strategy, deals, **options):
    """Points a hand against the default, each deal played from both seats."""
    total = 0
    for seed in range(10_000, 10_000 + deals):
        for seats in ((strategy(), None), (None, strategy())):
            win = new_game(*seats, seed=seed, **options).play()
            total += win.points if win.winner.strategy in seats else -win.points
    return total / (2 * deals)


def test_the_default_ties_with_itself(new_game):
    assert lead(new_game, gin.Strategy, 30) == 0


@pytest.mark.once
def test_the_reference_is_strong(new_game):
    assert lead(new_game, ANSWERS["MyStrategy"], 250) >= 20


def test_the_reference_wins_with_a_double_deck(new_game, double_deck):
    assert lead(new_game, ANSWERS["MyStrategy"], 15, deck=double_deck) > 0


def test_there_are_five_suggestions():
    assert len(SUGGESTIONS) == 5


@pytest.mark.parametrize("path", SUGGESTIONS, ids=lambda path: path.stem)
def test_a_suggestion_is_legal_and_changes_the_outcome(new_game, path):
    assert lead(new_game, runpy.run_path(str(path))["MyStrategy"], 40) != 0


def test_the_handouts_examples_are_true():
    handout = (ROOT / "template" / "gin" / "README.md").read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(handout.replace("```", ""), {}, "README", "", 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)
