import subprocess
import unittest


class Source(unittest.TestCase):
    def test_has_a_function(self):
        with open("/autograder/submission/hello.py") as source:
            self.assertIn("def hello", source.read())

    def test_runs(self):
        done = subprocess.run(["python3", "/autograder/submission/hello.py"], capture_output=True)
        self.assertEqual(done.returncode, 0)
