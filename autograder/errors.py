"""The errors that reach a user as a plain message."""


class KitError(Exception):
    """A wrong call or a fault in the course material. The message says what to do.

    Example:
        raise KitError("words.txt is missing. Put it beside the tests.")
    """


class MachineFault(KitError):
    """The machine was too slow or too full to grade on. It says nothing of the submission."""

    # How many this process has met. Some cost only a hint, and are passed over without a word.
    count = 0

    def __init__(self, message: str) -> None:
        super().__init__(message)
        MachineFault.count += 1


class Ungradable(Exception):
    """A submission that can't be found or loaded.

    The message is for the student. `mistake` is its short title in a class report.
    """

    def __init__(self, message: str, mistake: str) -> None:
        super().__init__(message)
        self.mistake = mistake
