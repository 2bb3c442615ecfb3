"""Confine student code on Linux. confine.py is the one step, and each other module is a layer."""
