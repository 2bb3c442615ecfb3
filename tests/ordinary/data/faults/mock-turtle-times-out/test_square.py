import sys
from unittest.mock import MagicMock

sys.modules["turtle"] = MagicMock()
import square


def test_four_sides():
    pen = MagicMock()
    square.square(pen, 10)
    assert pen.forward.call_count == 4
