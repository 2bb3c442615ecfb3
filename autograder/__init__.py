"""An autograder for a first programming course. docs/architecture.md is the map."""
