"""Write test cases from the reference solution. Start reading at generate.py."""
