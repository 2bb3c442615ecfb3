"""Rack-O Checkpoint A: the solitaire game."""
