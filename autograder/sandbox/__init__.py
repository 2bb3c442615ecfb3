"""Run student code in other processes, and bring back plain data."""
