"""Rerun a failed case under a tracer, to learn what happened and to draw the trace page."""
