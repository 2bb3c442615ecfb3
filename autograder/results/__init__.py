"""The score sheet of a graded submission. Every output of the kit is a view of it."""
