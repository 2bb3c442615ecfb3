"""Rack-O Checkpoint B: against the computer."""
