"""An autograder for a first programming course. docs/architecture.md is the map."""

from autograder import released

__version__ = "0.2.0"

released.install()
