"""One submission while it is being graded: load it, and keep its time budget."""
