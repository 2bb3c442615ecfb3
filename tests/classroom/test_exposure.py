"""Where student code could reach the user's files, a class is run only with consent."""

import io
import sys

import pytest
from helpers import assignment

from autograder.classroom.exposure import check_exposure
from autograder.errors import KitError
from autograder.sandbox import scratch


@pytest.fixture
def check(monkeypatch):
    """check(typed, at_terminal, consented) on a machine with no layer."""
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,seccomp")
    monkeypatch.setattr(scratch, "is_root", lambda: False)

    def run(typed, at_terminal=True, consented=False):
        keyboard = io.StringIO(typed)
        keyboard.isatty = lambda: at_terminal
        monkeypatch.setattr(sys, "stdin", keyboard)
        return check_exposure(assignment("checkpoint-a"), consented)

    return run


@pytest.mark.parametrize(("typed", "at_terminal"), [("\n", True), ("", True), ("y\n", False)])
def test_without_consent_it_explains_and_stops(check, capsys, typed, at_terminal):
    with pytest.raises(KitError, match="--allow-unconfined"):
        check(typed, at_terminal)
    assert "careless" in capsys.readouterr().err


def test_a_yes_or_the_flag_goes_on_with_a_warning(check):
    [warning] = check(" Y\n")
    assert check("", at_terminal=False, consented=True) == [warning]


def test_a_user_id_of_its_own_needs_no_consent(monkeypatch, capsys):
    if not scratch.is_root():
        pytest.skip("only root can become another user")
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,seccomp")
    assert len(check_exposure(assignment("checkpoint-a"), consented=False)) == 1
    assert not capsys.readouterr().err
