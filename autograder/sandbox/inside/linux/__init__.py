"""Confine student code on Linux. `whole.py` is the one step, and each other module is a layer."""
