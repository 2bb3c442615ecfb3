"""Runs in the sandbox: let turtle and matplotlib work with no display, and record pictures."""
