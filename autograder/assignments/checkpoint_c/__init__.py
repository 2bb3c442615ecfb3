"""Rack-O Checkpoint C: the class competition."""
