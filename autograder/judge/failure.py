"""What a graded test raises."""


class Failure(AssertionError):
    """A verdict against the submission, in words for the student.

    `mistake` is a short name under which a class report counts it. Failures with the same
    `symptom`, which defaults to that name, are shown as one problem. `case` is a name that the
    assignment's replays.py can show.
    """

    def __init__(self, message: str, mistake: str = "", symptom: str = "", case: str = "") -> None:
        super().__init__(message)
        self.message, self.mistake, self.symptom = message, mistake, symptom or mistake
        self.case, self.subject = case, ""
        self.used: list[str] = []
        self.evidence: object = None  # the call or run that hints may look at
