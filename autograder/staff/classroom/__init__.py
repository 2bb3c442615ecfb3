"""Grade a whole class, and report on it."""
