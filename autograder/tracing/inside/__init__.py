"""The tracer, which runs inside the sandbox."""
