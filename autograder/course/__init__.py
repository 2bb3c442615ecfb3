"""Read the course material: assignments, settings, transcripts and references."""
