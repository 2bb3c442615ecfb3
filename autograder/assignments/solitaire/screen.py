"""A running program's screen: type on it, read its labelled lines, and get past extra questions."""

from typing import cast

from autograder.api import Conversation, Student, plain, shortened

from . import asides, labels, near_misses
from .findings import Fault, Findings, Rule
from .labels import Reading
from .moments import Moment

MOST_ASIDES = 4  # in a row
SHOWS = {
    "Rack": "the rack",
    "Discard": "the face-up card",
    "Drawn": "the drawn card",
    "Turns": "the number of turns",
}


class Screen:
    def __init__(self, student: Student, seed: int, findings: Findings) -> None:
        self.findings, self.talk = findings, student.converse(seed=seed)
        self.text = self.talk.latest  # since the last answer to a question of the game
        self._turn_start = self._shown_from = 0  # in the conversation's pieces
        self.pass_asides(table_due=True)

    @property
    def question(self) -> str:
        return asides.question(self.text)

    def type(self, number: int) -> None:
        self._shown_from = self._turn_start
        self.text = self.talk.type(str(number))

    def start_turn(self) -> None:
        self._turn_start = len(self.talk.outcome.pieces) - 1
        self.findings.first_questions.add(self.question)

    def lines_of_turn(self) -> set[str]:
        shown = plain("\n".join(self.talk.outcome.pieces[self._turn_start :]))
        return {line.strip() for line in shown.splitlines()}

    def moment(self) -> Moment:
        return Moment(self.talk, self._shown_from)

    def read(self, label: str) -> Reading | None:
        reading = labels.read(label, self.text) or near_misses.read(label, self.text)
        return reading or (near_misses.miscounted_rack(self.text) if label == "Rack" else None)

    def required(self, label: str) -> Reading | None:
        """Read a line that has to be there. A near miss is a slip, and play goes on."""
        if reading := labels.read(label, self.text):
            return reading
        if reading := near_misses.read(label, self.text):
            message = f"The referee took {SHOWS[label]} from `{shortened(reading.line.strip())}`. "
            message += labels.lack(label, self.text)
            self.slip(label, "Label not as in the handout", message, reading.line)
        return reading

    def slip(self, key: str, mistake: str, message: str, line: str) -> Fault:
        """Record a fault of the screen, once for each `key`."""
        if key not in self.findings.slips:
            fault = Fault(Rule.SCREEN, mistake, message, line, moment=self.moment())
            self.findings.slips[key] = fault
        return self.findings.slips[key]

    def slip_of_asking(self) -> None:
        asked = asides.last_line(self.talk.latest)
        when = f"after `{shortened(asked)}`" if asked else "before it has asked anything"
        message = f"The program waits for an extra answer {when}. Ask only for a choice or a slot."
        self.slip(asides.question(asked), "Extra question", message, asked)

    def asks_known_question(self) -> bool:
        asked = asides.question(self.talk.latest)
        return asked in self.findings.first_questions or asked in self.findings.slot_questions

    def shows_a_turn(self) -> bool:
        firsts = self.findings.first_questions - self.findings.slot_questions
        shown = self.read("Rack") or labels.read("Discard", self.text)
        return bool(shown) or self.question in firsts

    def pass_asides(self, table_due: bool = False, ending: bool = False) -> None:
        """Get past questions that are no part of the game, if the referee is answering those."""
        for _ in range(MOST_ASIDES):
            if not self.talk.waiting or (ending and self.read("Turns")):
                return
            unknown = (table_due or ending) and not self.asks_known_question()
            lost = unknown and not self.read("Discard" if ending else "Rack")
            if (answer := asides.answer(asides.last_line(self.talk.latest), lost)) is None:
                return
            if not (ending or self.findings.answers_asides):
                self.findings.met_aside = True
                return
            self.slip_of_asking()
            self.text += "\n" + self.talk.type(answer)

    def pass_last_asides(self) -> None:
        """Answer a question such as "Are you sure?". If the game then goes on, it was no aside."""
        before = cast(Conversation, self.talk.so_far()), self.text, dict(self.findings.slips)
        self.pass_asides(ending=True)
        if not (self.talk.ending.is_orderly or self.read("Turns")):
            self.talk, self.text, self.findings.slips = before
