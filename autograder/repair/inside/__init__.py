"""The half of the search that runs inside the sandbox."""
