"""Have the games played once, and turn what they showed into a failure for each broken rule."""

from autograder.api import Ending, Failure, Place, Student, shortened

from .findings import Fault, Rule
from .referee import Referee


def refereed(student: Student) -> Referee:
    """A correct program's own questions may look like asides, so none is answered at first."""
    strict = Referee(student, answers_asides=False)
    if not (strict.findings.met_aside and strict.findings.failed) or strict.out_of_time:
        return strict
    lenient = Referee(student, answers_asides=True)
    return min(strict, lenient, key=lambda referee: len(referee.findings.failed))


def expect(student: Student, rule: Rule) -> None:
    """Fail unless the program was seen to keep this rule."""
    if fault := student.once(refereed).fault_under(rule):
        raise failure_of(student, fault, rule)


def failure_of(student: Student, fault: Fault, rule: Rule, with_game: bool = True) -> Failure:
    message, places = fault.message, []
    if fault.clue:
        file, (line, says) = student.assignment.settings.file, fault.clue
        code = shortened(student.source.split("\n")[line - 1].strip())
        message += f"\n  {file}, line {line}\n    {code}\n{says}"
        places = [Place(file, line, says, code=code)]
    if fault.moment and with_game:
        message += fault.moment.last_turn()
    failure = Failure(message, fault.mistake, fault.rule.value, case=rule.value)
    failure.places = places
    if fault.moment:
        talk = failure.attempt = fault.moment.talk  # so that the game can be traced
        crashed = talk.ending not in (Ending.WAITING, Ending.RETURNED)
        if (fault.line or crashed) and not fault.clue:
            talk.blame(failure, printed=fault.line.strip())
    # The sheet lists a failure under the one whose subject it has used.
    if fault.rule is rule:
        failure.subject = rule.value
    else:
        failure.used = [fault.rule.value]
        failure.message = f"Another fault keeps this from being checked. {message}"
    return failure
