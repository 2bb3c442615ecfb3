"""Find the program in whatever was handed in."""
