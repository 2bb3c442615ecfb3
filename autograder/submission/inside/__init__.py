"""What a notebook needs in the sandbox, in place of Jupyter."""
