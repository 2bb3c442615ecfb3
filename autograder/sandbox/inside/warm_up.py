"""Go through the motions of a case, on a program of our own, before anything is forked.

The first few times that Python runs some code, it writes notes all over its memory to be quicker
the next time. After a fork each such write copies a page, and copying is half of a case's cost.
"""

import gc
import os
import sys

from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.program import Program
from autograder.sandbox.inside.protocol import READY, encode
from autograder.sandbox.inside.runtime import Runtime
from autograder.sandbox.inside.timeout import SignalClock

TIMES = 10
NOWHERE = 2  # a descriptor that leads to the null device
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
LIMITS = {"output_kb": 100, "load_seconds": 600}


def warm_up(runtime: Runtime, clock: SignalClock) -> None:
    """Run a few cases in this process, and leave nothing of them behind."""
    main = sys.modules["__main__"]
    program = Program("warm_up.py", PROGRAM)
    script = "".join(encode(message) + "\n" for message in MESSAGES).encode()
    gc.freeze()
    for _ in range(TIMES):
        requests, writing = os.pipe()
        os.write(writing, script)
        os.close(writing)
        case = Case(Channel(), clock, program, runtime, LIMITS, os.devnull)
        case.take_over()
        case.channel.connect(requests, NOWHERE)
        sys.argv = [program.file]
        case.greet(READY)
        while case.answer() != "run":
            pass
        os.close(requests)
    clock.reset()
    runtime.console.connect()  # a stream that has been read from can't be reconfigured
    sys.modules["__main__"] = main
    del sys.modules["warm_up"]
