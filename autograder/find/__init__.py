"""Step 1: find the program in whatever was handed in."""
