"""Views of a score sheet, for the terminal and for Gradescope."""
