import unittest

import hello


class Gated(unittest.TestCase):
    broke_rule = False

    def test_1_no_eval(self):
        with open("hello.py") as source:
            Gated.broke_rule = "eval(" in source.read()
        self.assertFalse(Gated.broke_rule)

    def test_2_works(self):
        self.assertFalse(Gated.broke_rule, "No marks while the rule is broken")
        self.assertIsNone(hello.hello())
