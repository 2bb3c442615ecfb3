"""Turn an nbgrader or otter source notebook into a reference, a template and ordinary tests.

Each tool has a reader, which gives the pieces of pieces.py. unpack.py makes files of them.
"""
