"""Turtle drawings and matplotlib plots: recording, comparing and showing them.

inside/ records a picture as JSON, and picture.py reads that. docs/drawings.md is the guide.
"""
