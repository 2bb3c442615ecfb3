"""Check your work:  python check.py

You don't need to read or change this file, or the _kit folder beside it.
"""

# Written so that even Python 2 gets as far as saying what is wrong.
import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("check.py needs Python 3.10 or later. Try `python3 check.py` or ")
    sys.stderr.write("`py check.py`, or install a newer Python from python.org.\n")
    sys.exit(2)

HERE = os.path.dirname(os.path.realpath(__file__))
KIT = os.path.join(HERE, "_kit")

if not os.path.isfile(os.path.join(KIT, "packages.zip")):
    sys.stderr.write("check.py needs the _kit folder beside it. Extract the whole handout zip ")
    sys.stderr.write("(on Windows: right-click, Extract All) and run it from there.\n")
    sys.exit(2)

# The student's folder comes off the path, so that a file like random.py can't replace a library.
sys.path[:] = [path for path in sys.path if os.path.realpath(path) != HERE]
sys.path[:0] = [KIT, os.path.join(KIT, "packages.zip")]

if __name__ == "__main__":
    from pathlib import Path

    from autograder.commands.check import main

    sys.exit(main(Path(HERE)))
