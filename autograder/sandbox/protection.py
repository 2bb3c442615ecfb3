"""What keeps student code in its sandbox on this machine, and the warning about what doesn't."""

from dataclasses import dataclass, field

WAYS_OUT = {
    "read": "read files outside its folder",
    "write": "write outside its folder",
    "network": "use the network",
    "sockets": "reach local services",
    "signals": "stop other programs",
    "memory": "take more memory in child processes",
}


@dataclass(frozen=True)
class Protection:
    """The ways out that are closed, by their names in WAYS_OUT."""

    enforced: list[str] = field(default_factory=list)  # by the system, against any code
    guarded: list[str] = field(default_factory=list)  # only by the guard, against careless code
    own_user: bool = False  # student code runs under a user id that nobody else has
    as_root: bool = False

    @property
    def keeps_from_files(self) -> bool:
        """Whether the kernel or another user id stands between the code and the user's files."""
        return self.own_user or {"read", "write"} <= set(self.enforced)

    def warnings(self) -> list[str]:
        """Return one line for staff about the ways that the system leaves open, or none."""
        open_ways = [way for way in WAYS_OUT if way not in self.enforced]
        if "network" in open_ways and "sockets" in open_ways:
            open_ways.remove("sockets")  # that goes without saying
        if not open_ways:
            return []
        *others, last = [WAYS_OUT[way] for way in open_ways]
        listed = f"{', '.join(others)} and {last}" if others else last
        verb = "runs as root, and can" if self.as_root else "can"
        line = f"Here, student code {verb} {listed}."
        if self.guarded:
            line += " The kit's guard stops only careless attempts."
        return [line]
