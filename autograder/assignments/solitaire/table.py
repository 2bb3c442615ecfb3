"""One game with the student's program. Every move is checked against the rules as it is made."""

from collections import Counter

from autograder.api import Ending, Student, last_lines, plain

from . import labels
from .findings import CARDS, MOVES, SLOTS, Fault, Findings, Rule

Way = tuple[Rule, str]  # how a card reached the discard pile: the move, and which card it was

MOST_LINES = 24
NEARLY_ALL = 25  # of the 30 cards that are not in the rack
NO_PAUSE = "The only questions allowed are those in README.md: no name, and no 'Press Enter'."
NO_ENCORE = "Once the game is over, ask nothing more: no 'Play again?' and no 'Press Enter'."
# Faults that say something about an illegal value when they follow one.
SIDE_EFFECTS = (*MOVES, Rule.SCREEN, Rule.QUIT, Rule.NEAR_WIN, Rule.WIN)


def drops(rack: list[int]) -> set[int]:
    """The slots whose card is not below the next one."""
    return {slot for slot, card, after in zip(SLOTS, rack, rack[1:], strict=False) if card >= after}


def changed(rack: list[int], slot: int, card: int) -> list[int]:
    return [card if each == slot else held for each, held in zip(SLOTS, rack, strict=True)]


def spaced(cards: list[int]) -> str:
    return " ".join(map(str, cards))


class Table:
    """`aim` is the rule that the game is played for. A fault may be against any rule."""

    def __init__(self, student: Student, seed: int, findings: Findings, aim: Rule) -> None:
        self.student, self.findings, self.aim = student, findings, aim
        self.talk = student.converse(seed=seed)
        self.rack: list[int] = []
        self.face_up = self.turns = 0
        self.held = 0  # the card that was taken or drawn
        self.move = Rule.TAKE  # or SWAP, once a card is drawn
        self.pile: dict[Way, int] = {}  # as the last turn left it
        self.illegal = ""  # the last illegal value typed in this turn
        self.refusals = 0
        self._turn_start = self._shown_from = 0  # in the conversation's pieces
        self._asked: set[str] = set()  # this turn's lines, up to its first illegal value
        self._away: dict[int, Way] = {}
        self._thrown: Counter[Way] = Counter()
        self._returned: set[Way] = set()

    def over_at_once(self) -> bool:
        """Whether it ended before any question, as it may when the rack is dealt in order."""
        ended = self.talk.ending in (Ending.RETURNED, Ending.EXITED)
        if not (ended and labels.read("Turns", self.talk.latest)):
            return False
        if (rack := labels.read("Rack", self.talk.latest)) and drops(rack):
            self._ended_early(rack)
        return True

    def begin(self) -> None:
        self._expect_no_accident(Rule.SCREEN)
        if not self.talk.waiting:
            message = "The program ended without asking anything. Is main() called?"
            raise self.fault(Rule.SCREEN, "Never asks for a move", message)
        self._read_table(Rule.SCREEN)

    def take(self) -> None:
        self.move, self.held = Rule.TAKE, self.face_up
        self._type(1, Rule.TAKE)
        self._expect_slot_question("1")

    def draw(self) -> None:
        self.move = Rule.SWAP
        screen = self._type(2, Rule.SWAP)
        self._expect_slot_question("2")
        if (drawn := labels.read("Drawn", screen)) is None:
            message = "After 2 is typed, the drawn card must be shown before the next question. "
            raise self._stuck(Rule.SWAP, "No Drawn: line", message + labels.lack("Drawn", screen))
        [self.held] = drawn
        self._see(self.held, "The drawn card", [*self.rack, self.face_up])

    def place(self, slot: int) -> None:
        """Finish the turn with the card that is held. Slot 0 discards it."""
        move, before = self.move if slot else Rule.DISCARD, self.rack
        rack = changed(before, slot, self.held)
        self.pile = {(move, "replaced"): before[slot - 1]} if slot else {(move, "drawn"): self.held}
        if move is not Rule.TAKE:
            self.pile[move, "face-up"] = self.face_up
        self._away |= {card: way for way, card in self.pile.items()}
        self._thrown.update(self.pile.keys())
        screen = self._type(slot, move if drops(rack) or move in self.findings.broken else Rule.WIN)
        self.turns += 1
        shown = labels.read("Rack", screen)
        if self.talk.waiting and shown and shown != rack:
            did = f"{self.held} went into slot {slot}" if slot else f"{self.held} was discarded"
            lines = [f"After the {did}, the rack is wrong.", f"  it was:       {spaced(before)}"]
            lines += [f"  it should be: {spaced(rack)}", f"  but it is:    {spaced(shown)}"]
            raise self.fault(move, "Wrong rack after a move", "\n".join(lines))
        self.rack = rack
        if not drops(rack):
            self._expect_end(Rule.WIN, f"The rack is in order ({spaced(rack)})")
        elif not self.talk.waiting:
            raise self._ended_early(rack, move)
        else:
            self._read_table(move)
            self.findings.turns += 1

    def quit(self) -> None:
        self._type(0, Rule.QUIT)
        self._expect_end(Rule.QUIT, "0 was typed to quit")

    def refuse(self, value: int) -> None:
        """Type an illegal value. Whether the question is the same shows in the moves after it."""
        if not self.illegal:
            asked = plain("\n".join(self.talk.outcome.pieces[self._turn_start :]))
            self._asked = {line.strip() for line in asked.splitlines()} | {""}
        self.illegal = str(value)
        self.refusals += 1
        screen = self._type(value, self.aim)
        if not self.talk.waiting:
            raise self.fault(self.aim, "", "Instead the game ended.")
        same = {"Rack": self.rack, "Drawn": [self.held]}
        if self.aim is Rule.BAD_CHOICE:
            same = {"Rack": self.rack, "Discard": [self.face_up], "Drawn": []}
        for label, cards in same.items():
            if (now := labels.read(label, screen, words=False)) not in (None, cards):
                was = f", where it had {spaced(cards)}" if cards else ""
                message = f"Instead it went on to show `{label}: {spaced(now or [])}`{was}."
                raise self.fault(self.aim, "", message)
        lines = (screen + "\n" + self.talk.outcome.stderr).splitlines()
        if not (new := [line.strip() for line in lines if line.strip() not in self._asked]):
            message = "It only repeated what was on the screen. Add a line that says what is wrong."
            raise self.fault(self.aim, "No message for an illegal value", message)
        self.findings.messages.setdefault(self.aim.value, f"{value} -> {new[0][:200]}")

    def fault(self, rule: Rule, mistake: str, message: str, symptom: str = "") -> Fault:
        """Record a broken rule, with the game so far. Raise the result if play can't go on."""
        if self.illegal and rule in SIDE_EFFECTS and rule not in self.findings.broken:
            rule, mistake, message = self.aim, "", f"What came next shows that it didn't. {message}"
        if self.illegal and rule is self.aim:
            should = "It should get a message and the same question again, and change nothing."
            message = f"{self.illegal} was typed, which is illegal here. {should}\n{message}"
            mistake = mistake or "Illegal value not refused"
        if rule in self.findings.broken:
            return self.findings.broken[rule]
        return self.findings.add(self.described(rule, mistake, message, symptom))

    def described(self, rule: Rule, mistake: str, message: str, symptom: str = "") -> Fault:
        dialogue = self.talk.dialogue
        screen = dialogue.screen()
        count = sum(piece.count("\n") + 1 for piece in dialogue.pieces[self._shown_from :])
        if screen.strip() and self.talk.ending is not Ending.FLOODED:
            message += f"\nThe game up to there:\n{last_lines(screen, min(count, MOST_LINES))}"
        return Fault(rule, mistake, message, screen, symptom)

    def _type(self, number: int, rule: Rule) -> str:
        self._shown_from = self._turn_start
        screen = self.talk.type(str(number))
        self._expect_no_accident(rule)
        return screen

    def _expect_no_accident(self, rule: Rule) -> None:
        if self.talk.ending not in (Ending.WAITING, Ending.RETURNED, Ending.EXITED):
            why = self.talk.accident("The program")
            raise self._stuck(rule, why.mistake, why.message, why.symptom)

    def _expect_slot_question(self, typed: str) -> None:
        if not self.talk.waiting:
            message = f"After {typed} is typed, the program should ask for a slot, but it ended."
            raise self._stuck(self.move, "Ends in mid-turn", message)

    def _expect_end(self, rule: Rule, reason: str) -> None:
        screen, status = self.talk.latest, self.talk.outcome.status
        turns = labels.read("Turns", screen)
        if self.talk.waiting:
            message = f"{reason}, so the program should end. It asked for more input instead."
            if turns and not labels.read("Discard", screen):
                self.findings.counted |= turns == [self.turns] and self.turns > 0
                raise self.fault(rule, "Asks after the end", f"{message}\n{NO_ENCORE}", "encore")
            raise self.fault(rule, "Win missed" if rule is Rule.WIN else "Can't quit", message)
        if status:
            message = f"{reason}, and the program ended, but its exit status was {status}, not 0. "
            message += "Let main return, or call sys.exit() with nothing in the brackets."
            self.fault(rule, "Exit status not 0", message, "status")
        if turns is None:
            message = f"{reason}, so the program should say how many turns were played. "
            self.fault(Rule.TURNS, "No Turns: line", message + labels.lack("Turns", screen))
        elif turns == [self.turns]:
            self.findings.counted |= self.turns > 0
        else:
            message = f"It says `Turns: {turns[0]}`, but the right number is {self.turns}."
            if self.refusals and Rule.TURNS not in self.findings.broken:
                self.illegal = ""
                message += " An illegal value must not cost a turn."
                self.fault(self.aim, "Illegal value costs a turn", message, "cost")
            else:
                message += " Each finished turn counts, the winning one too. Quitting is no turn."
                self.fault(Rule.TURNS, "Wrong turn count", message)

    def _read_table(self, move: Rule) -> None:
        """Read the screen before a turn's first question."""
        screen = self.talk.latest
        rack, face_up = labels.read("Rack", screen), labels.read("Discard", screen)
        if rack is None and face_up is None and self.findings.turns and self.turns:
            typed = self.talk.dialogue.typed[-1]
            message = f"{typed} is a legal answer to the slot question, but the next turn did not "
            message += "start: there is no new `Rack:` or `Discard:` line."
            message += "" if self.illegal else f"\n{NO_PAUSE}"
            raise self._stuck(move, "Legal move doesn't end the turn", message)
        if rack is None or face_up is None:
            message = "Each turn must show the rack and the face-up card before its first question."
            message += " " + labels.lack("Discard" if rack else "Rack", screen)
            message += "" if rack or face_up else f"\n{NO_PAUSE}"
            raise self._stuck(Rule.SCREEN, "No Rack: or Discard: line", message)
        self.rack, [self.face_up], self.illegal = rack, face_up, ""
        self._turn_start = len(self.talk.outcome.pieces) - 1
        for slot, card in zip(SLOTS, rack if not self.turns else [], strict=False):
            self._see(card, f"The card in slot {slot}", rack[: slot - 1])
        self._see(self.face_up, "The face-up card", rack)

    def _see(self, card: int, what: str, in_sight: list[int]) -> None:
        self.findings.cards.add(card)
        if card in self._away:
            self._returned.add(self._away.pop(card))
        if card not in CARDS:
            message = f"{what} is {card}, but the cards are 1 to 40."
            self.fault(Rule.RANGE, "Card outside 1 to 40", message)
        if card in in_sight:
            where = "in the rack" if card in self.rack else "face up"
            message = f"{what} is {card}, but a {card} is already {where}. There is one of each "
            message += "card, so a card that moves must leave the list that it came from."
            self.fault(Rule.DOUBLES, "Card doubled", message)

    def _ended_early(self, rack: list[int], move: Rule | None = None) -> Fault:
        message = (
            f"The game ended, but nobody quit, and the rack is not in order:\n  {spaced(rack)}"
        )
        slot = min(drops(rack))
        message += f"\nThe {rack[slot - 1]} in slot {slot} is not below the {rack[slot]} after it."
        rule = Rule.NEAR_WIN if len(set(rack)) == len(rack) else Rule.DOUBLES
        if move is Rule.DISCARD and self.aim is move and self.findings.turns:
            rule, message = move, f"{message}\nAfter a draw, 0 discards the card. It doesn't quit."
        if self.aim is Rule.LONG and rule not in self.findings.broken:
            rule = Rule.LONG
        return self._stuck(rule, "Game ends too soon", message)

    def _stuck(self, rule: Rule, mistake: str, message: str, symptom: str = "") -> Fault:
        """The game has broken off. Late in a game, the move that was being made is not to blame."""
        lost = sum(count for way, count in self._thrown.items() if way not in self._returned)
        if lost >= NEARLY_ALL:
            advice = "After every turn, the whole discard pile must be shuffled back into the deck."
            cause = f"The deck ran out: {lost} cards were discarded and never came back. {advice}"
            return self.fault(Rule.RESHUFFLE, "Discards never come back", f"{cause}\n{message}")
        if self.aim is Rule.LONG and rule in MOVES:
            rule, message = Rule.LONG, f"This happened after {self.turns} turns. {message}"
        return self.fault(rule, mistake, message, symptom)
