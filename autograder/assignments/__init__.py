"""One package per assignment: its settings, graded tests and hints."""
