"""Write test cases from the reference solution.

A *subject* is what a case tests: a function, a class or the whole program. For each one,
generate.py takes these steps:

1. Read the examples (examples.py), and run the reference on them (oracle.py).
2. Make many fair inputs like them, the *candidates* (candidates.py):
   - arguments: domain.py, from shapes.py, patterns.py and properties.py
   - typed lines and command lines: typed_input.py and odd_answers.py
   - calls on objects: objects.py
   - data files: data_files.py
3. Decide which parts of the result are compared (results.py).
4. Choose the few that cover the branches, the planted bugs and traits.py (selection.py).

case_file.py, graded_test.py and summary.py write the outcome.
"""
