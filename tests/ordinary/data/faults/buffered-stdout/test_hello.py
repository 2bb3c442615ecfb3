import sys
import unittest

from hello import hello


class Prints(unittest.TestCase):
    def test_prints(self):
        hello()
        self.assertEqual(sys.stdout.getvalue(), "hello\n")
