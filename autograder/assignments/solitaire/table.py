"""One game with the student's program. Every move is checked against the rules as it is made."""

from autograder.api import Student

from . import clues, labels, near_misses
from .blame import Blame
from .endings import expect_end, expect_no_crash, record_early_end
from .findings import (
    CARDS,
    MISCOUNTED,
    SLOTS,
    UNSEEN,
    WHERE_IT_STANDS,
    Fault,
    Findings,
    Route,
    Rule,
)
from .labels import Reading
from .racks import changed, drops, wrong_rack
from .screen import Screen

NOT_SHOWN = "Each turn must show the rack and the face-up card before its first question. "


class Table:
    """The cards as they should be in one game, and the moves that the referee can make."""

    def __init__(self, student: Student, seed: int, findings: Findings, aim: Rule) -> None:
        self.tree = student.tree
        self.findings = findings
        self.screen = Screen(student, seed, findings)
        self.blame = Blame(self.screen, aim)
        self.rack: list[int] = []
        self.face_up: int | None = None  # None if it isn't shown
        self.held = 0  # the card that was taken or drawn
        self.move = Rule.TAKE  # or SWAP, once a card is drawn
        self.pile: dict[Route, int] = {}  # as the last turn left it

    @property
    def turns(self) -> int:
        """How many turns have been finished."""
        return self.blame.turns

    @property
    def slots(self) -> list[int]:
        """The slot numbers: all ten, unless the program's rack is short."""
        return list(SLOTS[: len(self.rack)])

    def over_at_once(self) -> bool:
        """Return whether the game ended before any question, as when it is dealt in order."""
        if not (self.screen.talk.ending.is_orderly and self.screen.read("Turns")):
            return False
        rack = self.screen.read("Rack")
        if rack and drops(rack.numbers):
            self.rack = rack.numbers
            record_early_end(self.blame, self.rack, self.tree)
        return True

    def begin(self) -> None:
        """Read the first screen."""
        expect_no_crash(self.blame, Rule.SCREEN)
        if not self.screen.talk.waiting:
            message = "The program ended without asking anything."
            raise self.blame.record(Fault(Rule.SCREEN, "Never asks for a move", message))
        self._read_table(Rule.SCREEN)

    def type(self, number: int, rule: Rule, table_due: bool = False) -> None:
        """Type a number. A crash counts against `rule`."""
        self.screen.type(number)
        if table_due or rule not in (Rule.QUIT, Rule.WIN):
            self.screen.answer_extra_prompts(table_due)
        expect_no_crash(self.blame, rule)

    def take(self) -> None:
        """Take the face-up card."""
        if self.face_up is None:
            raise self.findings.slips[UNSEEN]
        self.held = self.face_up
        self.move = Rule.TAKE
        self._choose(1)
        drawn = labels.read("Drawn", self.screen.text)
        if drawn and drawn.numbers != [self.held] and not self.blame.illegal:
            message = f"1 should take the face-up card, the {self.held}, but it drew a card."
            clue = clues.answer_left_as_text(self.tree)
            fault = Fault(Rule.TAKE, "1 draws a card", message, drawn.line, clue, "text")
            self.blame.suspicion = self.blame.described(fault)

    def draw(self) -> None:
        """Draw a card, and read which it is."""
        self.move = Rule.SWAP
        self._choose(2)
        drawn = self.screen.required("Drawn")
        if drawn is None:
            message = "After 2 is typed, the drawn card must be shown before the next question. "
            message += labels.why_unread("Drawn", self.screen.text)
            raise self._in_mid_turn("No Drawn: line", message)
        [self.held] = drawn.numbers
        self._see(self.held, "drawn card", [*self.rack, self.face_up], drawn)

    def place(self, slot: int) -> None:
        """Finish the turn with the card that is held. Slot 0 discards it."""
        blame = self.blame
        move = self.move if slot else Rule.DISCARD
        rack = changed(self.rack, slot, self.held)
        self.pile = self._discards(move, slot)
        blame.discarded(self.pile)
        wins = not drops(rack)
        if wins and move not in self.findings.broken:
            self.type(slot, Rule.WIN)
        else:
            self.type(slot, move, table_due=not wins)
        blame.turns += 1
        waiting = self.screen.talk.waiting
        if waiting:
            self._expect_rack(rack, move, slot)
        self.rack = rack
        if wins:
            expect_end(blame, Rule.WIN, rack, self.tree)
        elif not waiting:
            raise record_early_end(blame, rack, self.tree, move)
        else:
            self._read_table(move)
            self.findings.turns += 1

    def quit(self) -> None:
        """Quit at the start of a turn, and check how the game ends."""
        self.type(0, Rule.QUIT)
        expect_end(self.blame, Rule.QUIT, self.rack, self.tree)

    def _discards(self, move: Rule, slot: int) -> dict[Route, int]:
        """Return the discard pile as this move will leave it."""
        pile = {}
        if slot:
            pile[move, "replaced"] = self.rack[slot - 1]
        else:
            pile[move, "drawn"] = self.held
        if move is not Rule.TAKE and self.face_up is not None:
            pile[move, "face-up"] = self.face_up
        return pile

    def _expect_rack(self, expected: list[int], move: Rule, slot: int) -> None:
        """Check the rack on the screen after a move, if one is shown."""
        shown = self.screen.read("Rack")
        if not shown or shown.numbers == expected:
            return
        message = wrong_rack(self.rack, slot, self.held, shown.numbers)
        fault = Fault(move, "Wrong rack after a move", message, shown.line)
        if slot and self.held in shown.numbers and not self.blame.illegal:
            fault.symptom = f"off by {shown.numbers.index(self.held) + 1 - slot}"
        raise self.blame.record(fault)

    def _choose(self, number: int) -> None:
        """Answer a turn's first question, and check that a slot is asked for."""
        self.type(number, self.move)
        if not self.screen.talk.waiting:
            message = f"After {number} is typed, the program should ask for a slot, but it ended."
            raise self._in_mid_turn("Ends in mid-turn", message)
        if not self.blame.illegal:
            self.findings.slot_questions.add(self.screen.question)

    def _in_mid_turn(self, mistake: str, message: str) -> Fault:
        """Record a fault that broke the game off between a turn's two questions."""
        clue = clues.answer_left_as_text(self.tree)
        return self.blame.record_breakdown(
            Fault(self.move, mistake, message, WHERE_IT_STANDS, clue)
        )

    def _read_table(self, move: Rule) -> None:
        """Read the screen before a turn's first question."""
        screen = self.screen
        if self.turns and self.findings.turns and not screen.shows_a_turn():
            typed = screen.talk.dialogue.typed[-1]
            message = f"{typed} is a legal answer to the slot question, but the next turn did not "
            message += "start: there is no new `Rack:` or `Discard:` line."
            line = screen.text.strip().partition("\n")[0]
            raise self.blame.record_breakdown(
                Fault(move, "Legal move doesn't end the turn", message, line)
            )
        rack = screen.required("Rack") or self._miscounted()
        face_up = screen.required("Discard")
        if face_up and not rack and move is Rule.DISCARD:
            message = "The rack must be shown before every turn, also when it hasn't changed."
            screen.slip("unchanged", "Rack not shown again", message, face_up.line)
            rack = Reading(self.rack, "")
        if not rack:
            raise self.blame.record_breakdown(self._missing("Rack"))
        # If some kinds of turn do show the next face-up card, the referee makes do with those.
        if not face_up and self.turns and self.findings.face_up_changes:
            raise self.blame.record_breakdown(self._missing("Discard"))
        self._note_face_up(face_up)
        self.rack = rack.numbers
        self.blame.illegal = ""
        self.blame.suspicion = None
        screen.start_turn()
        if not self.turns:
            for slot, card in enumerate(self.rack, 1):
                self._see(card, f"card in slot {slot}", [*self.rack[: slot - 1]], rack)
        if face_up:
            self._see(face_up.numbers[0], "face-up card", [*self.rack], face_up)

    def _miscounted(self) -> Reading | None:
        """Read a rack with a card too few or too many, which is then played as it is."""
        rack = near_misses.miscounted_rack(self.screen.text)
        if rack:
            message = f"The rack on the screen has {len(rack.numbers)} numbers. "
            message += "Deal ten cards, and show them all."
            self.screen.slip(MISCOUNTED, "Rack hasn't ten cards", message, rack.line)
        return rack

    def _missing(self, label: str) -> Fault:
        """Return the fault of a screen that lacks this label."""
        found = labels.LINES[label].findall(self.screen.text)
        message = NOT_SHOWN + labels.why_unread(label, self.screen.text)
        line = found[-1][0] if found else WHERE_IT_STANDS
        return Fault(Rule.SCREEN, "No Rack: or Discard: line", message, line)

    def _note_face_up(self, shown: Reading | None) -> None:
        """Take in the face-up card, and whether it has changed since the last turn."""
        before = self.face_up
        self.face_up = shown.numbers[0] if shown else None
        if not shown:
            fault = self._missing("Discard")
            self.screen.slip(UNSEEN, fault.mistake, fault.message, fault.line)
        elif self.turns and self.face_up != before:
            self.findings.face_up_changes = True
        elif self.turns and not self.findings.unchanged:
            fault = Fault(Rule.RESHUFFLE, "Face-up card never changes", "", shown.line)
            self.findings.unchanged = self.blame.described(fault)

    def _see(self, card: int, what: str, in_sight: list[int | None], source: Reading) -> None:
        """Take in a card that was shown, and check that it is in range and is no double."""
        self.findings.cards.add(card)
        self.blame.seen(card)
        if not self.turns:
            self.findings.openings.setdefault(what, []).append(card)
        if card not in CARDS:
            message = f"The {what} is {card}, but the cards are 1 to 40."
            self.blame.record(Fault(Rule.RANGE, "Card outside 1 to 40", message, source.line))
        if card in in_sight:
            where = "in the rack" if card in self.rack else "face up"
            message = f"The {what} is {card}, but a {card} is already {where}. "
            message += "There is only one of each card."
            self.blame.record(Fault(Rule.DOUBLES, "Card doubled", message, source.line))
