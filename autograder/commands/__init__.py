"""One module per command. Each has `run(options)`, which returns the exit status."""
