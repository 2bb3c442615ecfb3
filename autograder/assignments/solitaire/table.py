"""One game with the student's program. Every move is checked against the rules as it is made."""

from autograder.api import Student

from . import clues, labels, near_misses
from .blame import Blame
from .endings import ended_early, expect_end, expect_no_accident
from .findings import CARDS, MISCOUNTED, SLOTS, UNSEEN, WHERE_IT_STANDS, Fault, Findings, Rule, Way
from .labels import Reading
from .racks import changed, drops, spaced, wrong_rack
from .screen import Screen

NOT_SHOWN = "Each turn must show the rack and the face-up card before its first question. "


class Table:
    def __init__(self, student: Student, seed: int, findings: Findings, aim: Rule) -> None:
        self.student, self.findings = student, findings
        self.screen = Screen(student, seed, findings)
        self.blame = Blame(self.screen, aim)
        self.rack: list[int] = []
        self.face_up: int | None = None  # None if it isn't shown
        self.held = 0  # the card that was taken or drawn
        self.move = Rule.TAKE  # or SWAP, once a card is drawn
        self.pile: dict[Way, int] = {}  # as the last turn left it
        self.refusals = 0

    @property
    def turns(self) -> int:
        return self.blame.turns

    @property
    def slots(self) -> list[int]:
        """All ten, unless the program's rack is short."""
        return list(SLOTS[: len(self.rack)])

    def over_at_once(self) -> bool:
        """Whether it ended before any question, as it may when the rack is dealt in order."""
        if not (self.screen.talk.ending.is_orderly and self.screen.read("Turns")):
            return False
        if (rack := self.screen.read("Rack")) and drops(rack.numbers):
            self.rack = rack.numbers
            ended_early(self)
        return True

    def begin(self) -> None:
        expect_no_accident(self, Rule.SCREEN)
        if not self.screen.talk.waiting:
            message = "The program ended without asking anything."
            raise self.blame.record(Fault(Rule.SCREEN, "Never asks for a move", message))
        self._read_table(Rule.SCREEN)

    def type(self, number: int, rule: Rule, table_due: bool = False) -> None:
        """A crash counts against `rule`."""
        self.screen.type(number)
        if table_due or rule not in (Rule.QUIT, Rule.WIN):
            self.screen.pass_asides(table_due)
        expect_no_accident(self, rule)

    def take(self) -> None:
        self.move, self.held = Rule.TAKE, self.shown_face_up()
        self._choose(1)
        drawn = labels.read("Drawn", self.screen.text)
        if drawn and drawn.numbers != [self.held] and not self.blame.illegal:
            message = f"1 should take the face-up card, the {self.held}, but it drew a card."
            clue = clues.answer_left_as_text(self.student.tree)
            fault = Fault(Rule.TAKE, "1 draws a card", message, drawn.line, clue, "text")
            self.blame.mishap = self.blame.described(fault)

    def draw(self) -> None:
        self.move = Rule.SWAP
        self._choose(2)
        if (drawn := self.screen.required("Drawn")) is None:
            message = "After 2 is typed, the drawn card must be shown before the next question. "
            raise self._in_mid_turn(
                "No Drawn: line", message + labels.lack("Drawn", self.screen.text)
            )
        [self.held] = drawn.numbers
        self._see(self.held, "drawn card", [*self.rack, self.face_up], drawn)

    def place(self, slot: int) -> None:
        """Finish the turn with the card that is held. Slot 0 discards it."""
        move, before, blame = self.move if slot else Rule.DISCARD, self.rack, self.blame
        rack = changed(before, slot, self.held)
        self.pile = {(move, "replaced"): before[slot - 1]} if slot else {(move, "drawn"): self.held}
        if move is not Rule.TAKE and self.face_up is not None:
            self.pile[move, "face-up"] = self.face_up
        blame.discarded(self.pile)
        wins = not drops(rack)
        self.type(slot, Rule.WIN if wins and move not in self.findings.broken else move, not wins)
        blame.turns += 1
        waiting = self.screen.talk.waiting
        if waiting and (shown := self.screen.read("Rack")) and shown.numbers != rack:
            message = wrong_rack(before, slot, self.held, shown.numbers)
            fault = Fault(move, "Wrong rack after a move", message, shown.line)
            if slot and self.held in shown.numbers and not blame.illegal:
                fault.symptom = f"off by {shown.numbers.index(self.held) + 1 - slot}"
            raise blame.record(fault)
        self.rack = rack
        if wins:
            expect_end(self, Rule.WIN, f"The rack is in order ({spaced(rack)})")
        elif not waiting:
            raise ended_early(self, move)
        else:
            self._read_table(move)
            self.findings.turns += 1

    def quit(self) -> None:
        self.type(0, Rule.QUIT)
        expect_end(self, Rule.QUIT, "0 was typed to quit")

    def shown_face_up(self) -> int:
        """What depends on a face-up card can't be checked without one."""
        if self.face_up is None:
            raise self.findings.slips[UNSEEN]
        return self.face_up

    def _choose(self, number: int) -> None:
        self.type(number, self.move)
        if not self.screen.talk.waiting:
            message = f"After {number} is typed, the program should ask for a slot, but it ended."
            raise self._in_mid_turn("Ends in mid-turn", message)
        if not self.blame.illegal:
            self.findings.slot_questions.add(self.screen.question)

    def _in_mid_turn(self, mistake: str, message: str) -> Fault:
        clue = clues.answer_left_as_text(self.student.tree)
        return self.blame.stuck(Fault(self.move, mistake, message, WHERE_IT_STANDS, clue))

    def _read_table(self, move: Rule) -> None:
        """Read the screen before a turn's first question."""
        screen = self.screen
        if self.turns and self.findings.turns and not screen.shows_a_turn():
            typed = screen.talk.dialogue.typed[-1]
            message = f"{typed} is a legal answer to the slot question, but the next turn did not "
            message += "start: there is no new `Rack:` or `Discard:` line."
            line = screen.text.strip().partition("\n")[0]
            raise self.blame.stuck(Fault(move, "Legal move doesn't end the turn", message, line))
        rack, face_up = screen.required("Rack") or self._miscounted(), screen.required("Discard")
        if face_up and not rack and move is Rule.DISCARD:
            message = "The rack must be shown before every turn, also when it hasn't changed."
            screen.slip("unchanged", "Rack not shown again", message, face_up.line)
            rack = Reading(self.rack, "")
        # If some kinds of turn do show the next face-up card, the referee makes do with those.
        if not rack or (not face_up and self.turns and self.findings.face_up_changes):
            raise self.blame.stuck(self._missing("Discard" if rack else "Rack"))
        self._note_face_up(face_up)
        self.rack, self.blame.illegal, self.blame.mishap = rack.numbers, "", None
        screen.start_turn()
        for slot, card in enumerate([] if self.turns else self.rack, 1):
            self._see(card, f"card in slot {slot}", [*self.rack[: slot - 1]], rack)
        if face_up:
            self._see(face_up.numbers[0], "face-up card", [*self.rack], face_up)

    def _miscounted(self) -> Reading | None:
        """A rack with a card too few or too many is played as it is."""
        if rack := near_misses.miscounted_rack(self.screen.text):
            message = f"The rack on the screen has {len(rack.numbers)} numbers. "
            message += "Deal ten cards, and show them all."
            self.screen.slip(MISCOUNTED, "Rack hasn't ten cards", message, rack.line)
        return rack

    def _missing(self, label: str) -> Fault:
        found = labels.LINES[label].findall(self.screen.text)
        message = NOT_SHOWN + labels.lack(label, self.screen.text)
        line = found[-1][0] if found else WHERE_IT_STANDS
        return Fault(Rule.SCREEN, "No Rack: or Discard: line", message, line)

    def _note_face_up(self, shown: Reading | None) -> None:
        before, self.face_up = self.face_up, shown.numbers[0] if shown else None
        if not shown:
            fault = self._missing("Discard")
            self.screen.slip(UNSEEN, fault.mistake, fault.message, fault.line)
        elif self.turns and self.face_up != before:
            self.findings.face_up_changes = True
        elif self.turns and not self.findings.unchanged:
            fault = Fault(Rule.RESHUFFLE, "Face-up card never changes", "", shown.line)
            self.findings.unchanged = self.blame.described(fault)

    def _see(self, card: int, what: str, in_sight: list[int | None], source: Reading) -> None:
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
