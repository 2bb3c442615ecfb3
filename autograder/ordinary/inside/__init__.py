"""The half of ordinary tests that runs in the sandbox.

These modules are loaded before pytest is on the path, so the functions that need it import it.
"""
