"""The half of ordinary tests that runs in the sandbox.

Every sandbox loads these modules, and most never run a test. So pytest and the slower parts of
the standard library are imported by the functions that need them.
"""
