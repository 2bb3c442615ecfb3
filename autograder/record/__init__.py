"""Step 4: the one record of a graded submission."""
