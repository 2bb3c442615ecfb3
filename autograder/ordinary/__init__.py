"""Run ordinary unittest, pytest and doctest files against stand-ins for the student's code."""
