"""Start the kit from an unpacked Gradescope zip. setup.sh and run_autograder call this."""

import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
sys.path[:0] = [str(SOURCE), str(SOURCE / "packages.zip")]
sys.path.append(str(SOURCE.parent / "racko-kit-packages"))

if __name__ == "__main__":
    import compiled_zip  # type: ignore[import-not-found]

    compiled_zip.install(str(SOURCE / "packages.zip"))
    from autograder.commands.gradescope import main

    sys.exit(main(sys.argv[1]))
