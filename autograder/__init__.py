"""An autograder for a first programming course. docs/architecture.md is the map."""

__version__ = "0.3.0"
