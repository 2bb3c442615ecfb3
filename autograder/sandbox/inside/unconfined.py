"""What takes the place of linux/confine.py on other systems."""

from autograder.sandbox.inside.protocol import Setup


class Unconfined:
    """The kernel closes no way out, so all is left to the guard."""

    def __init__(self, setup: Setup, readable: list[str], control: int | None) -> None:
        self.folder = setup["folder"]
        self.temp = setup["temp"]
        self.user = 0
        self.in_namespaces = False
        self.enforced: list[str] = []

    def enter(self) -> None:
        """Leave the process as it is."""
