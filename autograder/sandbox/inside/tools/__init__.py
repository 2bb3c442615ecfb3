"""The tools that belong to the sandbox itself. ../tool_table.py lists every tool."""
