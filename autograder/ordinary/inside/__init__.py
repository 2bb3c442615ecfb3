"""The half of ordinary tests that runs inside the sandbox."""
