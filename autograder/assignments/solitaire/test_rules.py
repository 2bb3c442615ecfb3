"""One test for each rule. They share the games that referee.py plays."""

from gradescope_utils.autograder_utils.decorators import weight

from .findings import Rule
from .verdicts import expect, refereed


@weight(5)
def test_screen(student):
    """The screen has its labelled lines, and no extra question"""
    expect(student, Rule.SCREEN)


@weight(5)
def test_deal(student):
    """Each game has another deal"""
    expect(student, Rule.DEAL)


@weight(5)
def test_range(student):
    """The cards are 1 to 40"""
    expect(student, Rule.RANGE)


@weight(5)
def test_doubles(student):
    """No card is in two places"""
    expect(student, Rule.DOUBLES)


@weight(10)
def test_take(student):
    """1 takes the face-up card into the chosen slot"""
    expect(student, Rule.TAKE)


@weight(10)
def test_swap(student):
    """2 draws a card, which can go into any slot"""
    expect(student, Rule.SWAP)


@weight(5)
def test_discard(student):
    """0 discards a drawn card"""
    expect(student, Rule.DISCARD)


@weight(10)
def test_reshuffle(student):
    """The discard pile is shuffled back after every turn"""
    expect(student, Rule.RESHUFFLE)


@weight(5)
def test_long_game(student):
    """A long game keeps going"""
    expect(student, Rule.LONG)


@weight(5)
def test_quit(student):
    """0 quits the game"""
    expect(student, Rule.QUIT)


@weight(8)
def test_win(student):
    """The game ends as soon as the rack is in order"""
    expect(student, Rule.WIN)


@weight(7)
def test_near_win(student):
    """The game goes on while the rack is not in order"""
    expect(student, Rule.NEAR_WIN)


@weight(5)
def test_turns(student):
    """The Turns: line counts the finished turns"""
    expect(student, Rule.TURNS)


@weight(5)
def test_illegal_choice(student):
    """An illegal choice is asked for again"""
    messages = student.once(refereed).findings.messages
    if messages:
        lines = [f"  {question}: {message}" for question, message in messages.items()]
        student.show_staff("Are the messages for illegal values helpful?", "\n".join(lines))
    expect(student, Rule.BAD_CHOICE)


@weight(5)
def test_illegal_take(student):
    """An illegal slot for the face-up card is asked for again"""
    expect(student, Rule.BAD_TAKE)


@weight(5)
def test_illegal_draw(student):
    """An illegal slot for a drawn card is asked for again"""
    expect(student, Rule.BAD_DRAW)
