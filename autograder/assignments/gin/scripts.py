"""Run play_match on hands whose results are set beforehand, and name what it did wrong."""

import ast
import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NoReturn

from autograder.api import (
    Call,
    Failure,
    Place,
    Student,
    index_of,
    last_lines,
    plain,
    shortened,
    shown,
)

from .scores import swapped_line

Hand = tuple[int, int] | None  # the winner's place and points; None if nobody scores
DRIVER = Path(__file__).with_name("match_driver.py")
HEADING = "def play_match(player1, player2, set_points=3):"
NO_PANDAS = (
    "Your code uses pandas, and this Python doesn't have it. Install it with "
    "`python -m pip install pandas`, or use scorecard.totals() in place of scorecard.score. "
    "Gradescope has pandas, so either way is fine there."
)
# Mistakes, by the part of play_match that they are in.
OF_THE_RESULT = ("Returns None", "Result in another form", "Wrong set points")
OF_THE_LENGTH = ("Match of the wrong length", "set_points ignored")
OF_THE_SETS = (*OF_THE_LENGTH, "Scorecard not reset", "Scorecard not printed")
OF_A_SET = ("Needs over 100", "Set ended too early")
RESET = "When either player has 100 or more, the set is over. Call scorecard.reset() and play on."


@dataclass(frozen=True)
class Script:
    """Who scores what in each hand of a match, and where its sets end.

    It is written as "A60 B35 - A45 | B120", where "-" is a hand in which nobody scores.
    """

    text: str
    set_points: int | None = None  # None leaves the argument out
    names: tuple[str, str] = ("North", "South")

    @property
    def sets(self) -> list[list[Hand]]:
        """The hands of each set."""
        return [[_parse_hand(hand) for hand in part.split()] for part in self.text.split("|")]

    @property
    def hands(self) -> list[Hand]:
        """All the hands, in order."""
        return [hand for hands in self.sets for hand in hands]

    @property
    def set_ends(self) -> list[int]:
        """How many hands have been played at the end of each set."""
        return list(accumulate(map(len, self.sets)))

    @property
    def call(self) -> str:
        """The call of play_match, as the student is shown it."""
        more = f", set_points={self.set_points}" if self.set_points else ""
        return f"play_match({self.names[0].lower()}, {self.names[1].lower()}{more})"

    def set_score(self, sets: int | None = None) -> list[int]:
        """Return each player's set points after so many sets, or at the end."""
        winners = [part.split()[-1][0] for part in self.text.split("|")[:sets]]
        return [winners.count("A"), winners.count("B")]

    def mirrored(self) -> "Script":
        """Return the script with the players' luck swapped, and with other names."""
        text = self.text.translate(str.maketrans("AB", "BA"))
        return Script(text, self.set_points, ("West", "East"))

    def said(self, score: list[int]) -> str:
        """Return a score with the names."""
        return f"{self.names[0]} {score[0]}, {self.names[1]} {score[1]}"


def _parse_hand(text: str) -> Hand:
    if text == "-":
        return None
    return "AB".index(text[0]), int(text[1:])


def totals(hands: list[Hand]) -> list[int]:
    """Return each player's points in these hands."""
    return [sum(hand[1] for hand in hands if hand and hand[0] == place) for place in (0, 1)]


def numbers_in(text: str) -> set[int]:
    """Return the whole numbers in a text."""
    return {int(digits) for digits in re.findall(r"\d{1,9}", text)}


class Match:
    """What play_match did with one script."""

    def __init__(self, student: Student, script: Script) -> None:
        options = {"set_points": script.set_points} if script.set_points else {}
        arguments = list(script.names), script.hands, options
        self.call = student.drive(DRIVER, "play_match", *arguments, what=script.call)
        seen = _seen_in(self.call)
        self.script = script
        self.ending: str = seen["ending"]
        self.result = seen["result"]
        self.totals: list[list[int]] = seen["totals"]  # before each hand
        self.left: list[int] = seen["left"]  # on the scorecard at the end
        self.lines: list[int] = seen["lines"]  # that led to the last hand, innermost first
        self.printed = [plain(str(text)) for text in seen["printed"]]  # after so many hands

    @property
    def ran_its_course(self) -> bool:
        """Whether it returned after exactly the hands of the script."""
        return self.ending == "returned" and len(self.totals) == len(self.script.hands)

    def expect_right_hands(self) -> None:
        """Check that it played every hand of the match, and no more."""
        if self.ran_its_course:
            return
        if self.ending == "strangers":
            cure = "Build the Game from the player1 and player2 that play_match is given."
            self._fail(f"played a Game between other players.\n{cure}", "Other players")
        if not self.totals:
            cure = "Every match must start from nothing, and be decided by calls of Game.play()."
            self._fail(f"returned without playing a hand.\n{cure}", "No hand played")
        # Only now is the scorecard looked at: a match that comes out right may count as it likes.
        if self.ending == "went on" or any(score != [0, 0] for score in self.totals):
            self._blame_scorecard()
        if self.ending == "returned":
            self._blame_early_stop()
        self._blame_length()

    def expect_result(self) -> None:
        """Check the dictionary that it returned."""
        expected = dict(zip(self.script.names, self.script.set_score(), strict=True))
        if self.result == expected:
            return
        message = f"returned {shown(self.result)}, but it should return {expected}."
        if self.result is None:
            self._fail(f"{message}\nIt must `return` the dictionary.", "Returns None")
        if not isinstance(self.result, dict) or set(self.result) != set(expected):
            cure = "It must be a dictionary with both names (player.name) as keys, even for 0 sets."
            self._fail(f"{message}\n{cure}", "Result in another form")
        self._fail(f"{message}\nCount the sets that each won in this match.", "Wrong set points")

    def expect_scorecards(self) -> None:
        """Check that each set was followed by its score, as totals or hand by hand."""
        for number, hands in enumerate(self.script.sets, 1):
            end = self.script.set_ends[number - 1]
            found = numbers_in(self.printed[end])
            by_hand = {hand[1] for hand in hands if hand}
            wanted = f"should print the scorecard after set {number}"
            wanted += f" ({self.script.said(totals(hands))})"
            self._expect_own_scores(self.printed[end], totals(hands), wanted, "Scorecard swapped")
            if set(totals(hands)) - {0} <= found or by_hand <= found:
                continue
            if self._card([0, 0]) in self.printed[end]:
                cure = "Print it before it goes back to zero."
                self._fail(
                    f"{wanted}, but it printed 0 and 0.\n{cure}",
                    "Printed after the reset",
                    f"{self.script.names[1]}: 0",
                )
            self._fail(f"{wanted}, but {_quoted(self.printed[end])}", "Scorecard not printed")

    def expect_final_score(self) -> None:
        """Check that it ended by printing both names and their set points, in any wording."""
        score, last = self.script.set_score(), self.printed[-1]
        rest = last.replace(self._card(totals(self.script.sets[-1])), "")
        names = [name.lower() for name in self.script.names]
        wanted = (
            f"should end by printing both names with their set points ({self.script.said(score)})"
        )
        if not all(name in rest.lower() for name in names) or set(score) - numbers_in(rest):
            self._fail(f"{wanted}, but {_quoted(last)}", "Final score not printed")
        self._expect_own_scores(rest, score, wanted, "Final score swapped")

    def _expect_own_scores(self, text: str, score: list[int], wanted: str, mistake: str) -> None:
        """Check that the text doesn't give each name the other's number."""
        line = swapped_line(text, dict(zip(self.script.names, score, strict=True)))
        if line:
            message = (
                f"{wanted}, but it gives each name the other's number:\n{last_lines(text.strip())}"
            )
            self._fail(message, mistake, line)

    def _card(self, score: list[int]) -> str:
        """Return a score as gin.Scorecard prints it."""
        return "\n".join(f"{n}: {s}" for n, s in zip(self.script.names, score, strict=True))

    def _blame_scorecard(self) -> None:
        """Fail at the first hand that began with the wrong totals, if any did."""
        script = self.script
        seen = iter(self.totals)
        for number, hands in enumerate(script.sets):
            for played, showing in zip(range(len(hands)), seen, strict=False):
                right = totals(hands[:played])
                if showing == right:
                    continue
                if played:
                    self._fail_within_set(number, right, f"went on from {script.said(showing)}")
                began = f"began set {number + 1} with the scorecard at {script.said(showing)}."
                if not number:
                    cure = "Each match needs a new scorecard, made inside play_match."
                    self._fail(f"{began}\n{cure}", "Scorecard kept between matches")
                if max(showing) == 100:
                    cure = "Exactly 100 points wins a set: test for 100 or more, not more than 100."
                    self._fail(f"played on at {script.said(showing)}.\n{cure}", "Needs over 100")
                self._fail(f"{began}\n{RESET}", "Scorecard not reset")

    def _blame_early_stop(self) -> None:
        """Fail if it stopped within a set, or because the first set was never cleared."""
        script = self.script
        played = len(self.totals)
        ends = [0, *(end for end in script.set_ends if end <= played)]
        if played > ends[-1]:
            self._fail_within_set(len(ends) - 1, totals(script.hands[ends[-1] : played]), "stopped")
        if played == script.set_ends[0] and max(self.left) >= 100:
            still = f"the scorecard still at {script.said(self.left)}"
            self._fail(f"played no hand after set 1, with {still}.\n{RESET}", "Scorecard not reset")

    def _fail_within_set(self, sets_before: int, score: list[int], instead: str) -> NoReturn:
        should = f"should carry on with set {sets_before + 1} at {self.script.said(score)}"
        cure = "A set goes on, on one scorecard, until one player alone has 100 points or more."
        self._fail(f"{should}, but it {instead}.\n{cure}", "Set ended too early")

    def _blame_length(self) -> NoReturn:
        """Fail because it played too many sets, or too few."""
        script = self.script
        played = len(self.totals)
        sets = sum(end <= played for end in script.set_ends)
        score = script.set_score(sets)
        goal = max(script.set_score())
        points = "1 set point" if goal == 1 else f"{goal} set points"
        rule = f"The match ends as soon as one player has {points}."
        mistake = "Match of the wrong length"
        if goal != 3 and _counts_to_three(self.call.student.tree):
            rule += " Use the parameter set_points, not the number 3."
            mistake = "set_points ignored"
        went = "played another hand" if self.ending == "went on" else "stopped"
        message = f"{went} after {played} hands, with the set points at {script.said(score)}."
        self._fail(f"{message}\n{rule}", mistake)

    def _fail(self, message: str, mistake: str, printed: str = "") -> NoReturn:
        """Raise the failure. `printed` is text on the line of the screen that is wrong."""
        lines = [f"{self.script.call} {message}"]
        if self.totals:
            lines.append("The test had arranged for the hands to end like this:")
            for number, hands in enumerate(self.script.sets, 1):
                lines.append(f"  set {number}: {', '.join(map(self._told, hands))}")
        symptom = "length" if mistake in OF_THE_LENGTH else ""
        failure = Failure("\n".join(lines), mistake, symptom)
        if printed or mistake in OF_THE_RESULT:
            raise self.call.blame(failure, printed)
        failure.attempt = self.call  # so that the match can be traced
        # Only with a loop for each job is it plain which one is meant.
        loops = _loops_around(self.call.student.tree, self.lines)
        if len(loops) == 2:
            if mistake in OF_A_SET:
                self._point(failure, loops[1], "The loop that plays one set's hands")
            elif mistake in OF_THE_SETS:
                self._point(failure, loops[0], "The loop that plays the sets")
        raise failure

    def _point(self, failure: Failure, line: int, what: str) -> None:
        """Add the line at which one of the student's loops starts to a failure."""
        student = self.call.student
        code = shortened(student.source.split("\n")[line - 1].strip())
        place = Place(student.assignment.settings.file, line, f"{what}.", code=code)
        failure.advise(f"{what} starts at line {line}:\n    {code}", place)

    def _told(self, hand: Hand) -> str:
        return f"{self.script.names[hand[0]]} +{hand[1]}" if hand else "no score"


def _seen_in(call: Call) -> dict[str, Any]:
    """Return the driver's report, or fail if play_match could not be called."""
    outcome = call.outcome
    if outcome.error == "ModuleNotFoundError" and "pandas" in outcome.detail:
        call.fail(NO_PANDAS, "pandas not installed")
    if outcome.value == "parameters":
        message = f"play_match can't be called as {call.what}. It must start: {HEADING}"
        call.fail(message, "Other parameters")
    if outcome.value == "missing" or outcome.error == "NotImplementedError":
        call.expect_defined("play_match", missing=bool(outcome.value))
    seen = call.returned
    if not isinstance(seen, dict):
        message = f"{call.what} gave back or printed more than the grader can hold."
        call.fail(message, "Too much output")
    return seen


def _loops_around(tree: ast.Module, lines: list[int]) -> list[int]:
    """Return the first line of each loop that holds one of these lines, outermost first."""
    starts = []
    for line in reversed(lines):
        for statement in index_of(tree).statements_at(line):
            if isinstance(statement, ast.While | ast.For):
                starts.append(statement.lineno)
    return starts


def _counts_to_three(tree: ast.Module) -> bool:
    """Return whether play_match compares with the number 3, or overwrites set_points with it."""
    function = index_of(tree).functions.get("play_match")
    if not function:
        return False
    for node in ast.walk(function):
        match node:
            case ast.Compare(ast.Constant(3)) | ast.Compare(comparators=[ast.Constant(3)]):
                return True
            case ast.Assign([ast.Name("set_points")], ast.Constant(3)):
                return True
    return False


def _quoted(text: str) -> str:
    if not text.strip():
        return "it printed nothing there."
    return f"it printed:\n{last_lines(text.strip())}"
