"""The errors that reach a user as a plain message."""


class KitError(Exception):
    """A wrong call or a fault in the course material. The message says what to do.

    Example:
        raise KitError("words.txt is missing. Put it beside the tests.")
    """


class Ungradable(Exception):
    """A submission that can't be found or loaded. The message is for the student."""

    def __init__(self, message: str, mistake: str) -> None:
        super().__init__(message)
        self.mistake = mistake


class MachineFault(KitError):
    """The machine was too slow or too full to grade on. It says nothing of the submission."""
