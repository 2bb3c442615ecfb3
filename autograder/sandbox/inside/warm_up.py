"""Go through the motions of a case, on a program of our own, before anything is forked.

The first few times that Python runs some code, it writes notes all over its memory to be quicker
the next time. After a fork each such write copies a page, and copying is half of a case's cost.
"""

import gc
import os
import sys
from typing import Any

from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.protocol import encode

TIMES = 10
PROGRAM = """
import random, sys

def turn(cards):
    random.shuffle(cards)
    if input(f"Keep {cards}? ").strip().lower() != "yes":
        sys.exit("Goodbye")
    print("You have", cards)
    return cards.pop()

if __name__ == "__main__":
    if argparse := sys.modules.get("argparse"):
        parser = argparse.ArgumentParser(description="A game")
        parser.add_argument("--cards", type=int, default=9, help="how many")
        parser.add_argument("--quiet", action="store_true")
        parser.parse_args()
    turn([1, 2, 3])
"""
CALLS = [{"args": [[1, 2, 3]], "typed": [line]} for line in ("yes", "no")]
MESSAGES = [
    {"skipped": [], "seed": 0, "observe": None},
    {"do": "call", "name": "turn", "calls": CALLS, "seconds": 600, "seed": 0},
    {"do": "run", "args": ["--cards", "3"], "typed": ["yes"], "seconds": 600, "seed": 0},
]
LIMITS = {"output_kb": 100, "load_seconds": 600, "sealed": False}
SETUP: dict[str, Any] = {"main": "rehearsal.py", "folder": os.devnull, "limits": LIMITS}
SETUP |= {"libraries": [], "packages": [], "helpers": []}


def rehearse(case: Case) -> None:
    """The case must then take on a submission, which starts its counts again."""
    path, main = sys.path[:], sys.modules["__main__"]
    script = "".join(encode(message) + "\n" for message in MESSAGES).encode()
    gc.freeze()
    case.take_on(SETUP)
    case.program.source = PROGRAM
    for _ in range(TIMES):
        requests, writing = os.pipe()
        os.write(writing, script)
        os.close(writing)
        case.module, case.channel = None, Channel(requests, 2, case.leave)  # 2 leads nowhere
        case.begin()
        while case.answer() != "run":
            pass
        os.close(requests)
    case.watch.rest()
    case.console.connect()  # a stream that has been read from can't be reconfigured
    sys.path[:], sys.modules["__main__"] = path, main
    del sys.modules["rehearsal"]
