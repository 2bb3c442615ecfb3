# score: 0
# says: The module numpy isn't installed
# whole file: yes
import numpy as np


def check_racko(rack):
    return bool(np.all(np.diff(rack) > 0))
