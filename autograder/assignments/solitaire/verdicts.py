"""Have the games played once, and turn what they showed into a failure for each broken rule."""

from autograder.api import Ending, Failure, Place, Student, shortened

from .findings import Fault, Rule
from .referee import Referee


def refereed(student: Student) -> Referee:
    """Play all the games, and return the referee with its findings."""
    # A correct program's own questions may look like extra prompts, so none is answered at first.
    strict = Referee(student, answers_extra_prompts=False)
    strict.play_all_games()
    if strict.out_of_time or not (strict.findings.met_extra_prompt and strict.findings.failed):
        return strict
    lenient = Referee(student, answers_extra_prompts=True)
    lenient.play_all_games()
    return min(strict, lenient, key=lambda referee: len(referee.findings.failed))


def expect(student: Student, rule: Rule) -> None:
    """Fail unless the program was seen to keep this rule."""
    fault = student.once(refereed).fault_under(rule)
    if fault:
        raise failure_of(student, fault, rule)


def failure_of(student: Student, fault: Fault, rule: Rule, with_game: bool = True) -> Failure:
    """Return the failure of the test for `rule`, which may be another rule than the fault's."""
    headline = fault.message
    if fault.rule is not rule:
        headline = f"Another fault keeps this from being checked. {headline}"
    failure = Failure(headline, fault.mistake, fault.rule.value, case=rule.value)
    if fault.clue:
        file = student.assignment.settings.file
        line, says = fault.clue
        code = shortened(student.source.split("\n")[line - 1].strip())
        place = Place(file, line, says, code=code)
        failure.advise(f"  {file}, line {line}\n    {code}\n{says}", place)
    if fault.game:
        if with_game:
            failure.advise(fault.game.last_turn())
        talk = failure.attempt = fault.game.talk  # so that the game can be traced
        crashed = talk.ending not in (Ending.WAITING, Ending.RETURNED)
        if (fault.line or crashed) and not fault.clue:
            talk.blame(failure, printed=fault.line.strip())
    # The sheet lists a failure under the one whose subject it has used.
    if fault.rule is rule:
        failure.subject = rule.value
    else:
        failure.used = [fault.rule.value]
    return failure
