"""Keeping the score of a match, with a game that does only what it is told."""

from types import SimpleNamespace

from autograder.api import Forfeit, GameResult, Seat, play_deals
from autograder.student.match.games import GIVE_UP_AFTER


class Scripted(Seat):
    def begin(self, seed):
        pass

    def ask(self, function, *args, driver=None):
        return None


def match(play, deals, **options):
    game = SimpleNamespace(FORFEIT_POINTS=10, MAX_TURNS=9, play=lambda seats, *_: play(seats))
    return play_deals(game, [Scripted("a"), Scripted("b")], "deals", deals, **options)


def test_each_deal_is_played_from_both_seats():
    for tally in match(lambda seats: GameResult(seats[0], points=3, turns=2), 4):
        assert (tally.games, tally.wins, tally.points, tally.squares) == (8, 4, 0, 0)


def test_a_seat_that_keeps_forfeiting_is_not_asked_again():
    played = []

    def play(seats):
        played.append(seats)
        raise Forfeit(next(seat for seat in seats if seat.name == "a"), "No.", "Illegal move")

    loser, winner = match(play, 5)
    assert (len(played), loser.forfeits, loser.points, winner.wins) == (GIVE_UP_AFTER, 10, -100, 10)
    assert (loser.mistake, loser.forfeited_game) == ("Illegal move", 1)
    assert [reason.games for reason in loser.reasons.values()] == [6, 4]


def test_games_that_there_is_no_time_for_are_lost_by_both():
    for tally in match(lambda seats: GameResult(None), 2, deadline=0):
        assert (tally.unplayed, tally.losses, tally.points, tally.turns) == (4, 4, -40, 36)
