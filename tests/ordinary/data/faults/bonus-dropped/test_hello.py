import unittest

from gradescope_utils.autograder_utils.decorators import partial_credit, weight
from hello import hello


class Marks(unittest.TestCase):
    @weight(10)
    def test_core(self):
        self.assertIsNone(hello())

    @partial_credit(0)
    def test_bonus(self, set_score=None):
        hello()
        set_score(2)
