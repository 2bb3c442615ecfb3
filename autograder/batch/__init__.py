"""Grading many programs at once, for staff. No zip carries this folder."""
