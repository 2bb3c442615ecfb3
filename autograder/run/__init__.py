"""Step 2: run student code in other processes, and bring back plain data."""
