"""Grade the tests that students write, by the planted bugs that they catch.

Real pytest runs a student's test file (run.py, script.py) beside the reference, and beside each
mutant and its twin (twins.py). checks.py turns that into a score and feedback.
"""
