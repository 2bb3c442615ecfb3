"""The ways out of a case, and the warning about those that this machine leaves open."""

from collections.abc import Iterable

WAYS_OUT = {
    "read": "read files outside its folder",
    "write": "write outside its folder",
    "network": "use the network",
    "sockets": "reach local services",
    "signals": "stop other programs",
    "memory": "take more memory in child processes",
}


def warnings_for(enforced: Iterable[str], as_root: bool = False) -> list[str]:
    """One line, or none."""
    closed = set(enforced)
    if "network" not in closed:
        closed.add("sockets")  # goes without saying
    left = [words for way, words in WAYS_OUT.items() if way not in closed]
    if not left:
        return []
    listed = f"{', '.join(left[:-1])} and {left[-1]}" if left[1:] else left[0]
    return [f"Here, student code {'runs as root, and ' * as_root}can {listed}."]
