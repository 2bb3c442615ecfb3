"""One game with the student's program. Every move is checked against the rules as it is made."""

import ast
from collections import Counter
from collections.abc import Callable
from typing import cast

from autograder.api import Conversation, Student, plain, shortened

from . import asides, clues, labels, near_misses
from .clues import Clue
from .findings import CARDS, MOVES, SLOTS, Fault, Findings, Rule
from .labels import Reading
from .moments import WHERE_IT_STANDS, Moment
from .racks import changed, drops, spaced, wrong_rack

Way = tuple[Rule, str]  # how a card reached the discard pile: the move, and which card it was

NEARLY_ALL = 25  # of the 30 cards that are not in the rack
MANY_TURNS = 100
MOST_ASIDES = 4  # in a row
SHOWS = {
    "Rack": "the rack",
    "Discard": "the face-up card",
    "Drawn": "the drawn card",
    "Turns": "the number of turns",
}
# Faults that say something about an illegal value when they follow one.
SIDE_EFFECTS = (*MOVES, Rule.SCREEN, Rule.QUIT, Rule.NEAR_WIN, Rule.WIN)


class Table:
    """`aim` is the rule that the game is played for. A fault may be against any rule."""

    def __init__(self, student: Student, seed: int, findings: Findings, aim: Rule) -> None:
        self.student, self.findings, self.aim = student, findings, aim
        self.talk = student.converse(seed=seed)
        self.screen = self.talk.latest  # since the last answer to a question of the game
        self.rack: list[int] = []
        self.face_up = self.turns = 0
        self.held = 0  # the card that was taken or drawn
        self.move = Rule.TAKE  # or SWAP, once a card is drawn
        self.pile: dict[Way, int] = {}  # as the last turn left it
        self.illegal = ""  # the last illegal value typed in this turn
        self.refusals = 0
        self._turn_start = self._shown_from = 0  # in the conversation's pieces
        self._asked: set[str] = set()  # this turn's lines, up to its first illegal value
        self._mishap: Fault | None = None  # what seems to have happened, if the turn goes wrong
        self._away: dict[int, Way] = {}
        self._thrown: Counter[Way] = Counter()
        self._returned: set[Way] = set()
        self._pass_asides(table_due=True)

    def over_at_once(self) -> bool:
        """Whether it ended before any question, as it may when the rack is dealt in order."""
        if not (self.talk.ending.is_orderly and self.read("Turns")):
            return False
        if (rack := self.read("Rack")) and drops(rack.numbers):
            self._ended_early(rack.numbers)
        return True

    def begin(self) -> None:
        self._expect_no_accident(Rule.SCREEN)
        if not self.talk.waiting:
            message = "The program ended without asking anything."
            raise self.fault(Rule.SCREEN, "Never asks for a move", message)
        self._read_table(Rule.SCREEN)

    def take(self) -> None:
        self.move, self.held = Rule.TAKE, self.face_up
        self._type(1, Rule.TAKE)
        self._expect_slot_question("1")
        drawn = labels.read("Drawn", self.screen)
        if drawn and drawn.numbers != [self.held] and not self.illegal:
            message = f"1 should take the face-up card, the {self.held}, but it drew a card."
            self._mishap = self.described(
                Rule.TAKE,
                "1 draws a card",
                message,
                "text",
                drawn.line,
                self.clue(clues.answer_left_as_text),
            )

    def draw(self) -> None:
        self.move = Rule.SWAP
        self._type(2, Rule.SWAP)
        self._expect_slot_question("2")
        if (drawn := self._required("Drawn")) is None:
            message = "After 2 is typed, the drawn card must be shown before the next question. "
            message += labels.lack("Drawn", self.screen)
            clue = self.clue(clues.answer_left_as_text)
            raise self._stuck(Rule.SWAP, "No Drawn: line", message, "", WHERE_IT_STANDS, clue)
        [self.held] = drawn.numbers
        self._see(self.held, "drawn card", [*self.rack, self.face_up], drawn)

    def place(self, slot: int) -> None:
        """Finish the turn with the card that is held. Slot 0 discards it."""
        move, before = self.move if slot else Rule.DISCARD, self.rack
        rack = changed(before, slot, self.held)
        self.pile = {(move, "replaced"): before[slot - 1]} if slot else {(move, "drawn"): self.held}
        if move is not Rule.TAKE:
            self.pile[move, "face-up"] = self.face_up
        self._away |= {card: way for way, card in self.pile.items()}
        self._thrown.update(self.pile.keys())
        wins = not drops(rack)
        self._type(slot, Rule.WIN if wins and move not in self.findings.broken else move, not wins)
        self.turns += 1
        if self.talk.waiting and (shown := self.read("Rack")) and shown.numbers != rack:
            message = wrong_rack(before, slot, self.held, shown.numbers)
            misplaced = slot and self.held in shown.numbers and not self.illegal
            symptom = f"off by {shown.numbers.index(self.held) + 1 - slot}" if misplaced else ""
            raise self.fault(move, "Wrong rack after a move", message, symptom, shown.line)
        self.rack = rack
        if wins:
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
        self._type(value, self.aim)
        if not self.talk.waiting:
            raise self.fault(self.aim, "", "Instead the game ended.", line=WHERE_IT_STANDS)
        lines = (self.screen + "\n" + self.talk.outcome.stderr).splitlines()
        new = [line.strip() for line in lines if line.strip() not in self._asked]
        self._note_another_question(new)
        same = {"Rack": self.rack, "Drawn": [self.held]}
        if self.aim is Rule.BAD_CHOICE:
            same = {"Rack": self.rack, "Discard": [self.face_up], "Drawn": []}
        for label, cards in same.items():
            if (now := labels.read(label, self.screen, words=False)) and now.numbers != cards:
                was = f", where it had {spaced(cards)}" if cards else ""
                message = f"Instead it went on to show `{label}: {spaced(now.numbers)}`{was}."
                raise self.fault(self.aim, "", message, line=now.line)
        if not new:
            message = "It only repeated what was on the screen. Add a line that says what is wrong."
            raise self.fault(
                self.aim, "No message for an illegal value", message, "", WHERE_IT_STANDS
            )
        self.findings.messages.setdefault(self.aim.value, f"{value} -> {new[0][:200]}")

    def read(self, label: str) -> Reading | None:
        return labels.read(label, self.screen) or near_misses.read(label, self.screen)

    def clue(self, find: Callable[[ast.Module], Clue | None]) -> Clue | None:
        return find(self.student.tree)

    def fault(
        self,
        rule: Rule,
        mistake: str,
        message: str,
        symptom: str = "",
        line: str = "",
        clue: Clue | None = None,
    ) -> Fault:
        """Record a broken rule, with the game so far. Raise the result if play can't go on.

        `line` is the line of the screen that is wrong.
        """
        if self.illegal and rule in SIDE_EFFECTS and rule not in self.findings.broken:
            rule, mistake, message = self.aim, "", f"The rest of that turn went wrong. {message}"
        if rule in self.findings.broken:
            return self.findings.broken[rule]
        if self._mishap and self._mishap.rule is rule:
            return self.findings.add(self._mishap)
        return self.findings.add(self.described(rule, mistake, message, symptom, line, clue))

    def described(
        self,
        rule: Rule,
        mistake: str,
        message: str,
        symptom: str = "",
        line: str = "",
        clue: Clue | None = None,
    ) -> Fault:
        if self.illegal and rule is self.aim:
            should = "It should get a message and the same question again, and change nothing."
            message = f"{self.illegal} was typed, which is illegal here. {should}\n{message}"
            mistake = mistake or "Illegal value not refused"
        return Fault(
            rule, mistake, message, Moment(self.talk, self._shown_from, line), symptom, clue
        )

    def _slip(self, key: str, mistake: str, message: str, line: str) -> None:
        if key not in self.findings.slips:
            self.findings.slips[key] = self.described(Rule.SCREEN, mistake, message, line=line)

    def _required(self, label: str) -> Reading | None:
        """Read a line that has to be there. A near miss is a slip, and play goes on."""
        if reading := labels.read(label, self.screen):
            return reading
        if reading := near_misses.read(label, self.screen):
            message = f"The referee took {SHOWS[label]} from `{shortened(reading.line.strip())}`. "
            message += labels.lack(label, self.screen)
            self._slip(label, "Label not as in the handout", message, reading.line)
        return reading

    def _type(self, number: int, rule: Rule, table_due: bool = False) -> None:
        self._shown_from = self._turn_start
        self.screen = self.talk.type(str(number))
        if table_due or not (rule is Rule.QUIT or rule is Rule.WIN):
            self._pass_asides(table_due)
        self._expect_no_accident(rule)

    def _pass_asides(self, table_due: bool = False, ending: bool = False) -> None:
        """Get past questions that are no part of the game, if the referee is answering those."""
        for _ in range(MOST_ASIDES):
            if not self.talk.waiting or (ending and self.read("Turns")):
                return
            asked = asides.last_line(self.talk.latest)
            unknown = (table_due or ending) and not self._asks_known_question()
            lost = unknown and not self.read("Discard" if ending else "Rack")
            if (answer := asides.answer(asked, lost)) is None:
                return
            if not (ending or self.findings.answers_asides):
                self.findings.met_aside = True
                return
            self._slip_of_asking(asked)
            self.screen += "\n" + self.talk.type(answer)

    def _slip_of_asking(self, asked: str) -> None:
        when = f"after `{shortened(asked)}`" if asked else "before it has asked anything"
        message = f"The program waits for an extra answer {when}. Ask only for a choice or a slot."
        self._slip(asides.question(asked), "Extra question", message, asked)

    def _asks_known_question(self) -> bool:
        asked = asides.question(self.talk.latest)
        return asked in self.findings.first_questions or asked in self.findings.slot_questions

    def _note_another_question(self, new_lines: list[str]) -> None:
        """A correct program may word a repeated question as it likes, so this is no fault yet."""
        asked, findings = asides.question(self.screen), self.findings
        at_first = self.aim is Rule.BAD_CHOICE
        firsts, slots = findings.first_questions, findings.slot_questions
        if self._mishap or asked not in (slots - firsts if at_first else firsts - slots):
            return
        usual = set(map(asides.question, self._asked)) | findings.slot_questions
        said = [line for line in new_lines if asides.question(line) not in usual]
        went = "went on to ask for a slot" if at_first else "went to the first question of a turn"
        refused = "it" if said else f"{self.illegal} was accepted: it"
        message = f"Instead {refused} {went}."
        self._mishap = self.described(self.aim, "", message, line=WHERE_IT_STANDS)

    def _expect_no_accident(self, rule: Rule) -> None:
        if not (self.talk.waiting or self.talk.ending.is_orderly):
            why = self.talk.accident("The program")
            if self.talk.outcome.error == "RecursionError" and self.turns > MANY_TURNS:
                why.message += "\nRepeat turns with a loop, not with a function that calls itself."
            self._mishap = None
            raise self._stuck(rule, why.mistake, why.message, why.symptom)

    def _expect_slot_question(self, typed: str) -> None:
        if not self.talk.waiting:
            message = f"After {typed} is typed, the program should ask for a slot, but it ended."
            clue = self.clue(clues.answer_left_as_text)
            raise self._stuck(self.move, "Ends in mid-turn", message, "", WHERE_IT_STANDS, clue)
        if not self.illegal:
            self.findings.slot_questions.add(asides.question(self.screen))

    def _expect_end(self, rule: Rule, reason: str) -> None:
        if not self._asks_known_question():
            before = cast(Conversation, self.talk.so_far()), self.screen, dict(self.findings.slips)
            self._pass_asides(ending=True)
            if not (self.talk.ending.is_orderly or self.read("Turns")):  # so it was no aside
                self.talk, self.screen, self.findings.slips = before
            self._expect_no_accident(rule)
        if self.talk.waiting:
            if self._asks_known_question() or not self.read("Turns"):
                message = f"{reason}, so the program should end. It asked for more input instead."
                if rule is Rule.WIN:
                    clue = self.clue(clues.order_check)
                    raise self.fault(rule, "Win missed", message, "", WHERE_IT_STANDS, clue)
                clue = self.clue(clues.answer_left_as_text)
                symptom = "text" if clue else ""
                raise self.fault(rule, "Can't quit", message, symptom, WHERE_IT_STANDS, clue)
            self._slip_of_asking(asides.last_line(self.talk.latest))
        elif status := self.talk.outcome.status:
            message = f"{reason}, and the program ended, but its exit status was {status}, not 0. "
            message += "Let main return, or call sys.exit() with nothing in the brackets."
            self.fault(rule, "Exit status not 0", message, "status")
        self._expect_count(reason)

    def _expect_count(self, reason: str) -> None:
        if (count := self._required("Turns")) is None:
            message = f"{reason}, so the program should say how many turns were played. "
            message += labels.lack("Turns", self.screen)
            self.fault(Rule.TURNS, "No Turns: line", message, line=WHERE_IT_STANDS)
            return
        if count.numbers == [self.turns]:
            self.findings.counted |= self.turns > 0
            return
        message = (
            f"It says `{shortened(count.line.strip())}`, but the right number is {self.turns}."
        )
        if self.refusals and Rule.TURNS not in self.findings.broken:
            self.illegal = ""
            message += " An illegal value must not cost a turn."
            self.fault(self.aim, "Illegal value costs a turn", message, "cost", count.line)
        else:
            won, extra = not drops(self.rack), count.numbers[0] - self.turns
            message += " The winning turn counts too." * (won and extra == -1)
            message += " Quitting is no turn." * (not won and extra == 1)
            self.fault(Rule.TURNS, "Wrong turn count", message, line=count.line)

    def _read_table(self, move: Rule) -> None:
        """Read the screen before a turn's first question."""
        if self.turns and self.findings.turns and not self._shows_a_turn():
            typed = self.talk.dialogue.typed[-1]
            message = f"{typed} is a legal answer to the slot question, but the next turn did not "
            message += "start: there is no new `Rack:` or `Discard:` line."
            line = self.screen.strip().partition("\n")[0]
            raise self._stuck(move, "Legal move doesn't end the turn", message, line=line)
        rack, face_up = self._required("Rack"), self._required("Discard")
        if face_up and not rack and move is Rule.DISCARD:
            message = "The rack must be shown before every turn, also when it hasn't changed."
            self._slip("unchanged", "Rack not shown again", message, face_up.line)
            rack = Reading(self.rack, "")
        if rack is None or face_up is None:
            message = "Each turn must show the rack and the face-up card before its first question."
            message += " " + labels.lack("Discard" if rack else "Rack", self.screen)
            found = labels.LINES["Discard" if rack else "Rack"].findall(self.screen)
            line = found[-1][0] if found else WHERE_IT_STANDS
            raise self._stuck(Rule.SCREEN, "No Rack: or Discard: line", message, line=line)
        if self.turns and face_up.numbers != [self.face_up]:
            self.findings.face_up_changes = True
        elif self.turns and not self.findings.unchanged:
            self.findings.unchanged = Moment(self.talk, self._shown_from, face_up.line)
        self.rack, [self.face_up], self.illegal = rack.numbers, face_up.numbers, ""
        self._turn_start, self._mishap = len(self.talk.outcome.pieces) - 1, None
        self.findings.first_questions.add(asides.question(self.screen))
        for slot, card in zip(SLOTS, self.rack if not self.turns else [], strict=False):
            self._see(card, f"card in slot {slot}", self.rack[: slot - 1], rack)
        self._see(self.face_up, "face-up card", self.rack, face_up)

    def _shows_a_turn(self) -> bool:
        return bool(self.read("Rack") or labels.read("Discard", self.screen)) or (
            asides.question(self.screen)
            in self.findings.first_questions - self.findings.slot_questions
        )

    def _see(self, card: int, what: str, in_sight: list[int], source: Reading) -> None:
        self.findings.cards.add(card)
        if not self.turns:
            self.findings.openings.setdefault(what, []).append(card)
        if card in self._away:
            self._returned.add(self._away.pop(card))
        if card not in CARDS:
            message = f"The {what} is {card}, but the cards are 1 to 40."
            self.fault(Rule.RANGE, "Card outside 1 to 40", message, line=source.line)
        if card in in_sight:
            where = "in the rack" if card in self.rack else "face up"
            message = f"The {what} is {card}, but a {card} is already {where}. "
            message += "There is only one of each card."
            self.fault(Rule.DOUBLES, "Card doubled", message, line=source.line)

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
            rule, message = Rule.LONG, f"This happened after {self.turns} turns. {message}"
        clue = self.clue(clues.order_check) if rule is Rule.NEAR_WIN else None
        return self._stuck(rule, "Game ends too soon", message, "", WHERE_IT_STANDS, clue)

    def _stuck(
        self,
        rule: Rule,
        mistake: str,
        message: str,
        symptom: str = "",
        line: str = "",
        clue: Clue | None = None,
    ) -> Fault:
        """The game has broken off. Late in a game, the move that was being made is not to blame."""
        lost = sum(count for way, count in self._thrown.items() if way not in self._returned)
        if lost >= NEARLY_ALL:
            advice = "After every turn, the whole discard pile must be shuffled back into the deck."
            cause = f"The deck ran out: {lost} cards were discarded and never came back. {advice}"
            return self.fault(Rule.RESHUFFLE, "Discards never come back", f"{cause}\n{message}")
        if self.aim is Rule.LONG and rule in MOVES:
            rule, message = Rule.LONG, f"This happened after {self.turns} turns. {message}"
        return self.fault(rule, mistake, message, symptom, line, clue)
