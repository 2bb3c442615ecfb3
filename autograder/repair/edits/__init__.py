"""The small edits that the search tries on a program. kinds.py says how to add a kind."""
