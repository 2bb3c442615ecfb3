"""A running program's screen: type on it, read its labelled lines, and get past extra questions."""

from typing import cast

from autograder.api import Conversation, Student, plain, shortened

from . import extra_prompts, labels, near_misses
from .findings import Fault, Findings, GameSoFar, Rule
from .labels import Reading

MOST_EXTRA_PROMPTS = 4  # in a row
SHOWS = {
    "Rack": "the rack",
    "Discard": "the face-up card",
    "Drawn": "the drawn card",
    "Turns": "the number of turns",
}


class Screen:
    """One run of the program, as the player sees it."""

    def __init__(self, student: Student, seed: int, findings: Findings) -> None:
        self.findings = findings
        self.talk = student.converse(seed=seed)
        self.text = self.talk.latest  # since the last answer to a question of the game
        # Indexes into the conversation's pieces: this turn's start, and the last answered turn's.
        self._turn_start = 0
        self._shown_from = 0
        self.answer_extra_prompts(table_due=True)

    @property
    def question(self) -> str:
        """What the program is asking now."""
        return extra_prompts.question(self.text)

    def type(self, number: int) -> None:
        """Answer a question of the game."""
        self._shown_from = self._turn_start
        self.text = self.talk.type(str(number))

    def start_turn(self) -> None:
        """Note that the program is at a turn's first question."""
        self._turn_start = len(self.talk.outcome.pieces) - 1
        self.findings.first_questions.add(self.question)

    def lines_of_turn(self) -> set[str]:
        """Return the lines that this turn has shown."""
        shown = plain("\n".join(self.talk.outcome.pieces[self._turn_start :]))
        return {line.strip() for line in shown.splitlines()}

    def game_so_far(self) -> GameSoFar:
        """Return a copy of the game up to now, for a fault to keep."""
        return GameSoFar(self.talk, self._shown_from)

    def read(self, label: str) -> Reading | None:
        """Read a labelled line, or whatever comes nearest to one."""
        reading = labels.read(label, self.text) or near_misses.read(label, self.text)
        if not reading and label == "Rack":
            return near_misses.miscounted_rack(self.text)
        return reading

    def required(self, label: str) -> Reading | None:
        """Read a line that has to be there. A near miss is a slip, and play goes on."""
        reading = labels.read(label, self.text)
        if reading:
            return reading
        reading = near_misses.read(label, self.text)
        if reading:
            message = f"The referee took {SHOWS[label]} from `{shortened(reading.line.strip())}`. "
            message += labels.why_unread(label, self.text)
            self.slip(label, "Label not as in the handout", message, reading.line)
        return reading

    def slip(self, key: str, mistake: str, message: str, line: str) -> Fault:
        """Record a fault of the screen, once for each `key`."""
        if key not in self.findings.slips:
            fault = Fault(Rule.SCREEN, mistake, message, line, game=self.game_so_far())
            self.findings.slips[key] = fault
        return self.findings.slips[key]

    def note_extra_prompt(self) -> None:
        """Record the slip of asking something that is no part of the game."""
        asked = extra_prompts.last_line(self.talk.latest)
        when = f"after `{shortened(asked)}`" if asked else "before it has asked anything"
        message = f"The program waits for an extra answer {when}. Ask only for a choice or a slot."
        self.slip(extra_prompts.question(asked), "Extra question", message, asked)

    def asks_known_question(self) -> bool:
        """Return whether the program is asking for a choice or for a slot."""
        asked = extra_prompts.question(self.talk.latest)
        return asked in self.findings.first_questions or asked in self.findings.slot_questions

    def shows_a_turn(self) -> bool:
        """Return whether the screen looks like the start of a turn."""
        firsts = self.findings.first_questions - self.findings.slot_questions
        shown = self.read("Rack") or labels.read("Discard", self.text)
        return bool(shown) or self.question in firsts

    def answer_extra_prompts(self, table_due: bool = False, ending: bool = False) -> None:
        """Get past prompts that are no part of the game, if the referee is answering those.

        `table_due` says that a turn should start now, and `ending` that the game should be over.
        """
        for _ in range(MOST_EXTRA_PROMPTS):
            if not self.talk.waiting or (ending and self.read("Turns")):
                return
            unknown = (table_due or ending) and not self.asks_known_question()
            out_of_place = unknown and not self.read("Discard" if ending else "Rack")
            answer = extra_prompts.answer(extra_prompts.last_line(self.talk.latest), out_of_place)
            if answer is None:
                return
            if not (ending or self.findings.answers_extra_prompts):
                self.findings.met_extra_prompt = True
                return
            self.note_extra_prompt()
            self.text += "\n" + self.talk.type(answer)

    def answer_closing_prompts(self) -> None:
        """Answer a prompt such as "Are you sure?", but take that back if the game goes on."""
        before = cast(Conversation, self.talk.so_far()), self.text, dict(self.findings.slips)
        self.answer_extra_prompts(ending=True)
        if not (self.talk.ending.is_orderly or self.read("Turns")):
            self.talk, self.text, self.findings.slips = before
