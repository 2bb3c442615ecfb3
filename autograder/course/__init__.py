"""Step 0: read the course material, meaning assignments, settings and transcripts."""
