"""Grade ordinary tests: unittest, pytest and doctest files that import the student's code.

Real pytest decides, in the sandbox (pytest_run.py). A witness confirms each pass from outside
(witness_run.py). A baseline, taken on the reference, lists the tests (baseline.py). Neither the
tests nor the student's code ever run in the judge.
"""
