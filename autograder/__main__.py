"""`racko-kit`, and `python -m autograder`."""

import gc
import os
import sys

# `-m` puts the current folder first, where a student's json.py would replace the real one.
if sys.path and sys.path[0] in ("", os.getcwd()):
    sys.path.append(sys.path.pop(0))
gc.set_threshold(250_000)  # as `main` does, but before the imports too

from autograder.cli import main  # noqa: E402

if __name__ == "__main__":
    sys.exit(main())
