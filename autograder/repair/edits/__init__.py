"""The small edits that the search tries on a program."""
