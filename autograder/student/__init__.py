"""What a graded test can ask of student code."""
