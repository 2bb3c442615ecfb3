"""One module per command, with `add_arguments(parser)` and `run(options)`: the exit status."""
