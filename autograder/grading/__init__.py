"""Run an assignment's tests under pytest, and fill in the score sheet."""
